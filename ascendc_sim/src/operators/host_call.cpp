// The contexts of tiling and inference functions.
#include "operators/host_call.h"

#include <algorithm>
#include <cstdarg>

#include "acl/runtime.h"
#include "aclnn/refusal.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "log/log.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

// For the calls of a tiling function that are given no context.
HostCall*& current_call() { return runtime().state<HostCall*>(); }

std::pair<ErrorText, Name> role_of(HostFunction function) {
  switch (function) {
    case HostFunction::Tiling: return {"tiling"_errmsg, term("tiling")};
    case HostFunction::TilingParse: return {"tiling parse"_errmsg, term("tiling-parse")};
    case HostFunction::ShapeInference: return {"shape inference"_errmsg, term("shape-inference")};
    case HostFunction::DTypeInference: break;
  }
  return {"dtype inference"_errmsg, term("dtype-inference")};
}

}  // namespace

HostCall::HostCall(const Definition& of) : definition(of) {
  current_call() = this;
  runtime().is_in_operator_host = true;
}

HostCall::~HostCall() {
  current_call() = nullptr;
  runtime().is_in_operator_host = false;
}

void HostCall::run(HostFunction which, aclnnStatus code, const void* function,
                   const std::function<ge::graphStatus()>& invoke) {
  const auto [role_text, role] = role_of(which);
  ErrorText text;
  std::optional<Phrase> failure;
  try {
    if (const ge::graphStatus status = invoke(); status != ge::GRAPH_SUCCESS) {
      const std::string returned = status == ge::GRAPH_FAILED ? "GRAPH_FAILED" : std::to_string(status);
      text = "returned "_errmsg + returned;
      failure = term("returned").with("status", returned);
    }
  } catch (const std::exception& error) {
    text = "threw an exception ("_errmsg + error.what() + ")";
    failure = term("threw").with("what", error.what());
  }
  if (misused)
    refuse_plan(code, "the "_errmsg + role_text + " function misused its context"_errmsg,
                term("context-misused").with("role", role));
  if (!failure) return;
  std::string given;
  for (const Argument& input : inputs) {
    const gert::Shape& shape = input.view.GetOriginShape();
    given += (given.empty() ? "" : ", ") + input.name + " " +
             spelled(static_cast<aclDataType>(input.view.GetDataType())) +
             spelled(Dims(&shape[0], &shape[0] + shape.GetDimNum()));
  }
  text = text + " for "_errmsg + given;
  if (!logged.empty()) text = text + ", after logging: "_errmsg + logged;
  const Phrase outcome = (logged.empty() ? Phrase(term("outcome")) : term("logged-outcome").with("log", logged))
                             .with("outcome", *failure)
                             .with("inputs", given);
  Finding("bad-parameter.host-function", logged.empty() ? site_of(function) : logged_at)
      .with("role", role)
      .with("operator", definition.type)
      .with("outcome", outcome)
      .with("code", code);
  refuse_plan(code, "the "_errmsg + role_text + " function "_errmsg + text,
              term("function-failed").with("role", role).with("outcome", outcome));
}

void log_host_error(Site site, const char* format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  std::fprintf(stderr, "[ERROR] %s\n", text);
  if (current_call() == nullptr || !current_call()->logged.empty()) return;
  current_call()->logged = text;
  current_call()->logged_at = site;
}

// The first parameter takes the lowest bits. A UINT parameter is stored as its position among the declared values.
uint64_t encode_tiling_key(Span<TemplateValue> arguments, Site site) {
  const auto refuse = [&](const Phrase& problem) {
    Finding("bad-parameter.template-key", site).with("problem", problem);
    if (current_call() != nullptr) current_call()->misused = true;
    return UINT64_MAX;
  };
  if (current_call() == nullptr) return refuse(term("outside-tiling"));
  const auto& declared = current_call()->definition.template_parameters;
  if (arguments.size() != declared.size()) {
    return refuse(term("key-length")
                      .with("given", arguments.size())
                      .with("operator", current_call()->definition.type)
                      .with("declared", declared.size()));
  }
  uint64_t key = 0;
  int shift = 0;
  const TemplateValue* argument = arguments.begin();
  for (const auto& [name, kind, bits, values] : declared) {
    const int64_t value = argument++->value;
    size_t position = 0;
    while (position < values.size() && values[position] != value) ++position;
    const bool is_any = !values.empty() && values[0] < 0;
    if (position == values.size() && !is_any) {
      const std::string given = kind == "dtype" ? spelled(static_cast<aclDataType>(value)) : std::to_string(value);
      return refuse(term("unlisted-value").with("name", name).with("value", given));
    }
    const uint64_t stored = kind == "uint" ? position : value;
    if (bits < 1 || shift + bits > 64 || stored >> (bits - 1) > 1)
      return refuse(term("too-few-bits").with("name", name));
    key |= stored << shift;
    shift += bits;
  }
  return key;
}

}  // namespace ascendc_sim

namespace gert {

using ascendc_sim::HostCall;
using ascendc_sim::Site;

int64_t Shape::GetShapeSize() const {
  int64_t size = 1;
  for (size_t i = 0; i < count_; ++i) {
    if (__builtin_mul_overflow(size, dims_[i], &size)) return kInvalidDimValue;
  }
  return size;
}

bool Shape::operator==(const Shape& other) const {
  return std::equal(dims_, dims_ + count_, other.dims_, other.dims_ + other.count_);
}

size_t RuntimeAttrs::GetAttrNum() const { return call_.attribute_values.size(); }

const void* RuntimeAttrs::find(size_t index, const char* read_as, Site site) const {
  if (index >= GetAttrNum()) return nullptr;
  const HostCall::AttributeValue& value = call_.attribute_values[index];
  const std::string_view type = value.attribute->type;
  const bool is_list = type.substr(0, 4) == "list";
  if (type != read_as && !(is_list && read_as == std::string_view("list"))) {
    ascendc_sim::Finding("bad-parameter.attribute-type", site)
        .with("index", index)
        .with("name", value.attribute->name)
        .with("declared", type)
        .with("read_as", read_as);
    using namespace ascendc_sim;
    refuse_plan(ACLNN_ERR_INNER_TILING_ERROR, value.attribute->name + " is read as the wrong type"_errmsg,
                term("wrong-attribute-type").with("name", value.attribute->name));
  }
  return is_list ? static_cast<const void*>(&value.list) : value.bytes.data();
}

const char* ExtendedKernelContext::GetNodeType() const { return call_.definition.type.c_str(); }
const RuntimeAttrs* ExtendedKernelContext::GetAttrs() const { return &call_.attributes; }
size_t ExtendedKernelContext::GetComputeNodeInputNum() const { return call_.inputs.size(); }
size_t ExtendedKernelContext::GetComputeNodeOutputNum() const { return call_.outputs.size(); }

const Tensor* ExtendedKernelContext::GetInputTensor(size_t index) const {
  return index < call_.inputs.size() ? &call_.inputs[index].view : nullptr;
}

const Tensor* ExtendedKernelContext::GetDynamicInputTensor(size_t ir_index, size_t relative_index) const {
  const auto& inputs = call_.inputs;
  const auto first = std::partition_point(inputs.begin(), inputs.end(),
                                          [&](const HostCall::Argument& input) { return input.position < ir_index; });
  const bool exists = relative_index < size_t(inputs.end() - first) && first[relative_index].position == ir_index;
  return exists ? &first[relative_index].view : nullptr;
}

Tensor* ExtendedKernelContext::output(size_t index) const {
  return index < call_.outputs.size() ? &call_.outputs[index].view : nullptr;
}

// PlatformAscendC never looks inside, but tiling functions check for null.
fe::PlatFormInfos* TilingContext::GetPlatformInfo() const { return reinterpret_cast<fe::PlatFormInfos*>(&call_); }
const void* TilingContext::GetCompileInfo() const { return call_.definition.compile_info; }
uint32_t TilingContext::GetBlockDim() const { return call_.blocks; }
uint64_t TilingContext::GetTilingKey() const { return call_.key; }
size_t TilingContext::GetWorkspaceNum() const { return call_.workspace_count; }
TilingData* TilingContext::GetRawTilingData() { return &call_.data; }

ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks, Site site) {
  call_.blocks = blocks;
  call_.blocks_site = site;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetTilingKey(uint64_t key, Site site) {
  call_.key = key;
  call_.key_site = site;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetNeedAtomic(bool initialises_outputs) {
  call_.initialises_outputs = initialises_outputs;
  return ge::GRAPH_SUCCESS;
}

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
  if (count > std::size(call_.workspaces)) return nullptr;
  call_.workspace_count = count;
  return call_.workspaces;
}

void* TilingContext::use_struct(size_t bytes, const char* signature) {
  if (bytes > call_.data.GetCapacity()) return nullptr;
  // The signature ends in "T = Name]".
  const std::string_view text = signature;
  const size_t name = text.rfind("T = ") + 4;
  call_.struct_name = text.substr(name, text.size() - name - 1);
  call_.data.SetDataSize(call_.struct_bytes = bytes);
  return call_.data.GetData();
}

}  // namespace gert
