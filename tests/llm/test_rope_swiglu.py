"""The finished kernels of lesson 22, against NumPy in float64."""

from functools import cache

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load

LAYOUTS = ["halves", "pairs"]
# Tokens, heads, dim and blocks: every dim, and heads around a full tile and around 255 repeats.
SHAPES = [(5, 3, dim, 2) for dim in range(16, 257, 16)]
SHAPES += [(3, heads, 128, 4) for heads in (31, 32, 33, 65)] + [(2, heads, 16, 3) for heads in (255, 256, 511)]
SHAPES += [(1, 1, 16, 1), (1, 2, 64, 48), (64, 8, 64, 60), (3, 86, 48, 2), (2, 17, 256, 1)]


@cache
def rotary(layout):
    return getattr(load(ROOT / f"kernels/llm/rotary_{layout}.asc"), f"rotary_{layout}")


@cache
def swiglu():
    return load(ROOT / "kernels/llm/swiglu.asc").gated_silu


def problem(layout, tokens, heads, dim):
    """The inputs and the exact result. A turn is a product of complex numbers."""
    rng = np.random.default_rng([tokens, heads, dim])
    x = rng.normal(size=(tokens, heads, dim)).astype(bfloat16)
    turns = np.exp(1j * rng.uniform(0, 7, (100, dim // 2))).astype(np.complex64)
    positions = rng.integers(100, size=tokens, dtype=np.int32)
    positions[0], positions[-1] = 0, 99
    a, b = (slice(dim // 2), slice(dim // 2, dim)) if layout == "halves" else (slice(0, dim, 2), slice(1, dim, 2))
    exact = x.astype(np.float64)
    turned = (exact[..., a] + 1j * exact[..., b]) * turns[positions, None]
    exact[..., a], exact[..., b] = turned.real, turned.imag
    return (x, np.hstack([turns.real, turns.imag]), positions), exact


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("tokens", "heads", "dim", "blocks"), SHAPES)
def test_rotary_rounds_once(layout, tokens, heads, dim, blocks):
    inputs, exact = problem(layout, tokens, heads, dim)
    y = fresh(inputs[0].copy())
    assert rotary(layout)[blocks](*inputs, y, tokens, heads, dim).expect(y, exact, rtol=4e-3, atol=1e-5).findings == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rotary_works_in_place(layout):
    (x, table, positions), exact = problem(layout, 5, 40, 128)
    run = rotary(layout)[3](x, table, positions, x, 5, 40, 128)
    assert run.expect(x, exact, rtol=4e-3, atol=1e-5).findings == []


def test_heads_of_128_in_halves_meet_no_bank_conflict():
    inputs, _ = problem("halves", 4, 32, 128)
    lines = rotary("halves")[1](*inputs, inputs[0].copy(), 4, 32, 128).analysis().lines
    assert {line.conflict_us for line in lines if line.pipe == "V"} == {0}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dim", [0, 24, 272])
def test_a_dim_past_the_limits_is_refused(layout, dim):
    inputs, _ = problem(layout, 1, 1, 272)
    with pytest.raises(KernelError, match="a multiple of 16 up to 256"):
        rotary(layout)[1](*inputs, inputs[0].copy(), 1, 1, dim)


def test_a_negative_position_is_refused():
    (x, table, positions), _ = problem("halves", 3, 1, 16)
    positions[1] = -1
    with pytest.raises(KernelError, match="token 1 has the position -1"):
        rotary("halves")[1](x, table, positions, x.copy(), 3, 1, 16)


@pytest.mark.parametrize(
    ("tokens", "width", "blocks"),
    [(5, width, 3) for width in (1, 15, 16, 17, 63, 64, 65, 1407, 4095, 4096, 4097, 8193, 14336)]
    + [(1, 1, 1), (1, 100_001, 48), (2, 1408, 48), (64, 1408, 60)],
)
def test_swiglu_rounds_once_and_does_not_overflow(tokens, width, blocks):
    gate_up = np.random.default_rng([tokens, width]).normal(0, 3, (tokens, 2 * width)).astype(bfloat16)
    gate_up[-1, width // 3], gate_up[0, width // 2] = -200, 200
    gate, up = np.split(gate_up.astype(np.float64), 2, axis=1)
    y = np.full((tokens, width), np.nan, bfloat16)
    run = swiglu()[blocks](gate_up, y, tokens, width)
    assert run.expect(y, gate / (1 + np.exp(-gate)) * up, rtol=4e-3, atol=1e-30).findings == []
