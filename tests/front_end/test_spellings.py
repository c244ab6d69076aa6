"""Kernels, parameters and fields are what the preprocessed, typed program says, however it is spelled."""

import numpy as np
import pytest
from helpers import build, cell, kinds, launch, run_program

from hub_kernel_ext import HubError

HEAD = '#include "kernel_operator.h"\n#define K __global__ __vector__ void\n'


def written(kernel, *arguments, size=1, blocks=1):
    y = np.zeros(size, np.float32)
    assert kinds(launch(kernel[blocks], y, *arguments)) == []
    return y.tolist()


def test_kernels_that_macros_declare():
    kernels = build(f"""{HEAD}
#define MAKE(name, value) \\
  extern "C" K name(__gm__ float* y) {{ \\
    y[0] = value; \\
  }}
#define BOTH(name) MAKE(name##_one, 1) MAKE(name##_two, 2)
#define BEGIN(name) K name(__gm__ float* y) {{
#define END }}
#define WITH_BODY(name, ...) K name(__gm__ float* y) __VA_ARGS__
#define RENAMED(name, out) K name(__gm__ float* out) {{ out[0] = 6; }}
BOTH(set)
MAKE(three, 3)
BEGIN(four) y[0] = 4; END
WITH_BODY(five, {{ y[0] = 5; }})
RENAMED(six, first) RENAMED(also_six, second)
""")
    values = {name: written(kernel) for name, kernel in vars(kernels).items()}
    assert values == {
        "set_one": [1],
        "set_two": [2],
        "three": [3],
        "four": [4],
        "five": [5],
        "six": [6],
        "also_six": [6],
    }
    assert kernels.also_six[1](second=np.zeros(1, np.float32)).launches[0].kernel == "also_six"


def test_parameters_behind_macros_and_branches():
    kernels = build(
        f"""{HEAD}
#define OUTPUT __gm__ float* y
K scale(OUTPUT,
#ifdef WIDE
        float scale, int32_t shift) {{
  y[0] = scale + shift;
#else
        float scale) {{
  y[0] = scale;
#endif
}}
namespace a {{ inline namespace b {{ namespace {{
template <int N = 1 << 3, typename... Rest> K sized(OUTPUT, Rest... rest) {{ y[0] = (N + ... + rest); }}
}} }} }}
#ifdef AS_PROGRAM
int main() {{ return 1; }}
#endif
""",
        "-D WIDE",
    )
    assert repr(kernels.scale) == "<kernel scale(__gm__ float* y, float scale, int32_t shift)>"
    assert written(kernels.scale, 1.5, 2) == [3.5]
    assert written(kernels.sized.instantiate()) == [8]
    assert written(kernels.sized.instantiate(2, "int", "float"), 3, 0.5) == [5.5]


def test_fields_however_they_are_declared():
    kernel = build(f"""{HEAD}
#define FIELD(name) int32_t name;
struct Base {{ int32_t inherited; }};
struct Tiling : Base {{
  int a = 1 << 4, b = 2;
  FIELD(made)
  alignas(16) float aligned;
  int16_t marked __attribute__((aligned(8)));
  int32_t low : 3, : 2, high : 9;
  bool flag : 1;
  __gm__ Tiling* next;
}};
K fields(__gm__ float* y, Tiling t) {{
  const int32_t whole[] = {{t.inherited, t.a, t.b, t.made, t.marked, t.low, t.high, t.flag, t.next == nullptr}};
  for (int i = 0; i < 9; ++i) y[i] = whole[i];
  y[9] = t.aligned;
}}""").fields
    given = {"inherited": 7, "a": 1, "b": 2, "made": 3, "marked": 4, "low": -3, "high": 200, "flag": True}
    given |= {"next": None, "aligned": 0.5}
    assert written(kernel, given, size=10) == [7, 1, 2, 3, 4, -3, 200, 1, 1, 0.5]
    with pytest.raises(HubError, match=r"`t\.low` is a bit-field of width 3"):
        written(kernel, given | {"low": 4}, size=10)


def test_each_kernel_gets_the_cores_of_its_own_live_code():
    kernels = build(f"""{HEAD}
#define COUNT y[AscendC::GetBlockIdx() * 16 + (g_coreType == AscendC::AIC ? 64 : 0)] = 1
#define MIXED __mix__(1, 1 + 1)
__global__ __aicore__ void live(__gm__ float* y) {{
#ifdef NEVER
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
#else
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
#endif
  COUNT;
}}
__global__ MIXED void marked(__gm__ float* y) {{ COUNT; }}
__global__ __aicore__ void plain(__gm__ float* y) {{ COUNT; }}
__aicore__ void product(AscendC::LocalTensor<float> c, AscendC::LocalTensor<half> a) {{
  AscendC::Mmad(c, a, a, AscendC::MmadParams());
}}
__global__ __aicore__ void cube(__gm__ float* y) {{ COUNT; if (y == nullptr) product({{}}, {{}}); }}
""")
    ran = {name: np.flatnonzero(written(kernel, size=80)).tolist() for name, kernel in vars(kernels).items()}
    assert ran == {"live": [64], "marked": [0, 16, 64], "plain": [0], "cube": [64]}


def test_what_the_device_compiler_has_and_plain_cpp_lacks():
    kernel = build(f"""{HEAD}
#define SAY(...) printf(__VA_ARGS__)
template <typename T> inline [aicore] T same(T value) {{
  const int aicore = 0, zeros[] = {{0}};
  if constexpr (g_coreType == AscendC::AIV) return value + zeros[aicore];
  return 0;
}}
K idioms(__gm__ float* y, float x) {{
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 32);
  auto t = buffer.Get<float>();
  Duplicate<float>(t, sqrt(x), 8);
  Muls<float>(t, t, abs(-0.5f), 8);
  AscendC::PipeBarrier<PIPE_ALL>();
  y[0] = same(t.GetValue(0));
  SAY("%s %f\\n", __func__, half(x));
}}""").idioms
    run = kernel[1](y := np.zeros(1, np.float32), 9.0)
    assert (y.tolist(), run.stdout) == ([1.5], "idioms 9.000000\n")


TWO_PASSES = """#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
#if __NPU_ARCH__ == 2201
constexpr int kTile = 256;
#else
constexpr int kTile = 1;
#endif
constexpr int tile() { return kTile; }
const int greeted = std::printf("once\\n");
struct Op { int64_t arch; __aicore__ Op() { arch = __NPU_ARCH__; } };
#define TELL(name) template <typename T> __global__ __vector__ void name(T offset) { \\
  AscendC::printf("device %d %d\\n", tile() + offset, Op().arch); }
TELL(tell)
int main() {
  aclrtSetDevice(0);
  tell<<<1, nullptr, nullptr>>>(1);
  aclrtSynchronizeDevice();
#ifdef __CCE_AICORE__
  std::printf("not in the host's pass\\n");
#endif
  std::printf("host %d\\n", tile());
}
"""


def test_host_code_does_not_see_the_devices_macros():
    assert run_program(TWO_PASSES).stdout == "once\ndevice 257 2201\nhost 1\n"
    with pytest.raises(HubError, match="undeclared identifier '__NPU_ARCH__'"):
        cell("int main() { return __NPU_ARCH__; }")


def test_two_cells_whose_passes_differ_each_keep_their_own_kernels():
    source = (
        HEAD
        + "#ifdef __NPU_ARCH__\n#define VALUE NUMBER\n#else\n#define VALUE 0\n#endif\n"
        + "K k(__gm__ float* y) { *y = VALUE; }"
    )
    first, second = (build(source, f"-D NUMBER={n}").k for n in (1, 2))
    assert (written(first), written(second)) == ([1], [2])


def test_a_gbk_comment_that_ends_in_a_backslash_byte_keeps_the_next_line(tmp_path):
    comment = "// 乗".encode("gbk")
    assert comment.endswith(b"\\")
    (tmp_path / "value.h").write_bytes(
        b"__aicore__ float value() {\r\nfloat v = 1; %s\r\nv = 2;\r\nreturn v; }" % comment
    )
    kernel = build(f'{HEAD}#include "value.h"\nK k(__gm__ float* y) {{ *y = value(); }}', f"-I {tmp_path}").k
    run = kernel[1](y := np.zeros(1, np.float32))
    assert (y.tolist(), [(each.code, each.line) for each in run.findings]) == ([2], [("build-hazard.gbk-backslash", 2)])


@pytest.mark.parametrize("call", ["sqrt(v * v)", "abs(int(v))", "Root<N>(v)"])
def test_a_template_that_the_cell_does_not_instantiate_may_call_a_built_in(call):
    helper = "template <int N> __aicore__ float Root(float v) { return sqrt(v * v); }" * ("Root" in call)
    source = f"{helper}\ntemplate <int N> __global__ __vector__ void k(__gm__ float* x, float v) {{ x[0] = {call}; }}"
    x = np.zeros(1, np.float32)
    build(f'#include "kernel_operator.h"\n{source}').k.instantiate(1)[1](x, -3).expect(x, [3])
