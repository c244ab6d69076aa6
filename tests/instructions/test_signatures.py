"""The headers accept what CANN's accept for Atlas A2, and no more, in each of its releases."""

import re

import pytest
from helpers import build, marked_line

from hub_kernel_ext import CompileError

HEAD = """
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace AscendC;
using Matrix = MatmulType<TPosition::GM, CubeFormat::ND, float>;
// Its type depends on T, so no compiler judges a call with it before T is known.
template <typename T> using Count = std::conditional_t<sizeof(T) == 0, void, uint16_t>;
"""
VARIABLES = """LocalTensor<T>& f, const LocalTensor<T>& cf, LocalTensor<half>& h, LocalTensor<uint8_t>& bytes,
  LocalTensor<int32_t>& i, GlobalTensor<T>& g, const GlobalTensor<T>& cg, TBuf<>& buffer"""

# Each pair differs in one point: CANN accepts the first and refuses the second.
PAIRS = [
    # Template parameters
    ("Adds<T, false>(f, f, 1.0f, 8)", "Add<T, false>(f, f, f, 8)"),
    ("Duplicate<T, false>(f, 1.0f, 64, 1, 1, 8)", "Duplicate<T, false>(f, 1.0f, 8)"),
    ("Muls<T, T, false>(f, f, 1.0f, 8)", "Muls<T, int>(f, f, 1, 8)"),
    ("ShiftLeft<T, T>(f, f, 1.0f, 8)", "ShiftLeft<T, int>(f, f, 1, 8)"),
    ("SoftMax<half>(h, f, f, h, {})", "SoftMax(h, f, f, h, {})"),
    # Masks
    ("Abs(f, f, MASK_PLACEHOLDER, 1, {})", "Abs(f, f, 0, 1, {})"),
    ("Abs(f, f, Std::Int<64>(), 1, {})", "Abs(f, f, std::declval<int64_t*>(), 1, {})"),
    ("RepeatReduceSum(f, f, 1, 64, 0, 1, 1, 8)", "RepeatReduceSum(f, f, 1, MASK_PLACEHOLDER_LIST, 0, 1, 1, 8)"),
    # Constness
    ("g.SetValue(0, 1.0f)", "cg.SetValue(0, 1.0f)"),
    ("f = cf + cf", "cf = f + f"),
    ("static_cast<__gm__ T*>(g.GetPhyAddr(0))", "static_cast<__gm__ T*>(g.GetPhyAddr())"),
    ("CreateVecIndex(f[8], 0.0f, 8)", "CreateVecIndex(f[8], 0.0f, 64, 1, 1, 8)"),
    ("Fill(g, 8, 0.0f)", "Fill(g[8], 8, 0.0f)"),
    ("CumSum(f, f, cf, bytes, {})", "CumSum(f, f, cf, bytes[32], {})"),
    ("SwiGLU(f, cf, cf, 1.0f, 8)", "SwiGLU(f, cf, cf, 1.0f)"),
    ("LayerNorm(f, f, f, f, f, f, 1.0f, std::declval<LayerNormTiling&>())", "LayerNorm(f, f, f, f, f, f, 1.0f, {})"),
    # Overloads
    ("Log2(f, f, bytes, 8)", "Log(f, f, bytes, 8)"),
    ("Trunc(f, f)", "Floor(f, f)"),
    ("GeGLU(f, f, f)", "ReGlu(f, f, f)"),
    ("WholeReduceMax(f, f, 64, 1, 1, 1, 8, ReduceOrder())", "WholeReduceSum(f, f, 64, 1, 1, 1, 8, ReduceOrder())"),
    ("buffer.DeQue<T>()", "TQue<TPosition::VECIN, sizeof(T)>::queDepth"),
    (
        "std::declval<TPipe>().InitBuffer(buffer, Count<T>{4})",
        "std::declval<TPipe>().InitBuffer(buffer, 1, 1, Count<T>{4})",
    ),
    # Constructors
    ("LocalTensor<T>(cf)", "LocalTensor<half>(cf)"),
    ("GlobalTensor<T>(cg)", "GlobalTensor<half>(cg)"),
    ("InitConstValueParams<T>{1, 0.0f}", "InitConstValueParams<T>{1, 1, 0.0f}"),
    ("SoftmaxConfig{true, Count<T>{4}, 8}", "SoftmaxConfig{true, Count<T>{4}}"),
    ("PadParams{Count<T>{4}, 0, 0}", "PadParams{Count<T>{4}}"),
    ("SoftMaxShapeInfo{sizeof(T), 8}", "DropOutShapeInfo{Count<T>{4}, 8, 8}"),
    ("FixpipeParamsV220(T(), 1, 1, 1, false)", "FixpipeParamsV220(T(), 1, 1, 1, false, F322F16)"),
]

# The statement, the release that brought it, and its spelling in all releases.
NEWER = [
    ("Compares(bytes, f, 1.0f, CMPMODE::LT, 64)", "9.0", "CompareScalar(bytes, f, 1.0f, CMPMODE::LT, 64)"),
    ("MulAddRelu(f, f, f, 8)", "9.0", "FusedMulAddRelu(f, f, f, 8)"),
    ("CastDequant(h, i, 8)", "9.0", "CastDeq(h, i, 8)"),
    ("Cast(1.0f)", "9.0", "ToBfloat16(1.0f)"),
    ("Fill(h, {1, half(0)})", "9.0", "InitConstValue(h, {1, half(0)})"),
    ("SetHF32Mode(HF32Mode::ENABLE)", "9.0", "SetHF32Mode(true)"),
    ("DisableDmaAtomic()", "9.0", "SetAtomicNone()"),
    ("GetBitCount<1>(7)", "9.0", "ScalarGetCountOfValue<1>(7)"),
    ("GetReduceRepeatSumSpr<float>()", "9.0", "GetAccVal<float>()"),
    ("ReduceRepeat<ReduceType::SUM>(f, f, 64, 1, 1, 1, 8)", "9.1", "WholeReduceSum(f, f, 64, 1, 1, 1, 8)"),
    ("LocalMemAllocator<>().Alloc<float>(8)", "9.0", "LocalMemAllocator<>().Alloc<float>(8u)"),
    ("ReducePairElem<ReduceType::SUM>(f, f, 64, 1, 1, 1, 8)", "9.1", "PairReduceSum(f, f, 1, 64, 1, 1, 8)"),
]


def kernel(*statements):
    body = "".join(f"  {statement};\n" for statement in statements)
    return f"""{HEAD}__global__ __vector__ void kernel() {{
  LocalTensor<float> f; LocalTensor<half> h; LocalTensor<uint8_t> bytes; LocalTensor<int32_t> i;
{body}}}"""


def refusals(source, options=""):
    with pytest.raises(CompileError) as raised:
        build(source, options)
    return raised.value.findings


def test_overloads_constness_and_constructors():
    lines = [HEAD]
    for number, expression in enumerate(each for pair in PAIRS for each in pair):
        lines += [
            f"template <typename T> auto probe{number}({VARIABLES}) -> decltype({expression}, 0);",
            f"template <typename T> auto has{number}(int) -> decltype(&probe{number}<T>, std::true_type());",
            f"template <typename T> std::false_type has{number}(...);",
            f'static_assert(decltype(has{number}<float>(0))::value == {1 - number % 2}, "{expression}");',
        ]
    assert build("\n".join([*lines, "__global__ __vector__ void kernel() {}"])).kernel


def test_a_const_mask_suits_only_some_calls():
    mask = "const uint64_t mask[2] = {1, 0}"
    accepted = ["Copy(f, f, mask, 1, {})", "MulAddDst(f, f, f, mask, 1, {})", "WholeReduceSum(f, f, mask, 1, 1, 1, 8)"]
    source = kernel(mask, *accepted, "Adds(f, f, 1.0f, mask, 1, {});  // <-")
    assert [(each.code, each.line) for each in refusals(source)] == [("unsupported.const-mask", marked_line(source))]


@pytest.mark.parametrize(
    "statement",
    [
        "if (ASCEND_IS_AIV) {}",
        "constexpr uint32_t kLength = GetSortLen<float>(32)",
        "SetFlag<HardEvent::S_FIX>(0)",
        "AscendC::GetTPipePtr()",
        "AscendC::CubeFormat format",
    ],
)
def test_spellings_that_no_release_has(statement):
    source = kernel("if ASCEND_IS_NOT_AIC {}", f"{statement};  // <-")
    assert refusals(source)[0].line == marked_line(source)


@pytest.mark.parametrize("release", ["8.5", "9.0"])
def test_a_release_refuses_what_came_after_it(release):
    assert build(kernel(*(new if since <= release else old for new, since, old in NEWER)), f"--cann {release}").kernel
    later = [row for row in NEWER if row[1] > release]
    # A build reports three errors at most.
    for rows in (later[at : at + 3] for at in range(0, len(later), 3)):
        findings = refusals(kernel(*(new for new, _, _ in rows)), f"--cann {release}")
        for finding, (_, since, old) in zip(sorted(findings, key=lambda each: each.line), rows, strict=True):
            assert f"new in CANN {since}" in finding.message
            assert re.findall(r"(\w+)(?:<\w+>)?\(", old)[0] in finding.fix


def test_no_release_chosen_accepts_all_their_names():
    assert build(kernel(*(new for new, _, _ in NEWER), "And<int32_t>(i, i, i, 8)", "::int4b_t nibble")).kernel
