// Every family of samplers of rows.
#pragma once

#include "samplers/multivariate_normal.h"
#include "samplers/shares.h"
