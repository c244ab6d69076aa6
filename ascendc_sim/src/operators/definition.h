// What a project's host library has declared.
#pragma once

#include <list>

#include "ascendc_sim/aclnn.h"
#include "register/op_def.h"
#include "register/tilingdata_base.h"

namespace ascendc_sim {

struct Parameter : ops::OpParamDef {
  std::string name;
  Site site = {};
  ops::Option option = ops::REQUIRED;
  Dims dtypes;   // one for each combination, once the definition is complete
  Dims formats;  // likewise
  bool dtypes_are_choices = false;
  bool formats_are_choices = false;
  std::string dtype_source, format_source, shape_source;
  const char* type = "aclTensor";  // of its aclnn parameter
  bool value_depends = false;
  bool made_dense = false;
  bool any_strides = false;
  std::vector<Number> initial_values;
};

struct Attribute : ops::OpAttrDef {
  std::string name;
  Site site = {};
  bool required = true;
  std::string_view type;
  std::vector<Number> numbers;
  std::string text;
  std::vector<Dims> rows;
};

struct Definition : ops::OpAICoreDef {
  std::string type;
  Site site = {};
  std::list<Parameter> inputs, outputs;
  std::list<Attribute> attributes;
  std::vector<std::string> chips;
  std::string kernel_file, kernel_name;
  bool launches_when_empty = false;
  size_t combinations = 0;

  TilingFunction tiling = nullptr;
  ShapeFunction infer_shape = nullptr;
  DTypeFunction infer_dtype = nullptr;
  ge::graphStatus (*parse)(gert::TilingParseContext*) = nullptr;
  void* compile_info = nullptr;

  struct TemplateChoice {
    std::string name;
    std::string_view kind;
    int bits;
    Dims values;
  };
  std::vector<TemplateChoice> template_parameters;
  std::vector<std::vector<TemplateChoice>> template_selections;
};

struct HostLibrary {
  std::list<Definition> definitions;
  std::vector<std::pair<const char*, TilingClass>> tiling_classes;
  Definition* latest_template = nullptr;

  Definition& definition(const std::string& type);
};

// Each path is loaded once. Both throw a Refusal, after a finding, if it cannot be.
HostLibrary& load_host(const std::string& path);
void* load_library(const std::string& path);

}  // namespace ascendc_sim
