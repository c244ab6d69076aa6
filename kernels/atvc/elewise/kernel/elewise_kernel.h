// All that a kernel needs of the elementwise template.
#pragma once

#include "elewise/kernel/elewise_op_template.h"
