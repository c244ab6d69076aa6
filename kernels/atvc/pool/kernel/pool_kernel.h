// All that a kernel needs of the pool template.
#pragma once

#include "pool/kernel/pool_op_template.h"
