// Every family of samplers.
#pragma once

#include "samplers/continuous.h"
#include "samplers/integers.h"
