#pragma once

#include "ascendc_sim/debug.h"
