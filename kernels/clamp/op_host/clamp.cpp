#include <algorithm>
#include <cmath>

#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
// After CANN's headers, which define the C_DT_ names that the tiling key uses.
#include "../op_kernel/clamp_tiling.h"
#include "../op_kernel/tiling_key_clamp.h"

static uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

static ge::graphStatus Tiling(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const ge::DataType dtype = context->GetInputDesc(0)->GetDataType();
  const uint64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const float min = *context->GetAttrs()->GetFloat(0);
  if (std::isnan(min)) return ge::GRAPH_FAILED;

  auto* tiling = context->GetTilingData<ClampTilingData>();
  tiling->length = length;
  tiling->tile = 2048;
  // Whole tiles, and at least four of them, or a core is not worth starting.
  tiling->share =
      std::max<uint64_t>(4, CeilDiv(CeilDiv(length, tiling->tile), platform.GetCoreNumAiv())) * tiling->tile;
  tiling->min = min;
  tiling->intMin = std::min<double>(std::max<double>(std::ceil(min), INT32_MIN), INT32_MAX);

  const uint32_t blocks = std::max<uint64_t>(1, CeilDiv(length, tiling->share));
  context->SetBlockDim(blocks);
  ASCENDC_TPL_SEL_PARAM(context, static_cast<uint32_t>(dtype));

  const size_t slots = dtype == ge::DT_INT32 ? blocks * tiling->tile * sizeof(int32_t) : 0;
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + slots;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferDataType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

namespace ops {
class Clamp : public OpDef {
 public:
  explicit Clamp(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("min").AttrType(OPTIONAL).Float(0);
    SetInferShape(InferShape).SetInferDataType(InferDataType);
    AICore().SetTiling(Tiling).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(Clamp);
}  // namespace ops
