// How the simulator ends the first phase of an aclnn call.
#pragma once

#include "acl/error_text.h"
#include "ascendc_sim/aclnn.h"
#include "report/terms.h"

namespace ascendc_sim {

// The program is told the message. A finding is told the reason, which says the same in terms.
struct ExplainedRefusal : Refusal {
  Phrase reason;
};

[[noreturn]] void refuse_plan(aclnnStatus code, const ErrorText& message, const Phrase& reason);
[[noreturn]] void refuse_null(const std::string& parameter);

}  // namespace ascendc_sim
