#include "aclnn/refusal.h"

namespace ascendc_sim {

void refuse_plan(aclnnStatus code, const ErrorText& message, const Phrase& reason) {
  throw ExplainedRefusal{{code, message.text}, reason};
}

void refuse_null(const std::string& parameter) {
  refuse_plan(ACLNN_ERR_PARAM_NULLPTR, parameter + " is a null pointer"_errmsg,
              term("is-null").with("name", parameter));
}

}  // namespace ascendc_sim
