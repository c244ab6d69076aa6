"""Scalar helpers, whole-tensor operators, printing, and the host's view of the chip."""

import operator

import numpy as np
import pytest
from helpers import kinds, run_program
from instructions.unified_buffer import A, B, D, Image, Statements, generator

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
BITWISE = {"&": operator.and_, "|": operator.or_}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
COUNTERS = {
    "GetBitCount<1>": lambda bits: bits.count("1"),
    "ScalarGetCountOfValue<0>": lambda bits: bits.count("0"),
    "GetSFFValue<1>": lambda bits: bits[::-1].find("1"),
    "ScalarGetSFFValue<0>": lambda bits: bits[::-1].find("0"),
    "CountLeadingZero": lambda bits: 64 - len(bits.lstrip("0")),
    "CountBitsCntSameAsSignBit": lambda bits: 63 - len(bits.lstrip(bits[0])) if len(set(bits)) == 2 else -1,
}

chip = Statements(
    {
        **{sign: f"D(float) = A(float) {sign} B(float)" for sign in ARITHMETIC},
        **{sign: f"D(uint32_t) = A(uint32_t) {sign} B(uint32_t)" for sign in BITWISE},
        **{sign: f"d = A(float) {sign} B(float)" for sign in COMPARISONS},
        **{name: f"for (int i = 0; i < 200; ++i) D(int64_t).SetValue(i, {name}(A(int64_t)(i)))" for name in COUNTERS},
        "views": "LocalTensor<float> view; view.SetAddrWithOffset(a, 64); const uint32_t sizes[] = {3, 5};"
        "global.SetShapeInfo(ShapeInfo(2, sizes)); view.SetShapeInfo(global.GetShapeInfo());"
        "D(float).SetValue(GetShapeSize(view.GetShapeInfo()), view.GetValue(Std::min(2, 9)))",
        "layout": "for (int i = 0; i < 60; ++i) D(int64_t).SetValue(i, Crd2Idx(MakeCoord(i / 10, i % 10),"
        "MakeLayout(MakeShape(MakeShape(2, 3), 10), MakeStride(MakeStride(3, 70), Std::Int<6>{}))))",
        "printf": 'AscendC::printf("%d %u %x %s %f %f %F 100%%\\n",'
        's, 7u, 255, "ok", half(1.5f), bfloat16_t(-2), 0.125f)',
        "bare printf": 'printf("%d %f\\n", s, half(1.5f))',
        "bad printf": 'AscendC::printf("%d", 1.5f)',
        "dump": "const uint32_t sizes[] = {2, 3}; DumpTensor<int32_t>(A(int32_t), 5, 4);"
        "DumpTensor(A(int32_t), 6, 5, ShapeInfo(2, sizes))",
        "assert": 'ascendc_assert(k == 0, "k is %d", k)',
    }
)


@pytest.mark.parametrize(("sign", "model"), [*ARITHMETIC.items(), *BITWISE.items()])
def test_operators(sign, model):
    image = Image(generator(sign), *["float" if sign in ARITHMETIC else "uint32_t"] * 3)
    expected = image.copy()
    expected[D][:] = model(image[A], image[B])
    chip.check(sign, image, expected)


def test_a_nested_layout_spreads_a_coordinate_over_its_axes():
    image = Image(generator("layout"), *["int64_t"] * 3)
    expected = image.copy()
    rows, columns = np.divmod(np.arange(60), 10)
    inner, outer = np.unravel_index(rows, (2, 3), order="F")
    expected[D][:60] = 3 * inner + 70 * outer + 6 * columns
    chip.check("layout", image, expected)


@pytest.mark.parametrize("sign", COMPARISONS)
def test_comparison_operators(sign):
    image = Image(generator(sign), "uint8_t", "float", "float")
    expected = image.copy()
    expected[D][:512] = np.packbits(COMPARISONS[sign](image[A], image[B]), bitorder="little")
    chip.check(sign, image, expected)


@pytest.mark.parametrize("name", COUNTERS)
def test_bit_counts(name):
    image = Image(generator(name), "int64_t", "int64_t")
    image[A][:2] = 0, -1
    expected = image.copy()
    expected[D][:200] = [COUNTERS[name](np.binary_repr(value, 64)) for value in image[A][:200]]
    chip.check(name, image, expected)


def test_views_and_shapes():
    image = Image(generator(), "float", "float", special=False)
    expected = image.copy()
    expected[D][15] = image[A][18]
    chip.check("views", image, expected)


def test_printf_goes_by_the_type_of_each_value():
    assert (
        chip.launch("printf", Image(None), s=-(2**40)).stdout
        == f"{-(2**40)} 7 ff ok 1.500000 -2.000000 0.125000 100%\n"
    )
    assert chip.launch("bare printf", Image(None), s=2**40).stdout == f"{2**40} 1.500000\n"
    assert chip.kinds("bad printf") == ["print-misuse"]


def test_dump_tensor():
    image = Image(generator(), "int32_t", "int32_t")
    image[A][:5] = 1, -2, 3, 4, 5
    lines = chip.launch("dump", image).stdout.splitlines()
    assert "desc=5" in lines[0]
    assert "data_type=int32, position=UB" in lines[0]
    assert [lines[1], *lines[3:]] == ["[1, -2, 3, 4]", "[[1, -2, 3],", "[4, 5, -]]"]


def test_assertions():
    assert chip.kinds("assert", k=0) == []
    (finding,) = chip.launch("assert", Image(None), k=3).findings
    assert (finding.kind, "k is 3" in finding.message) == ("crash", True)


def test_a_tensor_list_built_by_hand():
    run = run_program("""
        #include "kernel_operator_list_tensor_intf.h"
        #include "tikicpulib.h"
        __global__ __vector__ void show(GM_ADDR table) {
          AscendC::ListTensorDesc list(table);
          AscendC::printf("%d %d\\n", list.GetSize(), list.GetDataPtr<__gm__ uint8_t>(1) - table);
        }
        int main() {
          auto* table = static_cast<uint8_t*>(AscendC::GmAlloc(72));
          const uint64_t at = reinterpret_cast<uint64_t>(table);
          const uint64_t words[] = {56, 2, 8, 64, 2 | 1ul << 32, 8, 64, at, at + 32};
          memcpy(table, words, sizeof words);
          ICPU_RUN_KF(show, 1, table);
          AscendC::GmFree(table);
        }""")
    assert (kinds(run), run.stdout) == ([], "2 32\n")


HOST = """
#include "tikicpulib.h"
#include "tiling/tiling_api.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void number(GM_ADDR out) {
  reinterpret_cast<__gm__ int32_t*>(out)[16 * GetBlockIdx()] = GetBlockIdx() + 10;
}

int main() {
  const auto* chip = platform_ascendc::PlatformAscendCManager::GetInstance();
  uint64_t bytes;
  chip->GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  printf("%u %u %lu %g %c\\n", chip->GetCoreNumAic(), chip->GetCoreNumAiv(), bytes, 0.5, 'x');

  uint8_t* out = static_cast<uint8_t*>(GmAlloc(128));
  SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(number, 2, out);
  int32_t second = 0, small = 1;
  const int copied = memcpy_s(&second, 4, out + 64, 4), refused = memcpy_s(&small, 4, out, 5);
  printf("%d %d %d %d\\n", second, copied == EOK, refused == EOK, small);
  GmFree(out);
}
"""


@pytest.mark.parametrize(("soc", "cores"), [("Ascend910B1", "24 48"), ("Ascend910B4", "20 40")])
def test_a_host_program(soc, cores):
    run = run_program(HOST, f"--soc {soc}")
    assert kinds(run) == []
    assert run.stdout == f"{cores} 196352 0.5 x\n11 1 0 0\n"
