"""Mistakes in vector functions, by their case. The last of a mistake's lines is at fault, unless one is marked."""

from functools import cache

from register_helpers import kernel_of, run

SHOW = "StoreAlign(z, d, all)"
BLANK = "IN(T, blank)"
MISTAKES = {
    "uninitialized.lanes": ("float", f"LoadAlign(d, {BLANK}); // <-\n Exp(d, d, all);\n {SHOW}"),
    "uninitialized.unset-register": ("float", f"Add(d, a, e, all); // <-\n {SHOW}"),
    "uninitialized.unprimed": ("float", f"UnalignRegForLoad u; LoadUnAlign(d, u, x + 1); // <-\n {SHOW}"),
    "uninitialized.unflushed": ("float", "UnalignRegForStore u;\n StoreUnAlign(z, a, u, 11)"),
    "local-out-of-bounds.lanes": ("float", f"for (int i = 0; i < 5; ++i) LoadAlign(d, x + 64 * i); // <-\n {SHOW}"),
    "local-out-of-bounds.register": ("float", "StoreAlign(z + 200, a, all)"),
    "local-out-of-bounds.register-free-space": ("float", f"StoreAlign({BLANK} + 200, a, all)"),
    "local-out-of-bounds.register-pointer": ("float", "LoadAlign(d, x + 100000000)"),
    "misaligned.register": ("float", "LoadAlign(d, x + 1)"),
    "misaligned.block-offset": ("uint32_t", "Duplicate(e, 4);\n GatherB(d, x, e, all)"),
    "missing-sync.register-load": ("float", "StoreAlign(z, a, all);\n LoadAlign(d, z)"),
    "missing-sync.lanes": ("float", f"StoreAlign(z + 96, a, all);\n LoadAlign(d, z + 64); // <-\n {SHOW}"),
    "missing-sync.other-barrier": (
        "float",
        "StoreAlign(z, a, all); LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();\n LoadAlign(d, z)",
    ),
    "missing-sync.register-store": ("float", "LoadAlign(d, z);\n StoreAlign(z, a, all)"),
    "bad-parameter.zero-divisor": ("int32_t", f"Duplicate(b, 0);\n Div(d, a, b, all); // <-\n {SHOW}"),
    "bad-parameter.negative-shift": ("int32_t", f"ShiftLefts(d, a, int16_t(-1), all); // <-\n {SHOW}"),
    "bad-parameter.same-index": ("uint32_t", "Duplicate(e, 0); Arange(AS(int32_t, a), 0);\n Scatter(z, a, e, all)"),
    "bad-parameter.same-register": ("float", "Interleave(d, d, a, b)"),
    "bad-parameter.no-squeeze": ("float", "UnalignRegForStore u; StoreUnAlign(z, a, u)"),
    "bad-parameter.unstored-squeeze": (
        "float",
        "for (int i = 0; i < 2; ++i) Squeeze<T, GatherMaskMode::STORE_REG>(d, a, m)",
    ),
    "overflow.register": ("half", "Duplicate(a, 300);\n Mul(d, a, a, all)"),
    "overflow.ignored-saturation": (
        "float",
        "Duplicate(a, 1e6f);\n Cast<half, T, kTrait<RegLayout::ZERO, RoundMode::CAST_RINT>>(AS(half, d), a, all)",
    ),
    "print-misuse.vector-function": (
        "float",
        '// <-\n for (int i = 0; i < 200; ++i) AscendC::printf("%d ", 1234567 + i)',
    ),
    "not-simulated.loop-offset": ("float", "asc_update_addr_reg_b32(64)"),
}
C_API = '#include "c_api/asc_simd.h"'


@cache
def _kernel():
    return kernel_of(list(MISTAKES.values()), C_API)


def make(code):
    return run(_kernel(), list(MISTAKES).index(code), traits=False)[0]
