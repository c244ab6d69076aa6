// Collects what a host library declares while it loads, and describes it to the build.
#include "operators/definition.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "acl/runtime.h"
#include "aclnn/refusal.h"
#include "ascendc/host_api/tiling/template_argument.h"
#include "machine/finding.h"
#include "register/op_impl_registry.h"

namespace ascendc_sim {
namespace {

struct HostLibraries {
  std::map<std::string, HostLibrary> by_path;
  HostLibrary unread;  // what a program declares that launches its kernels itself
  HostLibrary* loading = &unread;
  Json description;  // the latest that the build asked for
};

HostLibraries& libraries() { return runtime().state<HostLibraries>(); }

template <typename Entry>
Entry& entry_named(std::list<Entry>& entries, const char* name, Site site) {
  for (Entry& entry : entries) {
    if (entry.name == name) return entry;
  }
  Entry& entry = entries.emplace_back();
  entry.name = name;
  entry.site = site;
  return entry;
}

[[noreturn]] void refuse_definition(const Definition& definition, Site site, const ErrorText& message,
                                    const Phrase& problem) {
  Finding("compile-error.definition", site).with("operator", definition.type).with("problem", problem);
  refuse_plan(ACLNN_ERR_INNER, message, problem);
}

// DataType and Format give one entry for each combination. DataTypeList and FormatList combine with everything.
void expand_combinations(Definition& definition, const std::vector<Parameter*>& parameters) {
  struct Column {
    Dims* values;
    bool is_choice;
    const Parameter* of;
  };
  std::vector<Column> columns;
  for (Parameter* parameter : parameters) {
    if (parameter->dtype_source.empty()) {
      if (parameter->dtypes.empty())
        refuse_definition(definition, parameter->site, parameter->name + " has no DataType"_errmsg,
                          term("no-data-type").with("name", parameter->name));
      columns.push_back({&parameter->dtypes, parameter->dtypes_are_choices, parameter});
    }
    if (parameter->format_source.empty()) {
      const bool is_choice = parameter->formats_are_choices || parameter->formats.empty();
      if (parameter->formats.empty()) parameter->formats = {ge::FORMAT_ND};
      columns.push_back({&parameter->formats, is_choice, parameter});
    }
  }
  size_t listed = 0, choices = 1;
  for (const Column& column : columns) {
    const size_t size = column.values->size();
    if (!column.is_choice && listed != 0 && size != listed) {
      refuse_definition(
          definition, column.of->site,
          "every DataType and Format list must have one entry for each combination, but "_errmsg + column.of->name +
              " has one of length "_errmsg + std::to_string(size) + " after one of length "_errmsg +
              std::to_string(listed),
          term("uneven-lists").with("name", column.of->name).with("length", size).with("earlier", listed));
    }
    if (column.is_choice) choices *= size;
    if (!column.is_choice) listed = size;
    if (choices > 100000)
      refuse_definition(definition, column.of->site, "its lists make over 100000 combinations"_errmsg,
                        term("too-many-combinations"));
  }
  size_t period = std::max<size_t>(listed, 1);
  definition.combinations = period * choices;
  for (const Column& column : columns) {
    const Dims given = std::exchange(*column.values, {});
    for (size_t i = 0; i < definition.combinations; ++i) {
      column.values->push_back(given[(column.is_choice ? i / period : i) % given.size()]);
    }
    if (column.is_choice) period *= given.size();
  }
}

void complete(Definition& definition) {
  std::vector<Parameter*> parameters;
  for (auto* side : {&definition.inputs, &definition.outputs}) {
    for (Parameter& parameter : *side) parameters.push_back(&parameter);
  }
  expand_combinations(definition, parameters);
  for (Parameter* parameter : parameters) {
    const auto source = [&](const std::string& name) -> const Parameter& {
      for (const Parameter& input : definition.inputs) {
        if (&input == parameter) break;
        if (input.name == name) return input;
      }
      refuse_definition(definition, parameter->site,
                        parameter->name + " follows "_errmsg + name + ", which is no earlier input"_errmsg,
                        term("unknown-source").with("name", parameter->name).with("source", name));
    };
    if (!parameter->dtype_source.empty()) parameter->dtypes = source(parameter->dtype_source).dtypes;
    if (!parameter->format_source.empty()) parameter->formats = source(parameter->format_source).formats;
    if (!parameter->shape_source.empty()) source(parameter->shape_source);
    if (parameter->option == ops::DYNAMIC) parameter->type = "aclTensorList";
    if (parameter->value_depends) {
      const int64_t dtype = parameter->dtypes[0];
      parameter->type = dtype == ge::DT_FLOAT ? "aclFloatArray" : dtype == ge::DT_BOOL ? "aclBoolArray" : "aclIntArray";
    }
  }
  for (const Attribute& attribute : definition.attributes) {
    if (attribute.type.empty())
      refuse_definition(definition, attribute.site, attribute.name + " has no type, such as Float()"_errmsg,
                        term("untyped-attribute").with("name", attribute.name));
  }
  if (definition.tiling == nullptr)
    refuse_definition(definition, definition.site, "it never calls AICore().SetTiling"_errmsg,
                      term("no-tiling-function"));
}

// CANN never compares the name in ASCENDC_TPL_ARGS_DECL with the operator's.
void adopt_stray_template(std::list<Definition>& definitions) {
  const auto is_defined = [](const Definition& each) { return each.site.file != nullptr; };
  if (std::count_if(definitions.begin(), definitions.end(), is_defined) != 1) return;
  Definition& own = *std::find_if(definitions.begin(), definitions.end(), is_defined);
  for (const Definition& other : definitions) {
    if (!own.template_parameters.empty()) return;
    own.template_parameters = other.template_parameters;
    own.template_selections = other.template_selections;
  }
}

Definition::TemplateChoice choice_from(const TemplateParameter& parameter, Site site) {
  Dims given;
  for (const TemplateValue& item : parameter.values) given.push_back(item.value);
  Definition::TemplateChoice choice{parameter.name, parameter.kind, parameter.bits, given};
  if (choice.kind != "uint" || given.empty()) return choice;
  choice.values.clear();
  const bool has_ranges = given[0] != ASCENDC_TPL_UI_LIST && given.size() > 1;
  size_t next = has_ranges ? 2 : 1;
  for (int64_t ranges = has_ranges ? given[1] : 0; ranges > 0; --ranges, next += 2) {
    if (next + 1 >= given.size() || given[next + 1] - given[next] > 65536) {
      Finding("compile-error.template-range", site).with("parameter", parameter.name);
      return choice;
    }
    for (int64_t value = given[next]; value <= given[next + 1]; ++value) choice.values.push_back(value);
  }
  choice.values.insert(choice.values.end(), given.begin() + next, given.end());
  return choice;
}

template <typename Items, typename Write>
void write_array(Json& json, const char* name, const Items& items, Write write) {
  json.key(name).begin_array();
  for (const auto& item : items) write(item);
  json.end_array();
}

template <typename Items>
void write_array(Json& json, const char* name, const Items& items) {
  write_array(json, name, items, [&](const auto& item) { json.value(item); });
}

class ClassWriter final : TilingVisitor {
 public:
  explicit ClassWriter(Json& json) : json_(json) {}

  void write(const TilingClass& described) {
    json_.begin_object().field("name", described.name).field("file", described.file).field("bytes", described.bytes);
    json_.key("fields").begin_array();
    described.visit_fields(*this);
    json_.end_array().end_object();
  }

 private:
  void visit(const TilingField& field) override {
    json_.begin_object().field("name", field.name).field("offset", field.offset).field("count", field.count);
    json_.field("dtype", field.kind + std::to_string(field.item_bytes));
    if (field.kind == 'V') json_.key("nested"), write(field.nested);
    json_.end_object();
  }

  Json& json_;
};

void describe(Json& json, const Definition& definition) {
  const auto parameter = [&](const Parameter& item) {
    json.begin_object().field("name", item.name).field("type", item.type);
    json.field("optional", item.option == ops::OPTIONAL);
    write_array(json, "dtypes", item.dtypes);
    write_array(json, "formats", item.formats);
    json.end_object();
  };
  const auto attribute = [&](const Attribute& item) {
    json.begin_object().field("name", item.name).field("type", item.type).field("optional", !item.required);
    // As text, since JSON has no infinity.
    write_array(json, "numbers", item.numbers, [&](Number number) {
      char text[32];
      std::snprintf(text, sizeof text, "%.21Lg", number);
      json.value(text);
    });
    json.field("text", item.text).end_object();
  };
  const auto choice = [&](const Definition::TemplateChoice& item) {
    json.begin_object().field("name", item.name).field("kind", item.kind).field("bits", item.bits);
    write_array(json, "values", item.values);
    json.end_object();
  };
  json.begin_object()
      .field("type", definition.type)
      .field("file", definition.site.file)
      .field("line", definition.site.line);
  json.field("kernel_file", definition.kernel_file).field("kernel_name", definition.kernel_name);
  write_array(json, "inputs", definition.inputs, parameter);
  write_array(json, "outputs", definition.outputs, parameter);
  write_array(json, "attributes", definition.attributes, attribute);
  write_array(json, "chips", definition.chips);
  write_array(json, "template_parameters", definition.template_parameters, choice);
  write_array(json, "template_selections", definition.template_selections, [&](const auto& selection) {
    json.begin_array();
    for (const auto& item : selection) choice(item);
    json.end_array();
  });
  json.end_object();
}

}  // namespace

Definition& HostLibrary::definition(const std::string& type) {
  for (Definition& known : definitions) {
    if (known.type == type) return known;
  }
  definitions.emplace_back().type = type;
  return definitions.back();
}

void* load_library(const std::string& path) {
  if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  const std::string problem = dlerror();
  Finding("compile-error.operator-library", Site{}).with("problem", problem);
  throw Refusal{ACLNN_ERR_INNER_FIND_KERNEL_ERROR, problem};
}

HostLibrary& load_host(const std::string& path) {
  HostLibrary& library = libraries().by_path[path];
  HostLibrary* const outer = std::exchange(libraries().loading, &library);
  load_library(path);
  libraries().loading = outer;
  adopt_stray_template(library.definitions);
  for (Definition& definition : library.definitions) {
    if (definition.site.file != nullptr && definition.combinations == 0) complete(definition);
  }
  return library;
}

bool register_tiling_class(const char* op_type, const TilingClass& described) {
  libraries().loading->tiling_classes.emplace_back(op_type, described);
  return true;
}

bool declare_template(const char* op_type, Span<TemplateParameter> parameters, Site site) {
  libraries().loading->latest_template = &libraries().loading->definition(op_type);
  auto& declared = libraries().loading->latest_template->template_parameters = {};
  for (const TemplateParameter& parameter : parameters) declared.push_back(choice_from(parameter, site));
  return true;
}

bool select_templates(Span<Span<TemplateParameter>> selections, Site site) {
  if (libraries().loading->latest_template == nullptr) return false;
  auto& selected = libraries().loading->latest_template->template_selections = {};
  for (const Span<TemplateParameter>& selection : selections) {
    selected.emplace_back();
    for (const TemplateParameter& parameter : selection) selected.back().push_back(choice_from(parameter, site));
  }
  return true;
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

// Not ACL: the build's way to learn what a host library declares. Null, after a finding, if that is unsound.
extern "C" const char* ascendc_sim_describe_operators(const char* path) {
  Json& json = libraries().description;
  json = {};
  try {
    const HostLibrary& library = load_host(path);
    json.begin_object();
    write_array(json, "operators", library.definitions, [&](const Definition& definition) {
      if (definition.site.file != nullptr) describe(json, definition);
    });
    json.key("tiling_classes").begin_object();
    for (const auto& [op_type, described] : library.tiling_classes) ClassWriter(json.key(op_type)).write(described);
    return json.end_object().end_object().text().c_str();
  } catch (const Refusal&) {
    return nullptr;
  }
}

namespace ops {

#define ASC_SETTER(Class, Data, signature, ...) \
  Class& Class::signature {                     \
    auto& self = static_cast<Data&>(*this);     \
    __VA_ARGS__;                                \
    return *this;                               \
  }
#define ASC_PARAMETER(...) ASC_SETTER(OpParamDef, Parameter, __VA_ARGS__)
#define ASC_ATTRIBUTE(...) ASC_SETTER(OpAttrDef, Attribute, __VA_ARGS__)
#define ASC_CORE(...) ASC_SETTER(OpAICoreDef, Definition, __VA_ARGS__)

ASC_PARAMETER(ParamType(Option option), self.option = option)
ASC_PARAMETER(DataType(Span<ge::DataType> dtypes), self.dtypes.assign(dtypes.begin(), dtypes.end()))
ASC_PARAMETER(DataTypeList(Span<ge::DataType> dtypes), DataType(dtypes), self.dtypes_are_choices = true)
ASC_PARAMETER(Format(Span<ge::Format> formats), self.formats.assign(formats.begin(), formats.end()))
ASC_PARAMETER(FormatList(Span<ge::Format> formats), Format(formats), self.formats_are_choices = true)
ASC_PARAMETER(ValueDepend(Option, DependScope), self.value_depends = true)
ASC_PARAMETER(Scalar(), self.type = "aclScalar")
ASC_PARAMETER(ScalarList(), self.type = "aclScalarList")
ASC_PARAMETER(AutoContiguous(), self.made_dense = true)
ASC_PARAMETER(IgnoreContiguous(), self.any_strides = true)
ASC_PARAMETER(InitValue(uint64_t), self.initial_values.assign(1, 0))
ASC_PARAMETER(InitValue(const ScalarVar& value), self.initial_values.assign(1, value.value))

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  auto& initial = static_cast<Parameter&>(*this).initial_values = {};
  for (const ScalarVar& value : values) initial.push_back(value.value);
  return *this;
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  auto& self = static_cast<Parameter&>(*this);
  if (what == FollowType::ALL || what == FollowType::DTYPE) self.dtype_source = input;
  if (what == FollowType::ALL || what == FollowType::FORMAT) self.format_source = input;
  if (what == FollowType::ALL || what == FollowType::SHAPE) self.shape_source = input;
  return *this;
}

#define ASC_NUMBERS(name, signature, first, last) \
  ASC_ATTRIBUTE(signature, self.type = name, self.numbers.assign(first, last))
ASC_ATTRIBUTE(AttrType(Option option), self.required = option == REQUIRED)
ASC_ATTRIBUTE(String(const char* value), self.type = "string", self.text = value)
ASC_ATTRIBUTE(ListListInt(const std::vector<Dims>& values), self.type = "list_list_int", self.rows = values)
ASC_NUMBERS("bool", Bool(bool value), &value, &value + 1)
ASC_NUMBERS("float", Float(float value), &value, &value + 1)
ASC_NUMBERS("int", Int(int64_t value), &value, &value + 1)
ASC_NUMBERS("list_bool", ListBool(const std::vector<bool>& values), values.begin(), values.end())
ASC_NUMBERS("list_float", ListFloat(const std::vector<float>& values), values.begin(), values.end())
ASC_NUMBERS("list_int", ListInt(const Dims& values), values.begin(), values.end())

ASC_CORE(SetTiling(TilingFunction function), self.tiling = function)
ASC_CORE(AddConfig(const char* soc), self.chips.push_back(soc))
ASC_CORE(LaunchWithZeroEleOutputTensors(bool launches), self.launches_when_empty = launches)

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, OpAICoreConfig& config) {
  auto& self = static_cast<Definition&>(*this);
  const Definition& own = *config.overrides_;
  const bool is_simulated = soc == current_chip().operator_name;
  if (is_simulated || self.chips.empty()) {
    self.kernel_file = own.kernel_file;
    self.kernel_name = own.kernel_name;
  }
  if (is_simulated) {
    for (const Parameter& input : own.inputs) entry_named(self.inputs, input.name.c_str(), input.site) = input;
    for (const Parameter& output : own.outputs) entry_named(self.outputs, output.name.c_str(), output.site) = output;
  }
  return AddConfig(soc);
}

OpAICoreConfig::OpAICoreConfig(const char*) : overrides_(new Definition) {}
OpParamDef& OpAICoreConfig::Input(const char* name, Site site) { return entry_named(overrides_->inputs, name, site); }
OpParamDef& OpAICoreConfig::Output(const char* name, Site site) { return entry_named(overrides_->outputs, name, site); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  if (std::string_view(key) == "opFile.value") overrides_->kernel_file = value;
  if (std::string_view(key) == "opInterface.value") overrides_->kernel_name = value;
  return *this;
}

OpDef::OpDef(const char* type, Site site) : definition_(&libraries().loading->definition(type)) {
  definition_->site = site;
}
OpParamDef& OpDef::Input(const char* name, Site site) { return entry_named(definition_->inputs, name, site); }
OpParamDef& OpDef::Output(const char* name, Site site) { return entry_named(definition_->outputs, name, site); }
OpAttrDef& OpDef::Attr(const char* name, Site site) { return entry_named(definition_->attributes, name, site); }
OpAICoreDef& OpDef::AICore() { return *definition_; }

}  // namespace ops

#define ASC_FUNCTION_SETTER(Class, signature, ...) \
  Class& Class::signature {                        \
    __VA_ARGS__;                                   \
    return *this;                                  \
  }

ASC_FUNCTION_SETTER(ops::OpDef, SetInferShape(ShapeFunction function), definition_->infer_shape = function)
ASC_FUNCTION_SETTER(ops::OpDef, SetInferDataType(DTypeFunction function), definition_->infer_dtype = function)

gert::OpImplRegisterV2::OpImplRegisterV2(const char* type) : definition_(&libraries().loading->definition(type)) {}
ASC_FUNCTION_SETTER(gert::OpImplRegisterV2, Tiling(TilingFunction function, size_t), definition_->tiling = function)
ASC_FUNCTION_SETTER(gert::OpImplRegisterV2, InferShape(ShapeFunction function), definition_->infer_shape = function)
ASC_FUNCTION_SETTER(gert::OpImplRegisterV2, InferDataType(DTypeFunction function), definition_->infer_dtype = function)
ASC_FUNCTION_SETTER(gert::OpImplRegisterV2, parse_into(void* info, ge::graphStatus (*function)(TilingParseContext*)),
                    definition_->compile_info = info, definition_->parse = function)
