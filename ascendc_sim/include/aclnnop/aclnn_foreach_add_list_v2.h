// out[i] = x1[i] + alpha * x2[i], for each tensor of the lists.
#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {
aclnnStatus aclnnForeachAddListV2GetWorkspaceSize(const aclTensorList* x1, const aclTensorList* x2,
                                                  const aclScalar* alpha, aclTensorList* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor);
aclnnStatus aclnnForeachAddListV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
}
