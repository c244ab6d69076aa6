"""The parts of a definition that Clamp does not use."""

import numpy as np
import pytest
from helpers import cell, command, shell
from operator_helpers import edit, failure, operator, write_project

pytestmark = pytest.mark.usefixtures("workspace")

OLD_STYLE = {
    "op_host/mix_all_tiling.h": """
#include "register/tilingdata_base.h"
namespace optiling {
constexpr int kMost = 3;
BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(int64_t, kMost, sizes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
BEGIN_TILING_DATA_DEF(MixTiling)
TILING_DATA_FIELD_DEF(uint16_t, letters);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF(int64_t, digest);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MixAll, MixTiling)
}""",
    "op_host/mix_all.cpp": """
#include "mix_all_tiling.h"
#include "register/op_def_registry.h"
static ge::graphStatus Tiling(gert::TilingContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  optiling::MixTiling tiling;
  int64_t sizes[3] = {};
  for (size_t i = 0; i < 3 && context->GetDynamicInputShape(1, i); ++i) {
    sizes[i] = context->GetDynamicInputShape(1, i)->GetStorageShape().GetShapeSize();
  }
  tiling.inner.set_sizes(sizes);
  tiling.inner.set_flag(*attributes->GetBool(2));
  tiling.set_scale(*attributes->GetAttrPointer<float>(1) + attributes->GetListFloat(5)->GetData()[0]);
  tiling.set_letters(strlen(attributes->GetStr(3)));
  tiling.set_digest(*attributes->GetInt(0) + 10 * attributes->GetListInt(4)->GetData()[1] +
                    100 * attributes->GetAttrPointer<gert::ContinuousVector>(6)->GetSize() +
    1000 * attributes->GetListListInt(7)->Get(1)->GetSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(context->GetOptionalInputTensor(0) == nullptr ? 1 : 2);
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}
static ge::graphStatus Shapes(gert::InferShapeContext* context) {
  const size_t count = context->GetComputeNodeOutputNum() - 1;
  for (size_t i = 0; i < count; ++i) *context->GetOutputShape(i) = *context->GetDynamicInputShape(1, i);
  *context->GetOutputShape(count) = {2};
  return ge::GRAPH_SUCCESS;
}
namespace ops {
struct MixAll : OpDef {
  explicit MixAll(const char* name) : OpDef(name) {
    Input("start_at").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Output("ys").ParamType(DYNAMIC).Follow("xs", FollowType::DTYPE);
    Output("facts").DataTypeList({ge::DT_INT64});
    Attr("count").Int();
    Attr("scale").AttrType(OPTIONAL).Float(0.5);
    Attr("flag").AttrType(OPTIONAL).Bool(true);
    Attr("mode").AttrType(OPTIONAL).String("mean");
    Attr("axes").AttrType(OPTIONAL).ListInt({1, 2});
    Attr("weights").AttrType(OPTIONAL).ListFloat({1.5});
    Attr("masks").AttrType(OPTIONAL).ListBool({true, false, true});
    Attr("pads").AttrType(OPTIONAL).ListListInt({{1}, {1, 2, 3, 4}});
    SetInferShape(Shapes).AICore().SetTiling(Tiling).AddConfig("ascend910b");
  }
};
OP_ADD(MixAll);
}""",
    "op_kernel/CMakeLists.txt": "add_ops_compile_options(ALL OPTIONS -DFROM_CMAKE=7)",
    "op_kernel/mix_all.cpp": """
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
extern "C" __global__ __aicore__ void mix_all(GM_ADDR start, GM_ADDR xs, GM_ADDR ys, GM_ADDR facts,
    GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(t, tiling);
  GET_TILING_DATA_MEMBER(MixTiling, digest, digest, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(MixTiling, pointer, tiling);
  COPY_TILING_WITH_STRUCT(Inner, pointer->inner, inner);
  COPY_TILING_WITH_ARRAY(int64_t, 3, inner->sizes, sizes);
  float first = 0;
  if (TILING_KEY_IS(1)) {
    first = start == nullptr ? 0 : -1;
  } else if (TILING_KEY_IS(2)) {
    KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_1);
    if ASCEND_IS_AIC return AscendC::printf("cube");
    first = *(__gm__ float*)start;
  }
  AscendC::ListTensorDesc from(xs), to(ys);
  for (uint32_t i = 0; i < from.GetSize(); ++i) {
    for (int64_t j = 0; j < (*sizes)[i]; ++j)
    to.GetDataPtr<DTYPE_YS>(i)[j] = first + t.scale * from.GetDataPtr<DTYPE_XS>(i)[j];
  }
  ((__gm__ int64_t*)facts)[0] = digest;
#if ORIG_DTYPE_XS == DT_INT32
  ((__gm__ int64_t*)facts)[1] = FROM_CMAKE;
#else
  ((__gm__ int64_t*)facts)[1] = t.letters;
#endif
}""",
}


def test_lists_optional_inputs_attributes_and_tiling_classes():
    mix_all = operator(write_project("mix", OLD_STYLE), "mix_all")
    xs = [np.arange(6, dtype=np.float32).reshape(2, 3), np.ones(4, np.float32)]
    ys, facts = result = mix_all(xs=xs, count=5)
    result.expect([[2 * x for x in xs], [4325, 4]])
    assert (facts.dtype, len(ys), result.run.stdout) == (np.int64, 2, "")
    assert result.tiling.data == {"letters": 4, "inner": {"flag": 1, "sizes": [6, 4, 0]}, "scale": 2, "digest": 4325}
    assert "Tiling key: 1" in shell().display_formatter.format(result)[0]["text/plain"]

    counts = [np.arange(3, dtype=np.int32)]
    result = mix_all(np.float32([10]), counts, 2**40, 1, False, "总和", (0, 9), np.array([2.0]), [])
    result.expect([[10 + 3 * counts[0]], [2**40 + 4090, 7]])
    assert (result.tiling.key, result.tiling.data["letters"], result.tiling.data["inner"]["flag"]) == (2, 6, 0)
    assert "cube" in result.run.stdout


def test_the_signature_follows_the_documented_rules():
    assert command("op", "build", write_project("mix", OLD_STYLE)).stdout.splitlines()[1] == (
        "aclnnStatus aclnnMixAllGetWorkspaceSize(const aclTensor* startAtOptional, const aclTensorList* xs, "
        "int64_t count, double scale, bool flag, char* modeOptional, const aclIntArray* axesOptional, "
        "const aclFloatArray* weightsOptional, const aclBoolArray* masksOptional, const aclTensorList* ysOut, "
        "const aclTensor* factsOut, uint64_t* workspaceSize, aclOpExecutor** executor);"
    )


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());", "", "bad-parameter.tiling-size"),
        ("? 1 : 2", "? 3 : 2", "bad-parameter.tiling-key"),
        ("context->GetRawTilingData()->GetCapacity()", "8", "bad-parameter.tiling-capacity"),
    ],
)
def test_faults_of_a_tiling_class(old, new, code):
    edit((folder := write_project("mix", OLD_STYLE)) / "op_host/mix_all.cpp", old, new)
    assert failure(operator(folder, "mix_all"), xs=[np.ones(1, np.float32)], count=1).code == code


TWO_OPERATORS = {
    "op_host/definitions.cpp": """
#include "register/op_def_registry.h"
namespace ops {
struct Bump : OpDef {
  explicit Bump(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).AutoContiguous();
    Input("by").DataType({ge::DT_INT32}).Scalar();
    Input("at").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("x").DataType({ge::DT_INT32});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Bump);
struct Pick : OpDef {
  explicit Pick(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32}).AutoContiguous();
    Output("y").Follow("x").InitValue({ScalarType::INT32, 9});
    OpAICoreConfig config;
    AICore().AddConfig("ascend910b", config.ExtendCfgInfo("opFile.value", "picking"));
  }
};
OP_ADD(Pick);
}""",
    "op_host/bump_tiling.cpp": """
#include "log/log.h"
#include "register/op_impl_registry.h"
static ge::graphStatus Tiling(gert::TilingContext* context) {
  const int64_t at = context->GetInputTensor(2)->GetData<int64_t>()[0];
  OP_CHECK_IF(at >= context->GetInputTensor(0)->GetShapeSize(),
    OP_LOGE(context, "%ld is too far", at), return ge::GRAPH_FAILED);
  return context->SetBlockDim(1);
}
IMPL_OP_OPTILING(Bump).Tiling(Tiling);""",
    "op_host/pick_tiling.cpp": """
#include "../op_kernel/pick_keys.h"
#include "register/device_op_impl_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"
struct Info { bool negates; };
static ge::graphStatus Parse(gert::TilingParseContext* context)
    { return !(context->GetCompiledInfo<Info>()->negates = true); }
static ge::graphStatus Tiling(gert::TilingContext* context) {
  context->SetTilingKey(GET_TPL_TILING_KEY(context->GetInputTensor(0)->GetShapeSize() - 1,
    context->GetCompileInfo<Info>()->negates));
  context->SetNeedAtomic(true);
  using namespace Ops::Base;
  context->GetWorkspaceSizes(1)[0] = CeilAlign(GetAivCoreNum(context), GetUbBlockSize(context));
  return context->SetBlockDim(CeilDiv(1U, GetUbSize(context)));
}
DEVICE_IMPL_OP_OPTILING(Pick).Tiling(Tiling);
IMPL_OP_OPTILING(Pick).Tiling(Tiling).TilingParse<Info>(Parse);""",
    "op_kernel/pick_keys.h": """
#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_ARGS_DECL(Pick, ASCENDC_TPL_UINT_DECL(LAST, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 2, 4, 20),
    ASCENDC_TPL_BOOL_DECL(NEGATES, 0, 1),);
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_UINT_SEL(LAST, ASCENDC_TPL_UI_LIST, 3, 20),
    ASCENDC_TPL_BOOL_SEL(NEGATES, 1),),);""",
    "op_kernel/pick/picking.cpp": """
#include "../pick_keys.h"
#include "kernel_operator.h"
template <uint32_t LAST, bool NEGATES>
__global__ __aicore__ void pick(__gm__ int32_t* x, __gm__ int32_t* y, GM_ADDR workspace, GM_ADDR tiling)
    { y[0] = NEGATES ? -x[LAST] : x[LAST]; }""",
    "op_kernel/bump_kernel.cpp": """
#include "kernel_operator.h"
__global__ __aicore__ void bump(GM_ADDR x, GM_ADDR by, GM_ADDR at, GM_ADDR same, GM_ADDR workspace, GM_ADDR tiling) {
  ((__gm__ int32_t*)same)[*(__gm__ int64_t*)at] += *(__gm__ int32_t*)by;
}""",
}


def test_updates_in_place_scalars_and_values_that_tiling_reads():
    bump, x = operator(write_project("two", TWO_OPERATORS), "bump"), np.zeros(4, np.int32)
    bump(x, 5, [2]).expect([0, 0, 5, 0])
    assert x[2] == 5
    finding = failure(bump, x, 5, [4])
    assert (finding.file, finding.line) == ("two/op_host/bump_tiling.cpp", 7)
    assert "4 is too far" in finding.message


def test_number_templates_and_initial_values():
    pick = operator(write_project("two", TWO_OPERATORS), "pick", "")
    for length, position in ((4, 1), (21, 3)):
        y = pick(np.arange(length, dtype=np.int32)).expect([1 - length] + [9] * (length - 1))
        assert (y.tiling.key, y.tiling.blocks, y.tiling.workspace) == (position + 16, 1, 64)
    assert "no ASCENDC_TPL_ARGS_SEL selects LAST = 2" in failure(pick, np.arange(3, dtype=np.int32)).message
    assert failure(pick, np.arange(9, dtype=np.int32)).code == "bad-parameter.template-key"


def test_strided_tensors_are_made_contiguous_only_where_the_definition_says():
    program = """
#include <cstdio>
#include "acl/acl.h"
#include "aclnn_pick.h"
int main() {
  aclrtSetDevice(0);
  int32_t values[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const int64_t shape[] = {4}, two[] = {2}, storage[] = {8};
  void *data, *result, *workspace;
  aclrtMalloc(&data, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&result, 16, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, 32, values, 32, ACL_MEMCPY_HOST_TO_DEVICE);
  aclTensor* x = aclCreateTensor(shape, 1, ACL_INT32, two, 0, ACL_FORMAT_ND, storage, 1, data);
  aclTensor* y = aclCreateTensor(shape, 1, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 1, result);
  uint64_t size;
  aclOpExecutor* executor;
  printf("%d ", aclnnPickGetWorkspaceSize(y, x, &size, &executor));
  aclnnPickGetWorkspaceSize(x, y, &size, &executor);
  aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnPick(workspace, size, executor, nullptr);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values, 16, result, 16, ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d", values[0]);
}"""
    assert cell(program, f"--op {write_project('two', TWO_OPERATORS)}").stdout == "161002 -7"
