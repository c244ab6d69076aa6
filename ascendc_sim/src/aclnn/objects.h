// The register of aclnn objects, by which a stale or made-up handle is recognised.
#pragma once

#include "acl/calls.h"
#include "ascendc_sim/aclnn.h"

namespace ascendc_sim {

// False, after a finding, unless the handle is a live object of this type.
bool is_live(const AclCall& call, const Phrase& parameter, const AclnnObject* object, const char* type);

// Zero for a dtype that these cannot convert.
size_t number_bytes(aclDataType dtype);
Number load_number(const void* from, aclDataType dtype);
void store_number(void* into, aclDataType dtype, Number value);

}  // namespace ascendc_sim
