"""Mistakes that a vector kernel makes as it runs."""

from functools import cache, partial

import numpy as np
from checker import test_kernel_rules as kernel_rules
from checker import test_plain_cpp as plain_cpp
from checker.test_cases import CASES
from helpers import build

HEAD = """#include "bench.h"
#include "kernel_operator_list_tensor_intf.h"
struct OwnPool { EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4); };
__global__ __vector__ void mistake(GM_ADDR x, int which) {
  Bench b;
  const auto bits = b.ones.ReinterpretCast<uint8_t>();
  const auto words = b.fresh.ReinterpretCast<int32_t>();
  const MrgSortSrcList<float> lists(b.ones, b.ones[16], b.ones[32], b.ones[48]);
  const uint16_t lengths[] = {8, 8, 8, 8};
  TBufPool<TPosition::VECCALC, 1> pool;
  TBuf<TPosition::VECCALC> one, two;
"""
# x holds 256 ones.
BODIES = {
    "bad-parameter.in-place": "Brcb(b.ones, b.ones, 1, {1, 8});",
    "bad-parameter.int4-pairs": """
        Cast(b.fresh.ReinterpretCast<int4b_t>(), b.ones.ReinterpretCast<half>(), RoundMode::CAST_NONE, 3);""",
    "bad-parameter.merge-lists": "MrgSort(b.fresh, lists, MrgSort4Info(lengths, false, 5, 1));",
    "bad-parameter.merge-repeats": "MrgSort(b.fresh, lists, MrgSort4Info(lengths, false, 3, 2));",
    "bad-parameter.not-a-list": "ListTensorDesc(x).GetSize();",
    "bad-parameter.not-a-multiple": """
        Transpose(b.fresh, b.ones, bits, {1, 2, 3, 3, TransposeType::TRANSPOSE_NCHW2NHWC});""",
    "bad-parameter.pool-memory": """
        TBuf<TPosition::A1> in_l1;
        b.pipe.InitBufPool(pool, 64);
        pool.InitBuffer(in_l1, 32);""",
    "bad-parameter.select-mode": "Select(b.fresh, bits, b.ones, b.ones, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);",
    "bad-parameter.slices": """
        const SliceInfo two_pieces[] = {{0, 15, 0, 1}}, three_pieces[] = {{0, 23, 0, 1}};
        DataCopy(b.fresh, global(x), two_pieces, three_pieces);""",
    "bad-parameter.sync-workspace": "IBSet(global<int32_t>(x), words, 0, 0);",
    "local-overflow.pool": "b.pipe.InitBufPool(pool, 64); pool.InitBuffer(one, 96);",
    "local-overflow.vector-scratch": """
        b.pipe.InitBuffer(one, 186 * 1024);
        Select(b.fresh, bits, b.ones, b.ones, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);""",
    "misaligned.gather-offset": """
        Duplicate(words, 2, 8);
        Gather(b.fresh[8], b.ones, words.ReinterpretCast<uint32_t>(), 0, 8);""",
    "not-simulated.pool-order": """
        TQue<TPosition::VECIN, 1> queue;
        OwnPool own;
        b.pipe.InitBufPool(own, 128);
        for (const int index : {0, 2})
          queue.InitBufHandle(&own, index, own.GetBufHandle(index), own.GetCurAddr() + 32 * index, 32);""",
    "print-misuse.escape": r'AscendC::printf("a\tb\n");',
    "print-misuse.modifier": 'AscendC::printf("%.2f", 1.5f);',
    "print-misuse.spare-values": 'AscendC::printf("%d", 1, 2);',
    "queue-misuse.pool-buffers": "b.pipe.InitBufPool(pool, 64); pool.InitBuffer(one, 32); pool.InitBuffer(two, 32);",
    "uninitialized.register": "GetCmpMask(b.fresh);",
    "unsupported.integer-compare": """
        const auto ones = b.ones.ReinterpretCast<int32_t>();
        Compare(b.fresh.ReinterpretCast<uint8_t>(), ones, ones, CMPMODE::LT, 64);""",
    "unsupported.transpose-type": """
        Transpose(b.fresh, b.ones, bits, {1, 1, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});""",
    "bad-parameter.library-fill-late": "auto out = global(x); Fill(out, 8, 0.0f);",
    "not-simulated.library-ragged": """
        ConfusionTransposeTiling tiling;
        tiling.param0 = tiling.param1 = 1, tiling.param2 = tiling.param3 = 8;
        Transpose(b.fresh, b.ones, TransposeType::TRANSPOSE_NZ2ND_0213, tiling);""",
}


@cache
def kernel():
    branches = "".join(f"  if (which == {which}) {{ {body} }}\n" for which, body in enumerate(BODIES.values()))
    return build(f"{HEAD}{branches}}}", f'-I "{CASES}"').mistake


def branch(which):
    return kernel()[1](np.ones(256, np.float32), which)


def plain(source):
    return plain_cpp.outcome(source)[0]


TRIGGERS = {
    **{code: partial(branch, which) for which, code in enumerate(BODIES)},
    **{code: partial(plain, plain_cpp.source_of(body)) for code, body in plain_cpp.MISTAKES.values()},
    **{
        code: partial(kernel_rules.run_of, name) for name, (*_, codes) in kernel_rules.KERNELS.items() for code in codes
    },
    "crash.missing-return": partial(plain, plain_cpp.MISSING_RETURN),
}
