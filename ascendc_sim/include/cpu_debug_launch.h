// Programs include this for <<<>>> in CPU debug mode. Here every build has that syntax.
#pragma once

#include "ascendc_sim/language.h"
