// Host functions that are registered apart from the definition.
#pragma once

#include "register/op_def.h"

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* type);

  OpImplRegisterV2& Tiling(ascendc_sim::TilingFunction function, size_t capacity = 0);
  OpImplRegisterV2& InferShape(ascendc_sim::ShapeFunction function);
  OpImplRegisterV2& InferDataType(ascendc_sim::DTypeFunction function);
  // For graph mode. In an aclnn call, ValueDepend decides which inputs the host may read.
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>,
                                               std::initializer_list<TilingPlacement> = {}) {
    return *this;
  }

  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    return parse_into(new CompileInfo(), function);
  }

 private:
  OpImplRegisterV2& parse_into(void* compile_info, ge::graphStatus (*function)(TilingParseContext*));

  ascendc_sim::Definition* definition_;
};

}  // namespace gert

#define ASC_REGISTER_FUNCTIONS(role, type) \
  [[maybe_unused]] static const ::gert::OpImplRegisterV2 asc_##role##_##type = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP(type) ASC_REGISTER_FUNCTIONS(functions, type)
#define IMPL_OP_OPTILING(type) ASC_REGISTER_FUNCTIONS(tiling, type)
#define IMPL_OP_INFERSHAPE(type) ASC_REGISTER_FUNCTIONS(inference, type)
