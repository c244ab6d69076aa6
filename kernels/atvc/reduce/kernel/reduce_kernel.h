// All that a kernel needs of the reduce template.
#pragma once

#include "reduce/kernel/reduce_op_template.h"
#include "reduce/kernel/reduce_sum_compute.h"
