"""What the device compiler forbids is refused in kernel code, and only there."""

import pytest
from helpers import build, marked_line, run_program

from hub_kernel_ext import CompileError


def kernel(body, before=""):
    return f"{before}\n__global__ __vector__ void kernel(__gm__ float* x, uint32_t n, float f) {{\n{body}\n}}\n"


REFUSED = [
    ("virtual", kernel("", "struct Op {\n__aicore__ virtual void run() {}  // <-\n};")),
    ("virtual", kernel("", "struct A {};\nstruct B : public virtual A {  // <-\n__aicore__ void run() {}\n};")),
    ("heap", kernel("float* p = new float[n];  // <-")),
    ("heap", kernel("float* p = (float*)malloc(n);  // <-", "#include <cstdlib>")),
    ("exception", kernel("if (n == 0) throw 1;  // <-")),
    ("run-time-type", kernel("typeid(n);  // <-", "#include <typeinfo>")),
    ("standard-library", kernel("std::vector<float> tile;  // <-", "#include <vector>")),
    ("scalar-maths", kernel("x[0] = std::exp(f);  // <-", "#include <cmath>")),
    ("recursion", kernel("", "__aicore__ int total(int n) {\nreturn n ? n + total(n - 1) : 0;  // <-\n}")),
    ("host-call", kernel("x[0] = twice(f);  // <-", "inline float twice(float f) { return 2 * f; }")),
    (
        "host-call",
        kernel("Op op;\nop.Init(x);  // <-", "struct Op { void Init(__gm__ float* x) { AscendC::GetBlockIdx(); } };"),
    ),
    ("host-call", kernel("Op op;  // <-", "struct Op { Op() {} };")),
    ("device-call", kernel("", "__aicore__ int tiles(int n) { return n; }\nint plan() { return tiles(8); }  // <-")),
    ("global-variable", kernel("++launches;  // <-", "int launches = 0;")),
    ("double", kernel("double total = 0;\ntotal += x[0];  // <-")),
    ("double", kernel("x[0] = static_cast<double>(f);  // <-")),
    ("double-literal", kernel("x[0] = f * 0.5;  // <-")),
    ("unsigned-cast", kernel("x[0] = 1.0f / static_cast<float>(n);  // <-")),
    ("unsigned-cast", kernel("n = (uint32_t)f;  // <-")),
    ("unsigned-cast", kernel("Tiling t{};\nx[0] = float(t.length);  // <-", "struct Tiling { uint32_t length; };")),
    ("address-space", kernel("AscendC::GlobalTensor<half> t;\nt.SetGlobalBuffer((half*)x + n, 8);  // <-")),
    ("address-space", kernel("n = *reinterpret_cast<const uint32_t*>(x + 1);  // <-")),
    ("address-space", kernel("float* second = x + 1;  // <-")),
    ("address-space", kernel("GM_ADDR bytes = (GM_ADDR)x;\nint* words = (__gm__ int*)bytes;  // <-")),
    (
        "address-space",
        kernel("", "__aicore__ void bind(AscendC::GlobalTensor<int>& t, int* p) {\nt.SetGlobalBuffer(p);  // <-\n}"),
    ),
    # The same mistakes in other words.
    ("unsigned-cast", kernel("x[0] = (float)(n + 1);  // <-")),
    ("unsigned-cast", kernel("auto m = n;\nx[0] = (float)m;  // <-")),
    ("unsigned-cast", kernel("float g = n;  // <-")),
    ("unsigned-cast", kernel("half h = half(n);  // <-")),
    ("unsigned-cast", kernel("x[0] = REAL(n);  // <-", "#define REAL(v) static_cast<float>(v)")),
    (
        "unsigned-cast",
        kernel("as<float>(n);", "template <class T, class U> __aicore__ T as(U u) { return T(u); }  // <-"),
    ),
    ("double-literal", kernel("x[1] = x[0] * 0.5;  // <-")),
    ("double-literal", kernel("x[0] = (f + 1) * 0.5;  // <-")),
    ("double-literal", kernel("f /= 3.0;  // <-")),
    ("double", kernel("x[0] = f * kHalf;  // <-", "constexpr double kHalf = 0.5;")),
    (
        "half-arithmetic",
        kernel("twice(half(f));", "template <class T> __aicore__ T twice(T a) { return a + a; }  // <-"),
    ),
    ("bfloat16-scalar", kernel("x[0] = ((__gm__ bfloat16_t*)x)[1];  // <-")),
    ("host-call", kernel("x[0] = twice<float>(f);  // <-", "template <class T> T twice(T a) { return 2 * a; }")),
    ("host-call", kernel("Outer o;  // <-", "struct Op { Op() {} };\nstruct Outer { Op op; };")),
    ("host-call", kernel("Op op;  // <-", "struct Op { ~Op() {} };")),
    ("host-call", kernel("V a{}, b = a + a;  // <-", "struct V { int v; };\nV operator+(V a, V) { return a; }")),
    ("host-call", kernel("auto g = [&] {\nreturn one();  // <-\n};", "int one() { return 1; }")),
    ("host-api", kernel("aclrtSetDevice(0);  // <-", '#include "acl/acl.h"')),
    ("outside-kernel", kernel("", "int which() { return AscendC::GetBlockIdx(); }  // <-")),
    ("global-variable", kernel("x[0] = Config::scale;  // <-", "struct Config { static inline float scale = 1; };")),
    ("heap", kernel("#if __NPU_ARCH__ == 2201\nfloat* p = new float;  // <-\n#endif")),
    ("standard-library", kernel("using namespace std;\nvector<float> tile;  // <-", "#include <vector>")),
    ("standard-library", kernel("auto pair = std::make_tuple(n, f);  // <-", "#include <tuple>")),
    (
        "recursion",
        kernel("Op().run(2);", "struct Op { __aicore__ void run(int n) { if (n) this->run(n - 1); } };  // <-"),
    ),
    ("address-space", kernel("float* p = &x[1];  // <-")),
    ("address-space", kernel("takes(x);  // <-", "__aicore__ void takes(float* p) {}")),
    ("address-space", kernel("__ubuf__ float* p = x;  // <-")),
    ("address-space", kernel("__cbuf__ float* l1 = nullptr;\nx = l1;  // <-")),
    ("address-space-cast", kernel("f = *(float*)x;  // <-")),
    ("kernel-member", "struct Op {\n__global__ __vector__ void kernel() {}  // <-\n};"),
    ("kernel-result", "__global__ __vector__ int kernel() { return 0; }  // <-"),
    ("kernel-reference", "struct Tiling {};\n__global__ __vector__ void kernel(const Tiling& tiling) {}  // <-"),
    ("kernel-parameter", "struct Tiling { ~Tiling() {} };\n__global__ __vector__ void kernel(Tiling t) {}  // <-"),
    ("stack-frame", "__global__ __vector__ void kernel(int n) {  // <-\nfloat tile[16384];\ntile[n] = 0;\n}"),
    ("heap", kernel("float* p = new float;  // <-", "#ifndef GUARD_H\n#define GUARD_H") + "#endif"),
]


@pytest.mark.parametrize(("case", "source"), REFUSED, ids=[case for case, _ in REFUSED])
def test_refused_at_its_line(case, source):
    source = f'#include "kernel_operator.h"\n{source}'
    with pytest.raises(CompileError) as caught:
        build(source)
    assert [(each.code, each.line) for each in caught.value.findings] == [(f"unsupported.{case}", marked_line(source))]


def test_pointers_that_keep_or_hide_their_address_space_build():
    before = """#include "kernel_operator.h"
#define GLOBAL_INT __gm__ int
using GlobalHalf = __gm__ half;
typedef GlobalHalf Element;"""
    body = """AscendC::GlobalTensor<half> t;
t.SetGlobalBuffer((Element*)x);
t.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(x + n * 2));
auto* words = (GLOBAL_INT*)x;
__gm__ float *second = x + 1, *third = second + 1;
float own = x[0];
float* local = &own;
*local = *second * *third + *(int*)&own + *words;
__gm__ float** where = (__gm__ float**)&second;
const uint64_t address = (uint64_t)x + sizeof(float*) * n;
{ float* x = local; *(int*)x = address != 0 && where; }"""
    assert callable(build(kernel(body, before)).kernel[1])


def test_the_allowed_twins_build_and_the_host_is_unrestricted():
    source = """
#include <cmath>
#include <vector>
#include "acl/acl.h"
#include "kernel_operator.h"
#define BOTH_SIDES __host__ __aicore__
using namespace AscendC;

constexpr uint32_t kTile = 64;
const int kRows = 2;
int length = 0, runs = 0;
struct Tiling { uint32_t length; int32_t rows; float scale; Tiling() = default; };
struct Figure { virtual ~Figure() = default; virtual double area() const { return 0.5; } };
struct Plan { void Init() {} void Reset() {} };

constexpr int tiles(int n) { return n ? 1 + tiles(n - 1) : 0; }
BOTH_SIDES int twice(int n) { return 2 * n; }
void Duplicate(std::vector<float>& values) { values.push_back(std::exp(1.0)); }
template <int n> __aicore__ inline int sum() { if constexpr (n == 0) return 0; else return n + sum<n - 1>(); }
__aicore__ inline int part(int a, int b) { return a + b; }
__aicore__ inline int part(int a) { return part(a, 1); }
__aicore__ inline float pow(float x) { return x * x; }
template <uint32_t n> __aicore__ inline float share() { return 1.0f / static_cast<float>(n); }

struct Op {
  Op(const Op&) = delete;
  __aicore__ inline Op() {}
  __aicore__ inline void Process(const Tiling& tiling);
  __aicore__ inline void Reset() { pipe.Reset(); }
  TPipe pipe;
};

inline void Op::Process(const Tiling& tiling) {
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kTile * sizeof(double));
  const int length = tiles(kRows) + twice(1) + sum<3>() + part(1);  // new, delete, std::vector
  auto free = [](int n) { return n; };
  float value = static_cast<float>(static_cast<int32_t>(tiling.length)) + (float)tiling.rows + float(kTile);
  value = pow(value * 0.5f + (float)0.5 * value) + share<4>() + free(length);
  Duplicate(buffer.Get<float>(), value, kTile);
  Muls(buffer.Get<float>(), buffer.Get<float>(), float(0.5), kTile);
  const double copied = buffer.Get<double>().GetValue(0);
  buffer.Get<double>().SetValue(1, copied);
#ifdef ONLY_ON_THE_CPU
  std::vector<float> log(++runs);
#endif
}

__global__ __vector__ void kernel(Tiling tiling) {
  Op op;
  op.Process(tiling);
  op.Reset();
}

int main() {
  try {
    delete new Figure;
    length = static_cast<uint32_t>(static_cast<double>(twice(++runs)) * 0.5);
  } catch (...) {
  }
  aclrtSetDevice(0);
  kernel<<<1, nullptr, nullptr>>>(Tiling{});
  return aclrtSynchronizeStream(nullptr);
}
"""
    run = run_program(source)
    assert (run.findings, run.exit_status, len(run.launches)) == ([], 0, 1)


def test_what_only_looks_like_a_mistake_builds():
    before = """#include "kernel_operator.h"
int count = 0, width = 0;
const float kTable[2] = {1, 2};
constexpr double kHalf = 0.5;
constexpr float ratio(uint32_t a, uint32_t b) { return static_cast<float>(a) / b; }
template <int width> struct Row { __aicore__ int get() const { return width; } };
int host_only();"""
    body = """int a = 1, count = 2;
x[0] = a + count + Row<2>().get() + kTable[a] + f * static_cast<float>(kHalf * 2.0) + ratio(1, 2);
x[1] = (float)1.0 / n;
x[2] = n > 0 ? 1.0 : -1.0;
x[3] = sizeof(host_only()) + sqrt(f) + abs(f);
decltype(f * 0.5f + host_only()) same = 0.25;
__gm__ half* halves = (__gm__ half*)x;
halves[9] = halves[8] > half(0) ? halves[8] : -halves[8];
const __gm__ char* text = "words";
printf("%f %f\\n", f, same);
auto pair = AscendC::Std::make_tuple(n, f);"""
    assert callable(build(kernel(body, before)).kernel[1])


def test_a_template_is_judged_for_the_instance_that_python_or_the_host_asks_for():
    source = """#include "kernel_operator.h"
namespace ops {
template <typename T> __global__ __vector__ void twice(__gm__ T* x) {
  x[0] = x[0] + x[0];  // <-
}
}
"""
    twice = build(source).twice
    assert callable(twice.instantiate("float")[1])
    launch = "int main() { ops::twice<<<1, nullptr, nullptr>>>(static_cast<half*>(nullptr)); }"
    for attempt in (lambda: twice.instantiate("half"), lambda: build(source + launch)):
        with pytest.raises(CompileError) as caught:
            attempt()
        found = [(each.code, each.line) for each in caught.value.findings]
        assert found == [("unsupported.half-arithmetic", marked_line(source))]
