// The two phases of an aclnn call: making a plan, and carrying it out once.
#include <cstring>
#include <deque>
#include <unordered_set>

#include "acl/streams.h"
#include "aclnn/objects.h"
#include "aclnn/refusal.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kWorkspaceAlignment = 512;
constexpr int64_t kMostElements = int64_t{1} << 48;

// A tensor, a part of the workspace, or a tensor that is copied through a part of the workspace.
struct Operand {
  enum class Route { InPlace, CopyIn, CopyOut, Workspace };

  Route route;
  std::string name = {};
  const aclTensor* tensor = nullptr;
  Layout order = {};
  aclDataType dtype = ACL_DT_UNDEFINED;
  uint64_t workspace_offset = 0;
  uint8_t* address = nullptr;
};

struct Steps {
  const AclCall* planning = nullptr;
  std::vector<std::pair<std::string, const AclnnObject*>> objects;
  std::deque<Operand> operands;
  std::vector<std::function<void(Execution&)>> kernels;
};

}  // namespace
}  // namespace ascendc_sim

struct aclOpExecutor {
  std::string name;
  ascendc_sim::Site planned_at;
  ascendc_sim::Site spent_at = {};
  uint64_t workspace_bytes = 0;
  bool repeatable = false;
  ascendc_sim::Steps* steps = new ascendc_sim::Steps;  // null once the executor is spent

  void spend(ascendc_sim::Site site) {
    spent_at = site;
    delete std::exchange(steps, nullptr);
  }
};

namespace ascendc_sim {
namespace {

// Spent executors stay, so that a second use is recognised.
std::unordered_set<const aclOpExecutor*>& executors() {
  return runtime().state<std::unordered_set<const aclOpExecutor*>>();
}

// Why this thread's last first phase failed, for a caller that goes on without looking.
thread_local std::optional<Phrase> last_refusal;

uint8_t* first_element(const aclTensor& tensor) {
  return static_cast<uint8_t*>(tensor.data) + tensor.offset * static_cast<int64_t>(aclDataTypeSize(tensor.dtype));
}

Range addresses_reached(const aclTensor& tensor) {
  const int64_t item = aclDataTypeSize(tensor.dtype);
  // Packed 4-bit elements have no size of their own.
  if (item == 0) return addresses_of(tensor.data, (tensor.elements() + 1) / 2);
  Range range = addresses_of(first_element(tensor), item);
  for (size_t i = 0; i < tensor.shape.size(); ++i) {
    (tensor.strides[i] < 0 ? range.begin : range.end) += (tensor.shape[i] - 1) * tensor.strides[i] * item;
  }
  return range;
}

void check_extent(const std::string& name, const aclTensor& tensor) {
  Number elements = 1, reach = std::abs(Number(tensor.offset));
  for (size_t i = 0; i < tensor.shape.size(); ++i) {
    elements *= tensor.shape[i];
    reach += std::abs(Number(tensor.shape[i]) * tensor.strides[i]);
    if (tensor.shape[i] < 0 || elements > kMostElements || reach > kMostElements) {
      refuse_plan(ACLNN_ERR_PARAM_INVALID,
                  name + " has an impossible shape, "_errmsg + spelled(tensor.shape) + " with strides "_errmsg +
                      spelled(tensor.strides),
                  term("impossible-shape")
                      .with("name", name)
                      .with("shape", spelled(tensor.shape))
                      .with("strides", spelled(tensor.strides)));
    }
  }
}

// `used` is what the call touches of the memory that `pointer` is said to be.
aclError check_memory(const AclCall& call, const std::string& name, const void* pointer, Range used, const char* what) {
  Allocation* allocation = device_memory().allocation_near(reinterpret_cast<uint64_t>(pointer));
  if (allocation == nullptr) {
    call.refuse("gm-invalid-pointer.aclnn-host", ACLNN_ERR_PARAM_INVALID)
        .with("parameter", name)
        .with("what", pointer == nullptr ? term("null-pointer") : term("host-address"));
  } else if (allocation->freed) {
    call.refuse("gm-invalid-pointer.aclnn-freed", ACLNN_ERR_PARAM_INVALID)
        .with("parameter", name)
        .with("other", allocation->freed_at);
  } else if (const Range has = addresses_of(allocation->base, allocation->bytes); !has.covers(used)) {
    call.refuse(what, ACLNN_ERR_PARAM_INVALID)
        .with("parameter", name)
        .with("first", used.begin - has.begin)
        .with("last", used.end - has.begin - 1)
        .with("has", has.size())
        .with("other", allocation->made_at);
  } else {
    allocation->name = name;
    return ACL_SUCCESS;
  }
  return last_error();
}

aclError check_executor(const AclCall& call, const aclOpExecutor* executor) {
  if (executors().count(executor) == 0) {
    const Phrase cause = last_refusal ? term("earlier-refusal").with("refusal", *last_refusal) : Name("");
    call.refuse("acl-misuse.no-executor", executor == nullptr ? ACLNN_ERR_PARAM_NULLPTR : ACLNN_ERR_PARAM_INVALID)
        .with("cause", cause);
  } else if (executor->steps == nullptr) {
    call.refuse("acl-misuse.executor-reused", ACLNN_ERR_PARAM_INVALID).with("other", executor->spent_at);
  } else {
    return ACL_SUCCESS;
  }
  return last_error();
}

aclError check_launch(const AclCall& call, const aclOpExecutor& executor, void* workspace, uint64_t workspace_bytes) {
  if (executor.name != call.name) {
    call.refuse("acl-misuse.executor-of-another", ACLNN_ERR_PARAM_INVALID)
        .with("maker", executor.name)
        .with("other", executor.planned_at);
    return last_error();
  }
  for (const auto& [name, object] : executor.steps->objects) {
    if (!is_live(call, "`" + name + "`", object, nullptr)) return last_error();
  }
  for (const Operand& operand : executor.steps->operands) {
    if (operand.tensor == nullptr || operand.tensor->elements() == 0) continue;
    ASC_RETURN_IF_FAILED(check_memory(call, operand.name, operand.tensor->data, addresses_reached(*operand.tensor),
                                      "gm-out-of-bounds.aclnn-tensor"));
  }
  if (executor.workspace_bytes == 0) return ACL_SUCCESS;
  if (workspace == nullptr || workspace_bytes < executor.workspace_bytes) {
    call.refuse("acl-misuse.workspace-size", ACLNN_ERR_PARAM_INVALID)
        .with("bytes", workspace == nullptr ? 0 : workspace_bytes)
        .with("needed", executor.workspace_bytes)
        .with("other", executor.planned_at);
    return last_error();
  }
  return check_memory(call, "workspace", workspace, addresses_of(workspace, executor.workspace_bytes),
                      "acl-misuse.workspace-allocation");
}

// One end of a copy between a tensor and the workspace.
struct Side {
  Side(uint8_t* first, aclDataType type, Dims steps)
      : at(first),
        dtype(type),
        item(aclDataTypeSize(type)),
        strides(std::move(steps)),
        allocation(*device_memory().allocation_near(reinterpret_cast<uint64_t>(first))) {}

  Range offsets(int64_t elements) const { return {at - allocation.base, at - allocation.base + elements * item}; }

  uint8_t* at;
  aclDataType dtype;
  int64_t item;
  Dims strides;
  Allocation& allocation;
};

// What was never written stays so, and is found when the kernel's result depends on it.
void copy_elements(Side& from, Side& to, const Dims& shape, size_t axis = 0) {
  const bool is_run = axis + 1 == shape.size() && from.dtype == to.dtype && from.strides[axis] == 1 &&
                      to.strides[axis] == 1 && from.allocation.written.covers(from.offsets(shape[axis]));
  if (is_run || axis == shape.size()) {
    const int64_t count = is_run ? shape[axis] : 1;
    if (!from.allocation.written.covers(from.offsets(count))) return;
    if (from.dtype == to.dtype) {
      std::memmove(to.at, from.at, count * from.item);
    } else {
      store_number(to.at, to.dtype, load_number(from.at, from.dtype));
    }
    return to.allocation.note_write(to.offsets(count));
  }
  uint8_t *const source = from.at, *const target = to.at;
  for (int64_t i = 0; i < shape[axis]; ++i) {
    from.at = source + i * from.strides[axis] * from.item;
    to.at = target + i * to.strides[axis] * to.item;
    copy_elements(from, to, shape, axis + 1);
  }
}

void copy_operands(const AclCall& call, Stream& stream, const Steps& steps, Operand::Route route) {
  for (const Operand& operand : steps.operands) {
    if (operand.route != route || operand.order.elements() == 0) continue;
    Side tensor(first_element(*operand.tensor), operand.tensor->dtype, operand.order.strides);
    Side staged(operand.address, operand.dtype, Layout::dense(operand.order.shape).strides);
    const bool writes = route == Operand::Route::CopyOut;
    use_on_stream(call, stream, addresses_reached(*operand.tensor), writes);
    copy_elements(writes ? staged : tensor, writes ? tensor : staged, operand.order.shape);
  }
}

Address reserve(aclOpExecutor& executor, Operand operand, uint64_t bytes) {
  const uint64_t used = executor.workspace_bytes;
  operand.workspace_offset = (used + kWorkspaceAlignment - 1) / kWorkspaceAlignment * kWorkspaceAlignment;
  if (bytes > 0) executor.workspace_bytes = operand.workspace_offset + bytes;
  return &executor.steps->operands.emplace_back(std::move(operand)).address;
}

[[noreturn]] void refuse_lacking(const aclOpExecutor& executor, const ErrorText& text, const Phrase& what) {
  Finding("not-simulated.aclnn", executor.planned_at).with("call", executor.name).with("what", what);
  refuse_plan(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "the simulator has no kernel for "_errmsg + text,
              term("no-kernel").with("what", what));
}

aclnnStatus set_address(const AclCall& call, aclOpExecutor* executor, aclTensor* tensor, void* address) {
  ASC_RETURN_IF_FAILED(check_executor(call, executor));
  if (tensor == nullptr || address == nullptr) return call.fail(ACLNN_ERR_PARAM_NULLPTR, "an argument is null"_errmsg);
  if (!is_live(call, Name("`tensor`"), tensor, "aclTensor")) return last_error();
  tensor->data = address;
  return ACLNN_SUCCESS;
}

}  // namespace

void Plan::need(const std::string& name, const AclnnObject* object, const char* type) {
  if (object == nullptr) refuse_null(name);
  if (!is_live(*executor_.steps->planning, "`" + name + "`", object, type)) {
    refuse_plan(ACLNN_ERR_PARAM_INVALID, name + " is not a live "_errmsg + type,
                term("not-live").with("name", name).with("type", type));
  }
  executor_.steps->objects.emplace_back(name, object);
  const std::string_view kind = type;
  if (kind == "aclTensor") check_extent(name, *static_cast<const aclTensor*>(object));
  for (size_t i = 0; i < object->members.size(); ++i) {
    need(name + "[" + std::to_string(i) + "]", object->members[i], kind == "aclTensorList" ? "aclTensor" : "aclScalar");
  }
}

Address Plan::in_place(const std::string& name, const aclTensor& tensor) {
  return reserve(executor_, {Operand::Route::InPlace, name, &tensor}, 0);
}

Address Plan::input(const std::string& name, const aclTensor& tensor, const Layout& order, aclDataType dtype) {
  if (order.is_dense() && dtype == tensor.dtype) return in_place(name, tensor);
  return reserve(executor_, {Operand::Route::CopyIn, name, &tensor, order, dtype},
                 order.elements() * aclDataTypeSize(dtype));
}

Address Plan::output(const std::string& name, const aclTensor& tensor, aclDataType dtype) {
  if (tensor.is_dense() && dtype == tensor.dtype) return in_place(name, tensor);
  return reserve(executor_, {Operand::Route::CopyOut, name, &tensor, tensor, dtype},
                 tensor.elements() * aclDataTypeSize(dtype));
}

Address Plan::workspace(uint64_t bytes) { return reserve(executor_, {Operand::Route::Workspace}, bytes); }

void Plan::lacks(const std::string& what) { refuse_lacking(executor_, {what}, what); }

void Plan::lacks(Result result, aclDataType computed, aclDataType stored) {
  const std::string from = spelled(computed), to = spelled(stored);
  if (result == Result::Sum)
    refuse_lacking(executor_, "a sum of "_errmsg + from + " stored as "_errmsg + to,
                   term("stored-sum").with("from", from).with("to", to));
  if (result == Result::Product)
    refuse_lacking(executor_, "a product of "_errmsg + from + " stored as "_errmsg + to,
                   term("stored-product").with("from", from).with("to", to));
  refuse_lacking(executor_, "a sum of "_errmsg + from + " as "_errmsg + to,
                 term("converted-sum").with("from", from).with("to", to));
}

void Plan::then(std::function<void(Execution&)> step) { executor_.steps->kernels.push_back(std::move(step)); }

uint8_t* Execution::borrow(size_t bytes) {
  const Allocation* allocation = device_memory().allocate(bytes, site);
  if (allocation == nullptr)
    refuse_plan(ACLNN_ERR_RUNTIME_ERROR, "the device has no memory left"_errmsg, term("device-full"));
  return uploads_.emplace_back(allocation->base);
}

uint8_t* Execution::upload(const void* data, size_t bytes) {
  uint8_t* memory = borrow(bytes);
  if (bytes > 0) std::memcpy(memory, data, bytes);
  device_memory().allocation_near(reinterpret_cast<uint64_t>(memory))->written.add({0, static_cast<int64_t>(bytes)});
  return memory;
}

uint8_t* Execution::upload_list(const std::vector<Address>& addresses, const std::vector<Dims>& shapes) {
  // Every entry has room for the longest shape, so that the kernel finds any of them at once.
  size_t rank = 1;
  for (const Dims& shape : shapes) rank = std::max(rank, shape.size());
  std::vector<uint64_t> table(1 + shapes.size() * (1 + rank));
  table[0] = table.size() * sizeof table[0];
  for (size_t i = 0; i < shapes.size(); ++i) {
    uint64_t* entry = &table[1 + i * (1 + rank)];
    entry[0] = shapes[i].size() | (i == 0 ? shapes.size() : i) << 32;
    std::copy(shapes[i].begin(), shapes[i].end(), entry + 1);
  }
  for (const Address address : addresses) table.push_back(reinterpret_cast<uint64_t>(*address));
  return upload(table.data(), table.size() * sizeof table[0]);
}

Execution::~Execution() {
  for (uint8_t* upload : uploads_)
    device_memory().release(*device_memory().allocation_near(reinterpret_cast<uint64_t>(upload)), site);
}

aclnnStatus plan_call(const char* name, Site site, uint64_t* workspace_size, aclOpExecutor** result,
                      const std::function<void(Plan&)>& make_plan) {
  const std::string first_phase = std::string(name) + "GetWorkspaceSize";
  const AclCall call(first_phase.c_str(), site);
  auto* executor = new aclOpExecutor{name, site};
  executor->steps->planning = &call;
  const auto fail = [&](const Refusal& refusal, const Phrase& reason) {
    executor->spend(site);
    delete executor;
    last_refusal = term("refused").with("call", first_phase).with("code", refusal.code).with("reason", reason);
    return call.fail(refusal.code, {refusal.message});
  };
  try {
    if (workspace_size == nullptr) refuse_null("workspaceSize");
    if (result == nullptr) refuse_null("executor");
    Plan plan(*executor);
    make_plan(plan);
  } catch (const ExplainedRefusal& refusal) {
    return fail(refusal, refusal.reason);
  } catch (const Refusal& refusal) {
    // An operator's own message is all that is known of it.
    return fail(refusal, refusal.message);
  }
  last_refusal.reset();
  executors().insert(*result = executor);
  *workspace_size = executor->workspace_bytes;
  return ACLNN_SUCCESS;
}

aclnnStatus run_call(const char* name, Site site, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                     aclrtStream on) {
  const AclCall call(name, site);
  ASC_RETURN_IF_FAILED(check_executor(call, executor));
  Stream* stream = find_stream(call, on);
  if (stream == nullptr) return ACLNN_ERR_RUNTIME_ERROR;
  ASC_RETURN_IF_FAILED(check_launch(call, *executor, workspace, workspace_size));
  for (Operand& operand : executor->steps->operands) {
    operand.address = operand.route == Operand::Route::InPlace
                          ? first_element(*operand.tensor)
                          : static_cast<uint8_t*>(workspace) + operand.workspace_offset;
  }
  submit(*stream, 0);
  copy_operands(call, *stream, *executor->steps, Operand::Route::CopyIn);
  try {
    Execution execution(on, site);
    for (const auto& kernel : executor->steps->kernels) kernel(execution);
  } catch (const Refusal& refusal) {
    return call.fail(refusal.code, {refusal.message});
  }
  copy_operands(call, *stream, *executor->steps, Operand::Route::CopyOut);
  // The workspace is the operator's until the stream is done, whether or not this kernel touched it.
  if (executor->workspace_bytes > 0) {
    use_on_stream(call, *stream, addresses_of(workspace, executor->workspace_bytes), true);
    device_memory().allocation_near(reinterpret_cast<uint64_t>(workspace))->name = "workspace";
  }
  if (!executor->repeatable) executor->spend(site);
  return ACLNN_SUCCESS;
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

// Not ACL: why this thread's last first phase failed, as the JSON of a term. Null if it did not.
extern "C" const char* ascendc_sim_last_refusal() {
  if (!last_refusal) return nullptr;
  struct LastRefusal : Json {};
  Json& json = runtime().state<LastRefusal>();
  return (json = {}).value(*last_refusal).text().c_str();
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(check_executor(call, executor));
  executor->repeatable = true;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(check_executor(call, executor));
  executor->spend(call.site);
  return ACLNN_SUCCESS;
}

// The plan reads each address from its tensor at the launch, so the index adds nothing.
#define ASC_ADDRESS_SETTER(name)                                                        \
  aclnnStatus name(aclOpExecutor* executor, size_t, aclTensor* tensor, void* address) { \
    ASC_ACL_CALL;                                                                       \
    return set_address(call, executor, tensor, address);                                \
  }

ASC_ADDRESS_SETTER(aclSetTensorAddr)
ASC_ADDRESS_SETTER(aclSetInputTensorAddr)
ASC_ADDRESS_SETTER(aclSetOutputTensorAddr)
