// The first phase of a project's operator: check the arguments, run the tiling function and find the kernel.
#include <dlfcn.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "aclnn/objects.h"
#include "aclnn/refusal.h"
#include "machine/device_memory.h"
#include "operators/host_call.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascendc_sim {
namespace {

using Argument = HostCall::Argument;
using KernelEntry = void (*)(uint32_t blocks, void* stream, Site site, uint8_t* const* arguments);

constexpr uint32_t kMostBlocks = 65535;

[[noreturn]] void refuse(const ErrorText& message, const Phrase& reason) {
  refuse_plan(ACLNN_ERR_PARAM_INVALID, message, reason);
}

// Libraries are built when they are first asked for, so only the dtypes and keys in use are ever compiled.
// The answer is a path, or "!" and the reason why there is none.
std::string ask_builder(Json& request, const std::string& type, Site site) {
  const char* name = std::getenv("ASCENDC_SIM_OPERATOR_BUILDER");
  sockaddr_un address{AF_UNIX, {}};
  const size_t length = name == nullptr ? 0 : std::string_view(name).copy(address.sun_path + 1, 100);
  const int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(channel, reinterpret_cast<sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + 1 + length) != 0) {
    close(channel);
    Finding("acl-misuse.operator-not-found", site).with("operator", type);
    refuse_plan(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "no package of the operator "_errmsg + type + " is installed"_errmsg,
                term("no-package").with("operator", type));
  }
  FILE* file = fdopen(channel, "r");
  dprintf(channel, "%s\n", request.field("operator", type).end_object().text().c_str());
  std::string answer;
  for (int c; (c = std::fgetc(file)) != EOF;) answer += static_cast<char>(c);
  std::fclose(file);
  // The build failed. The builder has its errors, and anything this run went on to say would only hide them.
  if (answer.empty()) abandon_run();
  return answer;
}

gert::Tensor view_of(const Dims& dims, int64_t dtype, int64_t format, const void* data,
                     gert::TensorPlacement placement = gert::kOnDeviceHbm) {
  gert::StorageShape shape;
  for (const int64_t dim : dims) shape.MutableOriginShape().AppendDim(dim);
  shape.MutableStorageShape() = shape.GetOriginShape();
  return {shape, static_cast<ge::DataType>(dtype), static_cast<ge::Format>(format), data, placement};
}

std::vector<uint8_t> packed(const std::vector<Number>& numbers, aclDataType dtype) {
  const size_t item = number_bytes(dtype);
  if (item == 0)
    refuse("a scalar cannot be of dtype "_errmsg + spelled(dtype), term("scalar-dtype").with("dtype", spelled(dtype)));
  std::vector<uint8_t> bytes(numbers.size() * item);
  for (size_t i = 0; i < numbers.size(); ++i) store_number(&bytes[i * item], dtype, numbers[i]);
  return bytes;
}

void bind(Plan& plan, const Parameter& parameter, size_t position, const void* handle, std::vector<Argument>& into) {
  if (handle == nullptr && parameter.option == ops::OPTIONAL) return;
  const auto* object = static_cast<const AclnnObject*>(handle);
  plan.need(parameter.name, object, parameter.type);
  const auto add_tensor = [&](const aclTensor& tensor, const std::string& name) {
    if (tensor.shape.size() > gert::Shape::kMaxDimNum)
      refuse(name + " has over 25 dimensions"_errmsg, term("too-many-dimensions").with("name", name));
    into.push_back(
        {view_of(tensor.shape, tensor.dtype, tensor.format, tensor.data), &parameter, position, name, &tensor, {}});
  };
  const std::string_view type = parameter.type;
  if (type == "aclTensor") return add_tensor(static_cast<const aclTensor&>(*object), parameter.name);
  if (type == "aclTensorList") {
    const auto& list = static_cast<const aclTensorList&>(*object);
    for (size_t i = 0; i < list.size(); ++i) add_tensor(list[i], parameter.name + "[" + std::to_string(i) + "]");
    return;
  }
  std::vector<Number> numbers = object->values;
  for (const AclnnObject* scalar : object->members) numbers.push_back(scalar->values[0]);
  const aclDataType dtype = object->members.empty() ? object->dtype : object->members[0]->dtype;
  std::vector<uint8_t> bytes = packed(numbers, dtype);
  const Dims shape = type == "aclScalar" ? Dims{} : Dims{static_cast<int64_t>(numbers.size())};
  into.push_back({view_of(shape, dtype, ge::FORMAT_ND, bytes.data(), gert::kOnHost), &parameter, position,
                  parameter.name, nullptr, std::move(bytes)});
}

HostCall::AttributeValue attribute_value(Plan& plan, const Attribute& attribute, const void* given) {
  HostCall::AttributeValue value{&attribute};
  const std::string_view type = attribute.type;
  if (type == "list_list_int") {
    for (const Dims& row : attribute.rows) value.rows.emplace_back(row.data(), row.size());
    value.list = {value.rows.data(), value.rows.size()};
    return value;
  }
  if (given == nullptr && attribute.required) refuse_null(attribute.name);
  if (type == "string") {
    const std::string text = given == nullptr ? attribute.text : static_cast<const char*>(given);
    value.bytes.assign(text.c_str(), text.c_str() + text.size() + 1);
    return value;
  }
  const std::string_view element = type.substr(type.find('_') + 1);
  const aclDataType dtype = element == "int" ? ACL_INT64 : element == "bool" ? ACL_BOOL : ACL_FLOAT;
  std::vector<Number> numbers = attribute.numbers;
  if (element == type) {
    // A float attribute is passed as a double.
    numbers[0] = load_number(given, dtype == ACL_FLOAT ? ACL_DOUBLE : dtype);
  } else if (const auto* array = static_cast<const AclnnObject*>(given)) {
    plan.need(attribute.name, array,
              dtype == ACL_INT64  ? "aclIntArray"
              : dtype == ACL_BOOL ? "aclBoolArray"
                                  : "aclFloatArray");
    numbers = array->values;
  }
  value.bytes = packed(numbers, dtype);
  value.list = {value.bytes.data(), numbers.size()};
  return value;
}

// Gives the rest of the arguments, which are the outputs.
const void* const* bind_inputs(Plan& plan, HostCall& call, const void* const* arguments) {
  size_t position = 0;
  for (const Parameter& input : call.definition.inputs) bind(plan, input, position++, *arguments++, call.inputs);
  for (const Attribute& attribute : call.definition.attributes) {
    call.attribute_values.push_back(attribute_value(plan, attribute, *arguments++));
  }
  return arguments;
}

// The dtypes and formats of a call's tensors, for the program and for a finding.
class Combination {
 public:
  void add(int64_t dtype, int64_t format) {
    const std::string name = spelled(static_cast<aclDataType>(dtype));
    const bool is_plain = format == ge::FORMAT_ND;
    text_ = text_ + (items_.empty() ? "" : ", ") + name;
    if (!is_plain) text_ = text_ + " in format "_errmsg + std::to_string(format);
    items_.push_back(is_plain ? Phrase(name) : term("in-format").with("dtype", name).with("format", format));
  }

  ErrorText text() const { return "(" + text_ + ")"; }
  Phrase phrase() const { return term("combination").with("dtypes", joined(term("list"), items_)); }

 private:
  ErrorText text_;
  std::vector<Phrase> items_;
};

[[noreturn]] void refuse_combination(const Definition& definition, std::vector<const Argument*> shown) {
  shown.resize(std::min<size_t>(shown.size(), 8));
  std::string names;
  Combination given;
  for (const Argument* each : shown) {
    names += (names.empty() ? "" : ", ") + each->name;
    given.add(each->view.GetDataType(), each->view.GetStorageFormat());
  }
  ErrorText text;
  std::vector<Phrase> defined;
  for (size_t i = 0; i < std::min<size_t>(definition.combinations, 12); ++i) {
    Combination one;
    for (const Argument* each : shown) one.add(each->parameter->dtypes[i], each->parameter->formats[i]);
    text = i == 0 ? one.text() : text + " or "_errmsg + one.text();
    defined.push_back(one.phrase());
  }
  refuse("("_errmsg + names + ") are "_errmsg + given.text() + ", but "_errmsg + definition.type +
             " is defined for "_errmsg + text,
         term("no-combination")
             .with("names", names)
             .with("given", given.phrase())
             .with("operator", definition.type)
             .with("defined", joined(term("either"), defined)));
}

// The first combination that has the tensors' dtypes, and if possible their formats. An undefined dtype fits any.
size_t find_combination(const HostCall& call) {
  std::vector<const Argument*> all;
  for (const auto* side : {&call.inputs, &call.outputs}) {
    for (const Argument& argument : *side) {
      const bool is_open =
          side == &call.outputs && argument.tensor == nullptr && argument.view.GetDataType() == ge::DT_UNDEFINED;
      if (!is_open) all.push_back(&argument);
    }
  }
  for (const bool by_format : {true, false}) {
    for (size_t i = 0; i < call.definition.combinations; ++i) {
      const auto fits = [&](const Argument* argument) {
        return argument->parameter->dtypes[i] == argument->view.GetDataType() &&
               (argument->parameter->formats[i] == (by_format ? argument->view.GetStorageFormat() : ge::FORMAT_ND));
      };
      if (std::all_of(all.begin(), all.end(), fits)) return i;
    }
  }
  refuse_combination(call.definition, all);
}

void run_tiling(HostCall& call) {
  const Definition& definition = call.definition;
  const auto* function = reinterpret_cast<const void*>(definition.tiling);
  if (definition.parse != nullptr) {
    gert::TilingParseContext context(call);
    call.run(HostFunction::TilingParse, ACLNN_ERR_INNER_TILING_ERROR, reinterpret_cast<const void*>(definition.parse),
             [&] { return definition.parse(&context); });
  }
  gert::TilingContext context(call);
  call.run(HostFunction::Tiling, ACLNN_ERR_INNER_TILING_ERROR, function, [&] { return definition.tiling(&context); });
  if (call.blocks_site.file == nullptr) {
    Finding("bad-parameter.no-block-dim", site_of(function));
  } else if (call.blocks < 1 || call.blocks > kMostBlocks) {
    Finding("bad-parameter.range", call.blocks_site)
        .with("call", "SetBlockDim")
        .with("parameter", "blockDim")
        .with("value", call.blocks)
        .with("least", 1)
        .with("most", kMostBlocks);
  } else if (call.data.GetDataSize() > call.data.GetCapacity()) {
    Finding("bad-parameter.tiling-capacity", site_of(function))
        .with("name", term("tiling-data"))
        .with("bytes", call.data.GetDataSize())
        .with("capacity", call.data.GetCapacity());
  } else {
    return;
  }
  refuse_plan(ACLNN_ERR_INNER_TILING_ERROR,
              "the tiling function chose a block count or a data size that cannot be launched"_errmsg,
              term("unlaunchable"));
}

KernelEntry find_kernel(const HostCall& call, size_t combination, Site site) {
  Json request;
  request.begin_object().field("combination", combination).field("key", call.key).field("blocks", call.blocks);
  request.field("system_workspace", current_chip().system_workspace_bytes);
  request.field("workspace", call.workspaces[0]).field("struct", call.struct_name).key("data").begin_array();
  for (size_t i = 0; i < call.data.GetDataSize(); ++i)
    request.value(static_cast<const uint8_t*>(call.data.GetData())[i]);
  const std::string answer = ask_builder(request.end_array(), call.definition.type, site);
  if (answer[0] != '!') return reinterpret_cast<KernelEntry>(dlsym(load_library(answer), "ascendc_sim_operator_entry"));
  const Site chosen_at =
      call.key_site.file != nullptr ? call.key_site : site_of(reinterpret_cast<const void*>(call.definition.tiling));
  Finding("bad-parameter.tiling-key", chosen_at)
      .with("key", call.key)
      .with("problem", Json::verbatim(answer.substr(1)));
  refuse_plan(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "no kernel has the tiling key "_errmsg + std::to_string(call.key),
              term("unknown-key").with("key", call.key));
}

// One parameter of the kernel: tensors in device memory, or values to put there.
struct KernelParameter {
  bool is_list = false;
  std::vector<Address> addresses = {};
  std::vector<Dims> shapes = {};
  std::vector<uint8_t> values = {};

  uint8_t* address(Execution& execution) const {
    if (is_list) return execution.upload_list(addresses, shapes);
    if (!addresses.empty()) return *addresses[0];
    return shapes.empty() ? nullptr : execution.upload(values.data(), values.size());
  }
};

void plan_initial_value(Plan& plan, Address address, const aclTensor& tensor, Number value) {
  plan.then([address, item = packed({value}, tensor.dtype), count = tensor.elements()](Execution&) {
    if (count == 0) return;
    for (int64_t i = 0; i < count; ++i) std::copy(item.begin(), item.end(), *address + i * item.size());
    Allocation& allocation = *device_memory().allocation_near(reinterpret_cast<uint64_t>(*address));
    const int64_t offset = *address - allocation.base;
    allocation.note_write({offset, offset + count * static_cast<int64_t>(item.size())});
  });
}

std::vector<KernelParameter> place_tensors(Plan& plan, const HostCall& call, size_t combination) {
  const std::list<Parameter>& inputs = call.definition.inputs;
  const bool makes_dense =
      std::any_of(inputs.begin(), inputs.end(), [](const Parameter& input) { return input.made_dense; });
  std::vector<KernelParameter> parameters;
  for (const bool is_input : {true, false}) {
    const size_t first = parameters.size();
    for (const Parameter& parameter : is_input ? inputs : call.definition.outputs)
      parameters.push_back({parameter.option == ops::DYNAMIC});
    for (const Argument& argument : is_input ? call.inputs : call.outputs) {
      KernelParameter& parameter = parameters[first + argument.position];
      const aclTensor* tensor = argument.tensor;
      parameter.shapes.push_back(tensor == nullptr ? Dims{} : tensor->shape);
      parameter.values = argument.values;
      if (tensor == nullptr) continue;
      const bool is_usable = tensor->is_dense() || argument.parameter->any_strides;
      if (!is_usable && !is_input)
        refuse(argument.name + " is not contiguous"_errmsg, term("not-contiguous").with("name", argument.name));
      if (!is_usable && !makes_dense) {
        refuse(argument.name + " is not contiguous, and no input is defined with AutoContiguous()"_errmsg,
               term("input-not-contiguous").with("name", argument.name));
      }
      parameter.addresses.push_back(is_usable ? plan.in_place(argument.name, *tensor)
                                              : plan.input(argument.name, *tensor, *tensor, tensor->dtype));
      const std::vector<Number>& initial = argument.parameter->initial_values;
      if (!is_input && call.initialises_outputs && !initial.empty()) {
        plan_initial_value(plan, parameter.addresses.back(), *tensor, initial[combination % initial.size()]);
      }
    }
  }
  return parameters;
}

void copy_written(uint8_t* to, const uint8_t* from, int64_t bytes) {
  if (bytes == 0) return;
  const Allocation& source = *device_memory().allocation_near(reinterpret_cast<uint64_t>(from));
  Allocation& target = *device_memory().allocation_near(reinterpret_cast<uint64_t>(to));
  const int64_t first = from - source.base, shift = to - target.base - first;
  for (const auto& [begin, end] : source.written.ranges()) {
    const Range part = Range{begin, end}.clipped_to({first, first + bytes});
    if (part.size() <= 0) continue;
    std::copy_n(source.base + part.begin, part.size(), target.base + part.begin + shift);
    target.note_write({part.begin + shift, part.end + shift});
  }
}

void plan_launch(Plan& plan, HostCall& call, Site site) {
  const size_t combination = find_combination(call);
  const auto is_empty = [](const Argument& output) { return output.view.GetShapeSize() == 0; };
  const bool has_no_work = !call.outputs.empty() && std::all_of(call.outputs.begin(), call.outputs.end(), is_empty);
  if (has_no_work && !call.definition.launches_when_empty) return;
  run_tiling(call);
  const std::vector<KernelParameter> parameters = place_tensors(plan, call, combination);
  const KernelEntry entry = find_kernel(call, combination, site);
  const uint64_t workspace_bytes = call.workspaces[0];
  const auto* data = static_cast<const uint8_t*>(call.data.GetData());
  plan.then([=, workspace = plan.workspace(workspace_bytes), blocks = call.blocks, struct_name = call.struct_name,
             struct_bytes = call.struct_bytes,
             tiling = std::vector<uint8_t>(data, data + call.data.GetDataSize())](Execution& execution) {
    std::vector<uint8_t*> arguments;
    for (const KernelParameter& parameter : parameters) arguments.push_back(parameter.address(execution));
    // A workspace that is too small to have a system part is all the kernel's own.
    const uint64_t reserved = platform_ascendc::PlatformAscendC(nullptr).GetLibApiWorkSpaceSize();
    const uint64_t system_bytes = workspace_bytes >= reserved ? reserved : 0,
                   user_bytes = workspace_bytes - system_bytes;
    // The kernel works on a copy of its part, so that findings and pictures have that part's bounds and offsets.
    OperatorContext& context = runtime().operator_context;
    context.user_workspace = arguments.emplace_back(execution.borrow(user_bytes));
    context.system_workspace = system_bytes > 0 ? *workspace : nullptr;
    copy_written(context.user_workspace, *workspace + system_bytes, user_bytes);
    context.tiling = arguments.emplace_back(execution.upload(tiling.data(), tiling.size()));
    context.tiling_bytes = tiling.size();
    context.tiling_struct = struct_name;
    context.tiling_struct_bytes = struct_bytes;
    entry(blocks, execution.stream, execution.site, arguments.data());
    copy_written(*workspace + system_bytes, context.user_workspace, user_bytes);
    context = {};
  });
}

void infer_shapes(HostCall& call) {
  const Definition& definition = call.definition;
  if (definition.infer_shape != nullptr) {
    gert::InferShapeContext context(call);
    return call.run(HostFunction::ShapeInference, ACLNN_ERR_INNER_INFERSHAPE_ERROR,
                    reinterpret_cast<const void*>(definition.infer_shape),
                    [&] { return definition.infer_shape(&context); });
  }
  size_t member = 0;
  for (Argument& output : call.outputs) {
    member = &output != &call.outputs[0] && (&output - 1)->position == output.position ? member + 1 : 0;
    const auto source = std::find_if(call.inputs.begin(), call.inputs.end(), [&](const Argument& input) {
      return input.parameter->name == output.parameter->shape_source;
    });
    if (size_t(call.inputs.end() - source) <= member) {
      refuse_plan(ACLNN_ERR_INNER_INFERSHAPE_ERROR,
                  "the shape of "_errmsg + output.name +
                      " is unknown: the definition has no SetInferShape, so pass the output as out="_errmsg,
                  term("unknown-shape").with("name", output.name));
    }
    output.view.GetShape() = source[member].view.GetShape();
  }
}

}  // namespace

aclnnStatus plan_operator(const char* type, Site site, const void* const* arguments, uint64_t* workspace_size,
                          aclOpExecutor** executor) {
  return plan_call(("aclnn" + std::string(type)).c_str(), site, workspace_size, executor, [&](Plan& plan) {
    const auto call =
        std::make_unique<HostCall>(load_host(ask_builder(Json().begin_object(), type, site)).definition(type));
    const void* const* outputs = bind_inputs(plan, *call, arguments);
    size_t position = 0;
    for (const Parameter& output : call->definition.outputs) bind(plan, output, position++, *outputs++, call->outputs);
    plan_launch(plan, *call, site);
  });
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

// Not ACL: how Python learns what outputs to allocate. `counts` says how many tensors each output has.
// The result is JSON: the dtype and the shape of each tensor.
extern "C" aclnnStatus ascendc_sim_infer_outputs(const char* host, const char* type, const void* const* arguments,
                                                 const uint64_t* counts, const char** result) {
  struct InferredOutputs : Json {};
  Json& json = runtime().state<InferredOutputs>();
  uint64_t workspace_size;
  aclOpExecutor* executor;
  ASC_RETURN_IF_FAILED(
      plan_call(("aclnn" + std::string(type)).c_str(), Site{}, &workspace_size, &executor, [&](Plan& plan) {
        const auto call = std::make_unique<HostCall>(load_host(host).definition(type));
        const Definition& definition = call->definition;
        bind_inputs(plan, *call, arguments);
        size_t position = 0;
        for (const Parameter& output : definition.outputs) {
          const Argument open{
              view_of({}, ge::DT_UNDEFINED, output.formats[0], nullptr), &output, position, output.name, nullptr, {}};
          call->outputs.insert(call->outputs.end(), counts[position++], open);
        }
        infer_shapes(*call);
        if (gert::InferDataTypeContext context(*call); definition.infer_dtype != nullptr) {
          call->run(HostFunction::DTypeInference, ACLNN_ERR_INNER_INFERSHAPE_ERROR,
                    reinterpret_cast<const void*>(definition.infer_dtype),
                    [&] { return definition.infer_dtype(&context); });
        }
        const size_t combination = find_combination(*call);
        (json = {}).begin_array();
        for (const Argument& output : call->outputs) {
          const gert::Shape& shape = output.view.GetOriginShape();
          json.begin_array().value(output.parameter->dtypes[combination]);
          for (size_t i = 0; i < shape.GetDimNum(); ++i) json.value(shape[i]);
          json.end_array();
        }
        *result = json.end_array().text().c_str();
      }));
  return aclDestroyAclOpExecutor(executor);
}
