// What the generated aclnn functions of an operator project call.
#pragma once

#include "aclnn/aclnn_base.h"
#include "aclnn/opdev/op_errno.h"
#include "ascendc_sim/site.h"

// In a function with a C ABI: the line that called it, as a return address.
#define ASC_CALLED_FROM (::ascendc_sim::Site{static_cast<const char*>(__builtin_return_address(0)), 0})

namespace ascendc_sim {

// `arguments` has the inputs, attributes and outputs in the order of the definition. Each is a handle or a string,
// or the address of a number.
aclnnStatus plan_operator(const char* type, Site site, const void* const* arguments, uint64_t* workspace_size,
                          aclOpExecutor** executor);

aclnnStatus run_call(const char* name, Site site, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                     aclrtStream stream);

}  // namespace ascendc_sim
