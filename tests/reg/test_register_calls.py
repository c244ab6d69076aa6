"""Each register call against NumPy. `a` and `b` are loaded from `x` and `y`, and `m` is a random mask."""

from functools import cache

import ml_dtypes
import numpy as np
import pytest
from register_helpers import BYTES, kernel_of, run

DTYPES = {
    "float": np.float32,
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "complex64": np.complex64,
    "fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn,
    "fp8_e5m2_t": ml_dtypes.float8_e5m2,
}
REALS, SIGNED, UNSIGNED = "half float", "int8_t int16_t int32_t int64_t", "uint8_t uint16_t uint32_t uint64_t"
NUMBERS = f"{REALS} bfloat16_t {SIGNED} {UNSIGNED}"
WIDE = f"{REALS} int16_t uint16_t int32_t uint32_t int64_t uint64_t"
SIZES = "uint8_t uint16_t uint32_t"
SHOW = "; StoreAlign(z, d, all)"
SHOW_BOTH = f"{SHOW}; StoreAlign(z + 256 / sizeof(T), e, all)"
SHOW_MASK = "; StoreAlign(IN(uint32_t, z), p)"

# Lanes that are masked off become 0.
LANEWISE = [
    (f"{NUMBERS} complex64", "Add(d, a, b, m)", "a + b"),
    (f"{NUMBERS} complex64", "Sub(d, a, b, m)", "a - b"),
    (f"{WIDE} bfloat16_t complex64", "Mul(d, a, b, m)", "a * b"),
    (f"{REALS} complex64", "Div(d, a, b, m)", "a / b"),
    ("int16_t uint16_t int32_t uint32_t int64_t", "Div(d, a, b, m)", "(a - np.fmod(a, b)) // b"),
    (NUMBERS, "Max(d, a, b, m)", "np.maximum(a, b)"),
    (NUMBERS, "Min(d, a, b, m)", "np.minimum(a, b)"),
    ("half float int8_t uint64_t", "Adds(d, a, 3, m)", "a + T(3)"),
    ("half float int16_t int64_t", "Muls(d, a, 3, m)", "a * T(3)"),
    ("half uint8_t", "Maxs(d, a, 1, m)", "np.maximum(a, T(1))"),
    ("float int32_t", "Mins(d, a, 1, m)", "np.minimum(a, T(1))"),
    (f"{REALS} {SIGNED}", "Abs(d, a, m)", "np.abs(a)"),
    (f"{REALS} {SIGNED}", "Neg(d, a, m)", "-a"),
    (f"{REALS} int32_t", "Relu(d, a, m)", "np.maximum(a, 0)"),
    (REALS, "LeakyRelu(d, a, 0.25f, m)", "np.where(a < 0, a / 4, a)"),
    (REALS, "Prelu(d, a, b, m)", "np.where(a < 0, a * b, a)"),
    (REALS, "Exp(d, a, m)", "np.exp(a)"),
    *(
        (REALS, f"Abs(a, a, m); {call}(d, a, m)", f"np.{call.lower()}(abs(a))")
        for call in ("Sqrt", "Log", "Log2", "Log10")
    ),
    (REALS, "Abs(a, a, m); Ln(d, a, m)", "np.log(abs(a))"),
    (f"{REALS} int32_t", "Move(d, b); MulAddDst(d, a, a, m)", "wide(a) * a + b"),
    (REALS, "Move(d, b); MulDstAdd(d, a, a, m)", "wide(b) * a + a"),
    (REALS, "Move(d, b); Axpy(d, a, 3, m)", "wide(a) * 3 + b"),
    (REALS, "AbsSub(d, a, b, m)", "abs(a - b)"),
    ("float", "ExpSub(d, a, b, m)", "np.exp(a - b)"),
    ("uint8_t int32_t uint64_t", "And(d, a, b, m)", "a & b"),
    ("uint8_t int16_t", "Or(d, a, b, m)", "a | b"),
    ("int8_t uint32_t", "Xor(d, a, b, m)", "a ^ b"),
    ("uint16_t int64_t", "Not(d, a, m)", "~a"),
    (UNSIGNED, "ShiftLefts(d, a, int16_t(3), m)", "a << 3"),
    (f"{SIGNED} {UNSIGNED}", "ShiftRights(d, a, int16_t(3), m)", "a >> 3"),
    ("int16_t uint32_t", "ShiftRights(d, a, int16_t(40), m)", "np.where(a < 0, -1, 0)"),
    ("int32_t", "Duplicate(e, 7); And(b, b, e, all); ShiftRight(d, a, b, m)", "a >> (b & 7)"),
    ("uint32_t", "Duplicate(e, 7); And(b, b, e, all); ShiftLeft(d, a, AS(int32_t, b), m)", "a << (b & 7)"),
    ("half float int8_t int64_t", "Duplicate(d, 5, m)", "5"),
    ("half uint64_t", "Duplicate(d, a, m)", "a[0]"),
    ("float", "Duplicate<T, HighLowPart::HIGHEST>(d, a, m)", "a[-1]"),
    *(
        (REALS, f"Truncate<T, RoundMode::CAST_{mode}>(d, a, m)", f"np.{mode.lower()}(a)")
        for mode in ("RINT", "FLOOR", "CEIL", "TRUNC")
    ),
    ("int32_t", "Mull(d, e, a, b, m)", "a * b"),
    ("int32_t uint32_t", "Mull(e, d, a, b, m)", "wide(a) * b >> 32"),
    ("uint32_t", "AddC(p, d, a, b, m, m)", "a + b + 1"),
    ("uint32_t", "Not(q, all, all); SubC(p, d, a, b, q, m)", "a - b - 1"),
]
WHOLE = [
    (f"{REALS} int8_t int64_t", "Select(d, a, b, m)", "np.where(m, a, b)"),
    (f"{REALS} int64_t", "Move(d, b); Move(d, a, m)", "np.where(m, a, b)"),
    (REALS, "Move(d, b); Add<T, MaskMergeMode::MERGING>(d, a, b, m)", "np.where(m, a + b, b)"),
    ("int8_t half float int64_t", "Arange(d, 3)", "3 + np.arange(n)"),
    ("int16_t", "Arange<T, IndexOrder::DECREASE_ORDER>(d, 3)", "3 + np.arange(n)[::-1]"),
    ("float int32_t int64_t", "Reduce(d, a, m)", "padded([a[m].sum()])"),
    ("int16_t", "Reduce(AS(int32_t, d), a, m)", "padded(np.int32([a[m].sum()]).view(T))"),
    (WIDE, "Reduce<ReduceType::MAX>(d, a, m)", "padded([a[m].max(), as_bits(np.flatnonzero(m)[a[m].argmax()])])"),
    (REALS, "ReduceMin(d, a, m)", "padded([a[m].min(), as_bits(np.flatnonzero(m)[a[m].argmin()])])"),
    ("float int32_t", "ReduceDataBlock(d, a, m)", "padded((a * m).reshape(8, -1).sum(1))"),
    (REALS, "ReduceDataBlock<ReduceType::MAX>(d, a, m)", "padded(np.where(m, a, -np.inf).reshape(8, -1).max(1))"),
    (REALS, "PairReduceElem(d, a, m)", "padded(np.where(m, a, 0).reshape(-1, 2).sum(1))"),
    (f"{SIZES} float", "Squeeze(d, a, m)", "padded(a[m])"),
    (SIZES, "Unsqueeze(d, m)", "np.cumsum(m) - m"),
    (SIZES, "Gather(d, a, b)", "a[wide(b) % n]"),
    ("uint16_t", "Pack(d, AS(uint32_t, a))", "padded(a[::2])"),
    ("uint8_t", "Pack<T, int16_t, HighLowPart::HIGHEST>(d, AS(int16_t, a))", "np.roll(padded(a[::2]), 128)"),
    ("int32_t", "UnPack(d, AS(int16_t, a))", "a.view('i2')[:64]"),
    ("uint16_t", "UnPack<T, uint8_t, HighLowPart::HIGHEST>(d, AS(uint8_t, a))", "a.view('u1')[128:]"),
    (
        "uint16_t",
        "Move(d, b); Histograms<uint8_t, T, HistogramsBinType::BIN1, HistogramsType::FREQUENCY>(d, AS(uint8_t, a), m)",
        "b + np.bincount(a.view('u1')[bits], minlength=256)[128:]",
    ),
    (
        "uint16_t",
        "Duplicate(d, 0); Histograms<uint8_t, T, HistogramsBinType::BIN0, "
        "HistogramsType::ACCUMULATE>(d, AS(uint8_t, a), m)",
        "np.bincount(a.view('u1')[bits], minlength=256).cumsum()[:128]",
    ),
    ("float", "ExpSub<T, half, RegLayout::ONE>(d, AS(half, a), AS(half, a), all)", "np.ones(n)"),
    ("float", "MulsCast(AS(half, d), a, 2.0f, all)", "spaced((2 * a).astype('f2'), 2, 0).view(T)"),
    ("complex64", "Abs(AS(float, d), a, all)", "np.r_[abs(a), np.zeros(32, 'f4')].view(T)"),
    *(
        (f"uint{size}_t", f"LoadAlign<T, LoadDist::DIST_{name}_B{size}>(d, x + {start})", model)
        for name, sizes, start, model in (
            ("BRC", (8, 16, 32), 3, "np.full(n, x[3])"),
            ("US", (8, 16), 0, "a.repeat(2)[:n]"),
            ("DS", (8, 16), 0, "x[: 2 * n : 2]"),
            ("UNPACK", (8, 16, 32), 0, "spaced(a[: n // 2], 2, 0)"),
            ("UNPACK4", (8,), 0, "spaced(a[:64], 4, 0)"),
            ("E2B", (16, 32), 8, "x[8:16].repeat(n // 8)"),
        )
        for size in sizes
    ),
    ("half", "LoadAlign<T, LoadDist::DIST_BLK>(d, x + 16)", "np.tile(x[16:32], 8)"),
    ("float", "LoadAlign<T, PostLiteral::POST_MODE_UPDATE>(e, x, 8); LoadAlign(d, x)", "x[8:72]"),
    ("float", "LoadAlign(d, x, CreateAddrReg<T>(2, 8, 1, 16))", "x[32:96]"),
    ("float", "LoadAlign<T, DataCopyMode::DATA_BLOCK_COPY>(d, x, 3, all)", "x.reshape(-1, 8)[:24:3]"),
    ("uint8_t float int64_t", "Load(d, x + 3)", "x[3:][:n]"),
    (
        "half",
        "UnalignRegForLoad u; x += 3; LoadUnAlignPre(u, x); LoadUnAlign(e, u, x, 128); LoadUnAlign(d, u, x, 128)",
        "x[131:259]",
    ),
    (
        "uint16_t uint32_t",
        "ShiftRights(b, b, int16_t(8 * sizeof(T) - 8), all); Gather(d, x, b, m)",
        "x[b >> 8 * a.itemsize - 8] * m",
    ),
    ("uint16_t", "ShiftRights(b, b, int16_t(8), all); Gather(d, xs, b, all)", "x.view('u1')[b >> 8]"),
    ("uint32_t", "Duplicate(e, 0x3E0); And(b, b, e, all); GatherB(d, x, b, all)", "x.reshape(-1, 8)[b[:8] >> 5 & 31]"),
    (
        "float",
        "AscendC::MicroAPI::DataCopy(d, x + 8); AscendC::MicroAPI::FusedAbsSub(d, d, b, all)",
        "abs(x[8:72] - b)",
    ),
]
PAIRS = [
    (f"{SIZES} int64_t", "Interleave(d, e, a, b)", "np.stack([a, b], 1)"),
    (f"{SIZES} int64_t", "DeInterleave(d, e, a, b)", "np.r_[a, b].reshape(-1, 2).T"),
    ("half", "LoadAlign<T, LoadDist::DIST_DINTLV_B16>(d, e, x)", "x[:256].reshape(-1, 2).T"),
]
MASKS = [
    *(
        (
            "half float int8_t uint32_t int64_t",
            f"Compare<T, CMPMODE::{mode}>(p, a, b, m)",
            f"of_lanes((a {sign} b) & m)",
        )
        for mode, sign in (("LT", "<"), ("GE", ">="))
    ),
    *(
        ("int8_t", f"Compares<T, CMPMODE::{mode}>(p, a, int8_t(x[0]), all)", f"a {sign} a[0]")
        for mode, sign in (("LT", "<"), ("LE", "<="), ("GT", ">"), ("GE", ">="), ("EQ", "=="), ("NE", "!="))
    ),
    ("uint32_t", "Add(p, d, a, b, m)", "of_lanes((wide(a) + b >= 2**32) & m)"),
    ("uint32_t", "Sub(p, d, a, b, m)", "of_lanes((a >= b) & m)"),
    (
        UNSIGNED,
        "uint32_t left = 256 / sizeof(T) + 5; UpdateMask<T>(left); p = UpdateMask<T>(left)",
        "of_lanes(np.arange(n) < 5)",
    ),
    *(
        ("half", f"p = CreateMask<T, MaskPattern::{name}>()", f"of_lanes(np.arange(n) {model})")
        for name, model in (
            ("VL3", "< 3"),
            ("VL64", "< 64"),
            ("M3", "% 3 == 0"),
            ("M4", "% 4 == 0"),
            ("H", "< 64"),
            ("Q", "< 32"),
            ("ALLF", "< 0"),
        )
    ),
    *(
        ("uint32_t", f"MaskReg f, g; LoadAlign(f, x); LoadAlign(g, y); {call}", model)
        for call, model in (
            ("And(p, f, g, m)", "bits_of(a) & bits_of(b) & bits"),
            ("Or(p, f, g, m)", "(bits_of(a) | bits_of(b)) & bits"),
            ("Xor(p, f, g, m)", "(bits_of(a) ^ bits_of(b)) & bits"),
            ("Not(p, f, m)", "~bits_of(a) & bits"),
            ("Select(p, f, g, m)", "np.where(bits, bits_of(a), bits_of(b))"),
            (
                "Interleave<half>(q, p, f, g)",
                "np.stack([bits_of(a).reshape(-1, 2), bits_of(b).reshape(-1, 2)], 1)[64:]",
            ),
            ("DeInterleave<float>(q, p, f, g)", "np.r_[bits_of(a), bits_of(b)].reshape(-1, 4)[1::2]"),
        )
    ),
    ("uint8_t", "Pack(p, m)", "np.r_[bits[::2], np.zeros(128, bool)]"),
    ("uint8_t", "UnPack<HighLowPart::HIGHEST>(p, m)", "spaced(bits[128:], 2, 0)"),
    ("uint32_t", "LoadAlign<T, MaskDist::DIST_US>(p, x)", "bits_of(a)[:128].repeat(2)"),
    ("uint32_t", "LoadAlign<T, MaskDist::DIST_DS>(p, x)", "np.r_[bits_of(a), bits_of(a[8:])][::2]"),
    ("uint32_t", "MaskGenWithRegTensor<T, 1>(p, a)", "bits_of(a)[64:128].repeat(4)"),
]
TWO = (
    "RegTensor<T, RegTraitNumTwo> f, g; uint32_t left = 50; m = UpdateMask<T, "
    "RegTraitNumTwo>(left); LoadAlign(f, x); LoadAlign(g, y);"
)
STORES = [
    (f"{SIZES} int64_t", "StoreAlign(z, a, m)", "np.where(m, a, z[:n])"),
    ("float", "StoreAlign<T, StoreDist::DIST_FIRST_ELEMENT_B32>(z + 1, a, m)", "[z[0], a[0]]"),
    ("uint16_t", "StoreAlign<T, StoreDist::DIST_PACK_B32>(z, a, m)", "np.where(bits[::4], a[::2], z[:64])"),
    ("uint8_t", "StoreAlign<T, StoreDist::DIST_PACK4_B32>(z, a, m)", "np.where(bits[::4], a[::4], z[:64])"),
    ("half", "StoreAlign<T, StoreDist::DIST_INTLV_B16>(z, a, b, m)", "np.stack([a, b], 1)"),
    (
        "float",
        "StoreAlign<T, DataCopyMode::DATA_BLOCK_COPY>(z, a, 2, all)",
        "np.c_[a.reshape(8, 8), z[:64].reshape(8, 8)]",
    ),
    ("float", "StoreAlign<T, PostLiteral::POST_MODE_UPDATE>(z, a, 64, all); StoreAlign(z, b, all)", "np.r_[a, b]"),
    ("uint8_t float", "Store(z + 3, a, 21)", "np.r_[z[:3], a[:21]]"),
    (
        "half",
        "UnalignRegForStore u; z += 1; StoreUnAlign(z, a, u, 5); StoreUnAlign(z, b, u, 70); StoreUnAlignPost(z, u, 0)",
        "np.r_[z[0], a[:5], b[:70]]",
    ),
    (
        "float",
        "UnalignRegForStore u; ClearSpr<AscendC::SpecialPurposeReg::AR>();"
        "for (int i = 0; i < 2; ++i) { Squeeze<T, GatherMaskMode::STORE_REG>(d, i ? b : a, m); StoreUnAlign(z, d, u); }"
        "StoreUnAlignPost(z, u)",
        "np.r_[a[m], b[m]]",
    ),
    (
        "float",
        "Arange<int32_t, IndexOrder::DECREASE_ORDER>(AS(int32_t, e), 0); Scatter(z, a, AS(uint32_t, e), m)",
        "np.where(m, a, z[:n])[::-1]",
    ),
    ("uint32_t", "StoreAlign<T, MaskDist::DIST_PACK>(z, m)", "np.packbits(bits[::2], bitorder='little').view(T)"),
    ("int64_t complex64", f"{TWO} Mul(f, f, g, m); StoreAlign(z, f, m)", "(x * y)[:50]"),
    (
        "int64_t",
        f"{TWO} StoreAlign(IN(uint32_t, z), AS(uint32_t, f.reg[1]), all)",
        "x.view('u4')[1:128:2].copy().view(T)",
    ),
]
C_API = [
    ("float", "asc_add(d, a, b, m)" + SHOW, "np.where(m, a + b, 0)"),
    ("half", "asc_mul_scalar(d, a, 2, all); asc_madd(d, a, b, all)" + SHOW, "2 * wide(a) * a + b"),
    ("int32_t", "asc_gt(p, a, b, all); asc_select(d, a, b, p)" + SHOW, "np.maximum(a, b)"),
    ("float", "asc_reduce_sum(d, a, all); asc_storealign_1st(z, d)", "[a.sum()]"),
    (
        "float",
        "uint32_t left = 9; asc_loadalign_brc(d, x, 5); asc_storealign(z, d, asc_update_mask_b32(left))",
        "[x[5]] * 9",
    ),
    ("float", "asc_float2half_rn_v2(AS(half, d), a, all)" + SHOW, "spaced(a.astype('f2'), 2, 1).view(T)"),
    ("int32_t", "asc_int322int64_v2(AS(int64_t, d), a, all)" + SHOW, "a[1::2].astype('i8').view(T)"),
    ("half", "asc_loadalign_deintlv(d, e, x); asc_storealign_intlv(z, e, d)", "x[:256].reshape(-1, 2)[:, ::-1]"),
    (
        "float",
        "for (uint16_t i = 0; i < 2; ++i) { for (uint16_t j = 0; j < 2; ++j) {"
        "asc_loadalign(d, x, asc_update_addr_reg_b32(64, 128)); asc_storealign_postupdate(z, d, 64, "
        "asc_create_mask_b32(PAT_ALL)); } }",
        "x.reshape(2, 2, 64).swapaxes(0, 1)",
    ),
    (
        "float",
        "vector_store_unalign u; asc_load(d, x + 1); asc_storeunalign_postupdate(z, u, d, 9); "
        "asc_storeunalign_post(z, u, 0)",
        "x[1:10]",
    ),
]


def cast(to, source, layout, mode, model, saturation="SAT"):
    trait = f"kTrait<RegLayout::{layout}, RoundMode::{mode}, SatMode::{saturation}>"
    scale = "Muls(a, a, 100, all); " * (source in ("half", "float") and "int" in to)
    return source, f"{scale}Cast<{to}, T, {trait}>(AS({to}, d), a, all)", f"({model}).view(T)"


ROUNDINGS = {"RINT": "np.rint", "FLOOR": "np.floor", "CEIL": "np.ceil", "TRUNC": "np.trunc"}
CASTS = [
    cast("float", "half", "ZERO", "UNKNOWN", "a[::2].astype('f4')"),
    cast("float", "bfloat16_t", "ONE", "UNKNOWN", "a[1::2].astype('f4')"),
    cast("half", "float", "ONE", "CAST_RINT", "spaced(a.astype('f2'), 2, 1)"),
    cast("bfloat16_t", "float", "ZERO", "CAST_RINT", "spaced(a.astype(ml.bfloat16), 2, 0)"),
    cast("bfloat16_t", "float", "ZERO", "CAST_TRUNC", "spaced(a.view('u2')[1::2], 2, 0)"),
    cast("half", "bfloat16_t", "UNKNOWN", "CAST_RINT", "a.astype('f4').astype('f2')"),
    *(
        cast("int32_t", "float", "UNKNOWN", f"CAST_{mode}", f"{f}(a * 100).astype('i4')")
        for mode, f in ROUNDINGS.items()
    ),
    cast("int8_t", "half", "ONE", "CAST_RINT", "spaced(np.rint(a * 100).clip(-128, 127).astype('i1'), 2, 1)"),
    cast("int8_t", "half", "ZERO", "CAST_FLOOR", "spaced(np.floor(a * 100).astype('i4').astype('i1'), 2, 0)", "NO_SAT"),
    cast("uint8_t", "int32_t", "TWO", "UNKNOWN", "spaced(a.clip(0, 255).astype('u1'), 4, 2)"),
    cast("int16_t", "int32_t", "ZERO", "UNKNOWN", "spaced(a.astype('i2'), 2, 0)", "NO_SAT"),
    cast("int32_t", "int8_t", "THREE", "UNKNOWN", "a[3::4].astype('i4')"),
    cast("float", "int32_t", "UNKNOWN", "CAST_RINT", "a.astype('f4')"),
    cast("int64_t", "int32_t", "UNKNOWN", "UNKNOWN", "a[:32].astype('i8')"),
    cast("float", "int64_t", "UNKNOWN", "CAST_RINT", "np.r_[a.astype('f4'), np.zeros(32, 'f4')]"),
    cast("fp8_e4m3fn_t", "float", "ONE", "CAST_RINT", "spaced(a.astype(ml.float8_e4m3fn), 4, 1)"),
    cast("fp8_e5m2_t", "float", "ZERO", "CAST_RINT", "spaced(a.astype(ml.float8_e5m2), 4, 0)"),
    cast("float", "fp8_e4m3fn_t", "TWO", "UNKNOWN", "a[2::4].astype('f4')"),
    cast("fp8_e8m0_t", "bfloat16_t", "ZERO", "CAST_TRUNC", "spaced((a.view('u2') >> 7).astype('u1'), 2, 0)"),
    cast("int4x2_t", "int16_t", "ONE", "UNKNOWN", "spaced(nibbles(a.clip(-8, 7)), 4, 1)"),
    cast(
        "fp4x2_e2m1_t",
        "bfloat16_t",
        "ZERO",
        "CAST_RINT",
        "spaced(nibbles(a.astype('f4').astype(ml.float4_e2m1fn).view('u1')), 4, 0)",
    ),
]

GROUPS = {
    "lanewise": [(names, text + SHOW, f"np.where(m, {model}, T(0))") for names, text, model in LANEWISE],
    "others": [
        *((names, text + SHOW, model) for names, text, model in WHOLE + CASTS),
        *((names, text + SHOW_BOTH, model) for names, text, model in PAIRS),
        *(
            (names, text + SHOW_MASK, f"np.packbits({model}, bitorder='little').view(T)")
            for names, text, model in MASKS
        ),
        *STORES,
    ],
    "c": C_API,
}
CASES = {
    group: [(name, text, model) for names, text, model in rows for name in names.split()]
    for group, rows in GROUPS.items()
}


@cache
def kernel(group):
    return kernel_of([case[:2] for case in CASES[group]], '#include "c_api/asc_simd.h"' * (group == "c"))


def random_values(dtype, rng):
    count = BYTES // dtype.itemsize
    if dtype.kind in "iu":
        return rng.integers(1, 256, BYTES, np.uint8).view(dtype)
    values = rng.uniform(0.1, 3, (2, count)) * rng.choice([-1, 1], (2, count))
    return (values[0] + 1j * values[1] if dtype.kind == "c" else values[0]).astype(dtype)


def spaced(values, places, place):
    result = np.zeros((values.size, places), values.dtype)
    result[:, place] = values
    return result.ravel()


def bits_of(values):
    return np.unpackbits(values.view(np.uint8)[:32], bitorder="little").astype(bool)


def names_for(x, y, mask):
    dtype, n = x.dtype, 256 // x.itemsize
    return {
        "np": np,
        "ml": ml_dtypes,
        "T": dtype.type,
        "n": n,
        "x": x,
        "y": y,
        "z": np.full(BYTES, 0x55, np.uint8).view(dtype),
        "a": x[:n],
        "b": y[:n],
        "bits": bits_of(mask),
        "m": bits_of(mask)[:: x.itemsize],
        "spaced": spaced,
        "bits_of": bits_of,
        "of_lanes": lambda lanes: spaced(lanes, x.itemsize, 0),
        "wide": lambda values: values.astype(f"{dtype.kind}8"),
        "padded": lambda values: np.r_[np.array(values).astype(dtype), np.zeros(n - len(values), dtype)],
        "as_bits": lambda index: np.array(index, f"u{x.itemsize}").view(dtype),
        "nibbles": lambda values: (values[::2] & 15 | (values[1::2] & 15) << 4).astype(np.uint8),
    }


@pytest.mark.parametrize(
    ("group", "which"),
    [
        pytest.param(group, at, id=f"{case[0]}-{case[1][:70]}")
        for group in CASES
        for at, case in enumerate(CASES[group])
    ],
)
def test_a_call_gives_what_numpy_does(group, which):
    name, text, model = CASES[group][which]
    dtype, rng = np.dtype(DTYPES.get(name) or name.removesuffix("_t")), np.random.default_rng(which)
    x, y, mask = random_values(dtype, rng), random_values(dtype, rng), rng.integers(0, 256, 32, np.uint8)
    with np.errstate(all="ignore"):
        expected = np.asarray(eval(model, names_for(x, y, mask))).astype(dtype).ravel()
    result, z = run(kernel(group), which, x, y, mask)
    assert [each.text() for each in result.findings if each.kind != "unused-input"] == []
    got = z[: expected.nbytes].view(dtype)
    rounds = any(
        word in text.lower()
        for word in ("exp", "log", "ln(", "reduce(", "_sum", "block(", "muladd", "dstadd", "axpy", "madd")
    )
    if dtype.kind == "c" or (rounds and dtype.kind == "f" and "MAX" not in text):
        tolerance = 2e-3 if dtype.itemsize == 2 else 2e-6
        np.testing.assert_allclose(got, expected, rtol=tolerance, atol=2 * tolerance)
    else:
        np.testing.assert_array_equal(got.view(f"u{dtype.itemsize}"), expected.view(f"u{dtype.itemsize}"))
    assert (z[expected.nbytes :] == 0x55).all()


def test_subnormal_numbers_are_dropped_unless_the_mode_keeps_them():
    algo = "AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE"
    mode = f"static constexpr DivSpecificMode kKeeps = {{MaskMergeMode::ZEROING, false, {algo}}};"
    both = kernel_of([("float", f"Div(d, a, b, all); {mode} Div<T, &kKeeps>(e, a, b, all){SHOW_BOTH}")])
    _, z = run(both, 0, np.float32([2e-38]), np.float32([4]))
    assert z.view(np.float32)[[0, 64]].tolist() == [0, np.float32(2e-38) / 4]
