import ml_dtypes
import numpy as np
import pytest
from helpers import build
from sample_kernels import ADD, HEADER, add_inputs

from hub_kernel_ext import CompileError, HubError

SHAPES = """
enum class Mode : int16_t { Off, On };
struct Inner { int8_t small; float real; };
typedef struct { uint64_t big = 1; Inner inner; uint16_t sizes[3], last; Mode mode; bool flag; } Outer;
namespace deep { namespace er {
extern "C" __global__ __vector__ void unpack(__gm__ float* out, const Outer o, half h, int64_t = 0) {
  out[0] = (int64_t)(o.big >> 60); out[1] = o.inner.small; out[2] = o.inner.real; out[3] = (int)o.sizes[2];
  out[4] = (int)o.last; out[5] = (int)o.mode; out[6] = (int)o.flag; out[7] = h;
}
}}
__global__ __vector__ void pointed(const __gm__ int32_t* in, __gm__ int32_t* out, __gm__ Inner* inner) {
  out[0] = in[0] + inner->small;
}
template <typename T, int times = 2>
__global__ __vector__ void scale(__gm__ T* x) { x[0] *= times; }
#ifdef NEVER
__global__ __vector__ void absent(Unknown u) {}
#endif
"""
OUTER = {"big": 2**63, "inner": {"small": -3, "real": 0.5}, "sizes": [1, 2, 3], "last": 9, "mode": 1, "flag": True}


@pytest.fixture(scope="module")
def kernels():
    return build(ADD + SHAPES)


@pytest.mark.parametrize("length", [0, 1, 7, 1000, 1_300_001])
def test_add_equals_numpy(kernels, length):
    x, y, z, tiling = add_inputs(length, tile=2048)
    run = kernels.add[8](x, y, z, tiling)
    np.testing.assert_array_equal(z, x + y)
    assert (run.findings, run.backend, run.measured_us) == ([], "sim", None)
    assert run.estimated_us > 0


@pytest.mark.parametrize(("spelling", "dtype"), [("half", np.float16), (np.int32, np.int32)])
def test_a_template_instance(kernels, spelling, dtype):
    x, y, z, tiling = add_inputs(999, dtype)
    kernels.add_as.instantiate(spelling)[3](x, y, z, tiling)
    np.testing.assert_array_equal(z, x + y)


def test_template_values_and_defaults(kernels):
    x = np.array([7], np.int32)
    kernels.scale.instantiate("int32_t")[1](x)
    kernels.scale.instantiate("int32_t", 5)[1](x)
    assert x[0] == 70


def test_an_instance_that_the_chip_refuses(kernels):
    with pytest.raises(CompileError) as raised:
        kernels.add_as.instantiate(ml_dtypes.bfloat16)
    (finding,) = raised.value.findings
    assert finding.kind == "unsupported"
    assert "Add(c, a, b" in finding.text()
    assert "bfloat16_t" in finding.message


def test_nested_structs_arrays_enums_and_half(kernels):
    out = np.zeros(8, np.float32)
    kernels.unpack[1](out, OUTER, 0.1, 0)
    np.testing.assert_array_equal(out, [8, -3, 0.5, 3, 9, 1, 1, np.float16(0.1)])


def test_a_const_pointer_takes_a_read_only_array_and_a_struct_pointer_a_dict(kernels):
    out = np.zeros(1, np.int32)
    kernels.pointed[1](np.broadcast_to(np.int32(40), 4), inner={"small": 2, "real": 0}, out=out)
    assert out[0] == 42


def test_a_kernel_that_the_preprocessor_drops_is_not_made(kernels):
    assert not hasattr(kernels, "absent")


def test_non_contiguous_arrays_are_read_and_updated_in_place(kernels):
    x, y, _, _ = add_inputs(600)
    whole = np.full((30, 40), -1, np.float32)
    x, y = x.reshape(20, 30).T, y.reshape(30, 20)[::-1]
    kernels.add[2](x, y, whole[:, ::2], {"length": 600, "tile": 64})
    np.testing.assert_array_equal(whole[:, ::2], x + y)
    assert (whole[:, 1::2] == -1).all()


def test_the_same_array_may_be_input_and_output(kernels):
    x, y, _, tiling = add_inputs(1000)
    expected = x + y
    kernels.add[4](x, y, x, tiling)
    np.testing.assert_array_equal(x, expected)


def test_torch_tensors_are_updated_in_place(kernels):
    torch = pytest.importorskip("torch")
    x, z = torch.arange(100.0), torch.zeros(100)
    kernels.add[2](x, x, z, {"length": 100, "tile": 32}).expect(z, 2 * x)
    assert torch.equal(z, 2 * x)


F = np.zeros(8, np.float32)
TILING = {"length": 8, "tile": 8}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda k: k.add[1](F, F, F), "nothing was given for `tiling`"),
        (lambda k: k.add[1](F, F, F, TILING, 1), "4 arguments .* 5 were given"),
        (lambda k: k.add[1](F, [1.0], F, TILING), "`y` is a pointer"),
        (lambda k: k.add[1](F, F, F, {"length": 8}), "`tiling` needs .* 'tile'"),
        (
            lambda k: k.add[1](F, F, F, {**TILING, "size": 1}),
            "`tiling` has no field 'size'; its fields are length, tile",
        ),
        (lambda k: k.add[1](F, F, F, 8), "`tiling` is a struct"),
        (lambda k: k.add[1](F, F, F, {**TILING, "tile": -1}), "`tiling.tile` .* out of range"),
        (lambda k: k.add[1](F, F, F, {**TILING, "tile": 8.0}), "`tiling.tile` .* an integer"),
        (lambda k: k.add[1](F, F, np.frombuffer(bytes(32), np.float32), TILING), "`z` is read-only"),
        (lambda k: k.add[1](F.astype(object), F, F, TILING), "`x` has dtype object"),
        (lambda k: k.unpack[1](F.astype(float), OUTER, 0, 0), "`out` points to float32, but .* float64"),
        (lambda k: k.unpack[1](F, OUTER, 1e6, 0), "`h` .* out of range"),
        (lambda k: k.unpack[1](F, {**OUTER, "sizes": [1] * 4}, 0, 0), "`o.sizes` takes a list of at most 3"),
        (lambda k: k.add[1.5], "number of blocks"),
        (lambda k: k.add[0](F, F, F, TILING), "bad-parameter"),
        (lambda k: k.add(F, F, F, TILING), "how many blocks"),
        (lambda k: k.add_as[1](F, F, F, TILING), "instantiate"),
        (lambda k: k.add.instantiate("half"), "not a template"),
        (lambda k: k.add_as.instantiate("int>; int x"), "not a template argument"),
    ],
)
def test_a_wrong_call_names_its_cause(kernels, call, words):
    with pytest.raises(HubError, match=words):
        call(kernels)


def test_arrays_past_the_limit_are_refused_before_any_copy():
    touch = build(HEADER + "__global__ __vector__ void touch(const __gm__ float* huge) {}").touch
    with pytest.raises(HubError, match=r"`huge` .*DEVICE_BYTES"):
        touch[1](np.broadcast_to(np.float32(0), 2**40))
