"""The C API runs the same instructions as the classic one, with the same checks."""

import numpy as np
import pytest
from helpers import build, kinds, launch

SOURCE = """#include "c_api/asc_simd.h"
__global__ __vector__ void kernel(__gm__ float* x, __gm__ %(result)s* y, bool waits) {
  asc_init();
  __ubuf__ float a[128], b[128];
  __ubuf__ %(result)s c[128];
  asc_copy_gm2ub(a, x, 512);
  if (waits) asc_sync();
  %(body)s;
  asc_copy_ub2gm_sync(y, c, sizeof c);
}"""
X = np.linspace(-9, 9, 128, dtype=np.float32)


def test_vector_calls_on_a2():
    body = """asc_mul_scalar_sync(b, a, 3.0f, 128);
        asc_max_sync(b, b, a, 2, 1, 1, 1, 8, 8, 8);
        asc_float2int32_rd_sync(c, b, 128)"""
    kernel, y = build(SOURCE % {"result": "int32_t", "body": body}).kernel, np.zeros(128, np.int32)
    kernel[1](X, y, True)
    assert (y == np.floor(np.maximum(X * 3, X))).all()
    assert "missing-sync" in kinds(launch(kernel[1], X, y, False))


def test_copies_and_mutexes_on_ascend_950():
    body = """asc_lock(PIPE_MTE2, 1);
        asc_copy_gm2ub_align(c, x, 2, 256, 0, 0, false, asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM, 0, 256);
        asc_unlock(PIPE_MTE2, 1); asc_lock(PIPE_MTE3, 1); asc_unlock(PIPE_MTE3, 1)"""
    y = np.zeros(128, np.float32)
    build(SOURCE % {"result": "float", "body": body}, "--soc Ascend950").kernel[1](X, y, True)
    assert (y == np.tile(X[:64], 2)).all()


@pytest.mark.parametrize("call", ["asc_atomic_add(y, 2)", "AscendC::AtomicAdd(y, 2)"])
def test_a_scalar_atomic_loses_no_core(call):
    source = f'#include "c_api/asc_simd.h"\n__global__ __vector__ void kernel(__gm__ int32_t* y) {{ {call}; }}'
    y = np.ones(1, np.int32)
    assert not build(source, "--soc Ascend950").kernel[64](y).findings
    assert y[0] == 129


STRIDED = "2, 1, 1, 1, 8, 8, 8"
A, B = X, X[::-1] / 2
ON_A2 = {
    "asc_sub(c, a, b, 128)": A - B,
    "asc_sub_scalar(c, a, 2.0f, 128)": A - 2,
    "asc_add_relu(c, a, b, 128)": np.maximum(A + B, 0),
    "asc_duplicate_sync(c, 1.0f, 128); asc_fma(c, a, b, 128)": A * B + 1,
    "asc_duplicate_sync(c, 1.0f, 128); asc_axpy(c, a, 2.0f, 128)": A * 2 + 1,
    f"asc_duplicate_sync(c, 2.0f, 128); asc_mul_add(c, a, b, {STRIDED})": A * 2 + B,
    "asc_lt_sync(a, b, 1, 1, 1, 1, 8, 8, 8); asc_select(c, a, b, 64)": np.minimum(A, B)[:64],
    "asc_repeat_reduce_sum(c, a, 128)": A.reshape(2, 64).sum(1),
    "asc_repeat_reduce_max_only_value(c, a, 2, 1, 1, 8)": A.reshape(2, 64).max(1),
    "asc_datablock_reduce_min(c, a, 128)": A.reshape(16, 8).min(1),
    "asc_pair_reduce_sum(c, a, 128)": A.reshape(64, 2).sum(1),
    "asc_brcb(c, a, 1, 8, 2)": A[:16].repeat(8),
    "asc_float2float_rz(c, a, 128)": np.trunc(A),
    "asc_shiftright((__ubuf__ uint32_t*)c, (__ubuf__ uint32_t*)a, 1, 128)": (A.view(np.uint32) >> 1).view(np.float32),
}


def test_each_family_of_vector_calls_gives_what_numpy_does():
    cases = "".join(f"if (x[256] == {i}) {{ {text}; }}\n" for i, text in enumerate(ON_A2))
    body = f"asc_copy_gm2ub_sync(b, x + 128, 512); asc_duplicate_sync(c, 0.0f, 128); {cases} asc_sync()"
    kernel = build(SOURCE % {"result": "float", "body": body}).kernel
    for i, (text, expected) in enumerate(ON_A2.items()):
        y = np.zeros(128, np.float32)
        kernel[1](np.concatenate([A, B, [i]], dtype=np.float32), y, True)
        np.testing.assert_allclose(y[: expected.size], expected, rtol=1e-5, err_msg=text)
