// What every ACL entry point shares: the lock, the current context and the way it fails.
#pragma once

#include <mutex>

#include "acl/acl.h"
#include "acl/error_text.h"
#include "acl/runtime.h"
#include "machine/finding.h"

namespace ascendc_sim {

// The code of this thread's latest failed call.
aclError last_error();

// Lives for one call into ACL.
class AclCall {
 public:
  AclCall(const char* call, Site from) : name(call), site(from), lock_(runtime().mutex) {}

  // Makes a finding about this call, and keeps `code` as the thread's last error.
  Finding refuse(const char* finding, aclError code) const;
  aclError fail(aclError code, const ErrorText& message) const;

  // These give ACL_SUCCESS, or refuse the call.
  aclError need_context() const;
  aclError need(const void* pointer, const char* parameter) const;

  const char* name;
  Site site;

 private:
  std::lock_guard<std::recursive_mutex> lock_;
};

}  // namespace ascendc_sim

#define ASC_ACL_CALL const ::ascendc_sim::AclCall call(__func__, ASC_CALLER)

#define ASC_RETURN_IF_FAILED(result)                       \
  do {                                                     \
    if (const aclError failure = (result)) return failure; \
  } while (false)
