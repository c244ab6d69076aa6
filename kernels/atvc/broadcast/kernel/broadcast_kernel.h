// All that a kernel needs of the broadcast template.
#pragma once

#include "broadcast/kernel/broadcast_compute.h"
#include "broadcast/kernel/broadcast_op_template.h"
