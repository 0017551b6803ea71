// Every family of samplers.
#pragma once

#include "samplers/continuous.h"
#include "samplers/counts.h"
#include "samplers/gamma.h"
#include "samplers/integers.h"
#include "samplers/inverted.h"
#include "samplers/mixtures.h"
#include "samplers/normal_relatives.h"
#include "samplers/trials.h"
