// Every engine.
#pragma once

#include "engines/md5.h"
#include "engines/philox.h"
