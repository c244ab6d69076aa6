// The tensor API of Ascend 950: tensors that carry their layouts, from which Copy and Mmad work out their parameters.
#pragma once

#include "tensor_api/algorithm/copy.h"
#include "tensor_api/algorithm/mmad.h"
