// One call of an operator, as its tiling and inference functions see and change it.
#pragma once

#include "operators/definition.h"

namespace ascendc_sim {

enum class HostFunction { Tiling, TilingParse, ShapeInference, DTypeInference };

struct HostCall {
  struct Argument {
    gert::Tensor view;
    const Parameter* parameter;
    size_t position;  // of the parameter among the inputs or the outputs
    std::string name;
    const aclTensor* tensor;  // null if the values are on the host
    std::vector<uint8_t> values;
  };

  struct AttributeValue {
    const Attribute* attribute;
    std::vector<uint8_t> bytes = {};
    std::vector<gert::ContinuousVector> rows = {};
    gert::ContinuousVector list = {};
  };

  explicit HostCall(const Definition& of);
  HostCall(const HostCall&) = delete;
  ~HostCall();

  // Runs one of the project's functions, and refuses the call with `code` if it fails.
  void run(HostFunction which, aclnnStatus code, const void* function, const std::function<ge::graphStatus()>& invoke);

  const Definition& definition;
  std::vector<Argument> inputs, outputs;
  std::vector<AttributeValue> attribute_values;
  gert::RuntimeAttrs attributes{*this};

  gert::TilingData data;
  std::string struct_name;
  size_t struct_bytes = 0;  // more may be appended
  uint32_t blocks = 0;
  uint64_t key = 0;
  Site blocks_site = {}, key_site = {};
  bool initialises_outputs = false;
  size_t workspaces[16] = {};
  size_t workspace_count = 0;

  std::string logged;
  Site logged_at = {};
  bool misused = false;  // a finding has been made, so what the function chose is not to be launched
};

// The first line of a function.
inline Site site_of(const void* function) { return {static_cast<const char*>(function) + 1, 0}; }

}  // namespace ascendc_sim
