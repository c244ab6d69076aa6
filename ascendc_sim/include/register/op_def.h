// An operator's definition: its inputs, outputs, attributes and host functions.
#pragma once

#include <string>
#include <vector>

#include "ascendc_sim/span.h"
#include "exe_graph/runtime/tiling_context.h"

namespace ascendc_sim {

struct Definition;

using TilingFunction = ge::graphStatus (*)(gert::TilingContext*);
using ShapeFunction = ge::graphStatus (*)(gert::InferShapeContext*);
using DTypeFunction = ge::graphStatus (*)(gert::InferDataTypeContext*);

}  // namespace ascendc_sim

namespace optiling {}

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3 };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <typename T>
  ScalarVar(ScalarType type, T number) : scalar_type(type), value(number) {}

  ScalarType scalar_type;
  long double value;
};

// The methods that keep nothing concern documentation or graph compilation. They do not change an aclnn call.
class OpParamDef {
 public:
  OpParamDef& ParamType(Option option);
  OpParamDef& DataType(ascendc_sim::Span<ge::DataType> dtypes);
  OpParamDef& DataTypeList(ascendc_sim::Span<ge::DataType> dtypes);
  OpParamDef& Format(ascendc_sim::Span<ge::Format> formats);
  OpParamDef& FormatList(ascendc_sim::Span<ge::Format> formats);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& AutoContiguous();
  OpParamDef& IgnoreContiguous();
  OpParamDef& InitValue(uint64_t zero);
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);
  OpParamDef& UnknownShapeFormat(ascendc_sim::Span<ge::Format>) { return *this; }
  OpParamDef& Version(uint32_t) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

 protected:
  OpParamDef() = default;
};

class OpAttrDef {
 public:
  OpAttrDef& AttrType(Option option);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListBool(const std::vector<bool>& values = {});
  OpAttrDef& ListFloat(const std::vector<float>& values = {});
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {});
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& values = {});
  OpAttrDef& Version(uint32_t) { return *this; }
  OpAttrDef& Comment(const char*) { return *this; }

 protected:
  OpAttrDef() = default;
};

class OpAICoreConfig {
 public:
  OpAICoreConfig(const char* soc = nullptr);

  OpParamDef& Input(const char* name, ASC_SITE);
  OpParamDef& Output(const char* name, ASC_SITE);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

 private:
  friend class OpAICoreDef;
  ascendc_sim::Definition* overrides_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ascendc_sim::TilingFunction function);
  OpAICoreDef& AddConfig(const char* soc);
  OpAICoreDef& AddConfig(const char* soc, OpAICoreConfig& config);
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launches);

 protected:
  OpAICoreDef() = default;
};

class OpDef {
 public:
  explicit OpDef(const char* type, ASC_SITE);

  OpParamDef& Input(const char* name, ASC_SITE);
  OpParamDef& Output(const char* name, ASC_SITE);
  OpAttrDef& Attr(const char* name, ASC_SITE);
  OpDef& SetInferShape(ascendc_sim::ShapeFunction function);
  OpDef& SetInferDataType(ascendc_sim::DTypeFunction function);
  OpAICoreDef& AICore();

 private:
  ascendc_sim::Definition* definition_;
};

}  // namespace ops
