// Bindings include this for what OpCommand.h has.
#pragma once

#include "torch_npu/csrc/framework/OpCommand.h"
