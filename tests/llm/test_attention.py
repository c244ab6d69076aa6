"""Lesson 25's kernels against NumPy in float64."""

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load

WORKSPACE_OF_A_BLOCK = 896 * 1024


@pytest.fixture(scope="module")
def flash():
    return load(ROOT / "kernels/llm/flash_attention.asc").flash_attention


@pytest.fixture(scope="module")
def paged():
    return load(ROOT / "kernels/llm/paged_attention.asc").paged_attention


def attention(q, k, v, scale):
    """The queries are those of the last tokens."""
    k, v = (np.float64(each).repeat(q.shape[1] // each.shape[1], axis=1).transpose(1, 0, 2) for each in (k, v))
    scores = scale * np.float64(q).transpose(1, 0, 2) @ k.transpose(0, 2, 1)
    scores[:, ~np.tri(len(q), k.shape[1], k.shape[1] - len(q), dtype=bool)] = -np.inf
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    return (weights @ v / weights.sum(axis=2, keepdims=True)).transpose(1, 0, 2)


def prompt(tokens, heads, kv_heads, dim):
    rng = np.random.default_rng(tokens)
    return [rng.normal(size=(tokens, each, dim)).astype(bfloat16) for each in (heads, kv_heads, kv_heads)]


def check_flash(flash, blocks, q, k, v, scale):
    out, all_nan = fresh(q.copy()), np.full(blocks * WORKSPACE_OF_A_BLOCK, 255, np.uint8)
    run = flash[blocks](q, k, v, out, all_nan, len(q), q.shape[1], *k.shape[1:], scale)
    assert run.expect(out, attention(q, k, v, scale)).findings == []


@pytest.mark.parametrize("dim", [64, 128])
@pytest.mark.parametrize("tokens", [1, 2, 15, 17, 63, 64, 65, 127, 128, 129, 193, 385, 512, 513])
def test_flash_attention_around_each_edge(flash, tokens, dim):
    check_flash(flash, 1, *prompt(tokens, 2, 1, dim), dim**-0.5)


@pytest.mark.parametrize(
    ("blocks", "sizes"), [(24, (50, 8, 2, 64)), (5, (300, 6, 2, 128)), (20, (130, 16, 16, 64)), (2, (1100, 1, 1, 64))]
)
def test_flash_attention_on_few_blocks_and_many(flash, blocks, sizes):
    check_flash(flash, blocks, *prompt(*sizes), 0.1)


@pytest.mark.parametrize("scale", [1.0, -1.0, 0.0])
def test_flash_attention_when_the_maximum_keeps_moving_far_from_zero(flash, scale):
    q, k, v = prompt(700, 1, 1, 64)
    q[..., 0], k[:, 0, 0] = 16, np.linspace(20, 60, 700)
    check_flash(flash, 3, q, k, v / bfloat16(2), scale)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [((4, 2, 1, 96), "dim must"), ((4, 3, 2, 64), "multiple"), ((1, 512, 1, 128), "65536"), ((-1, 1, 1, 64), "tokens")],
)
def test_flash_attention_refuses(flash, sizes, message):
    q, k, v = prompt(abs(sizes[0]), *sizes[1:])
    with pytest.raises(KernelError, match=message):
        flash[1](q, k, v, q.copy(), np.zeros(WORKSPACE_OF_A_BLOCK, np.uint8), *sizes, 1.0)


def decoding(lengths, heads, kv_heads, dim, page):
    """The kernel's arguments, with shuffled pages and NaN in every unused slot, and the expected result."""
    rng = np.random.default_rng(sum(lengths))
    max_pages = -(-max(lengths) // page)
    table = rng.permutation(len(lengths) * max_pages).reshape(-1, max_pages).astype(np.int32)
    caches = np.full((2, table.size, page, kv_heads, dim), np.nan, bfloat16)
    q, expected = rng.normal(0, 3, (len(lengths), heads, dim)).astype(bfloat16), []
    for query, pages, length in zip(q, table, lengths, strict=True):
        own, token = rng.normal(size=(2, length, kv_heads, dim)).astype(bfloat16), np.arange(length)
        caches[:, pages[token // page], token % page] = own
        pages[-(-length // page) :] = -1
        expected.append(attention(query[None], *own, 0.11)[0])
    arrays = {"q": q, "k_cache": caches[0], "v_cache": caches[1], "table": table, "lengths": np.int32(lengths)}
    sizes = {"batch": len(q), "heads": heads, "kv_heads": kv_heads, "dim": dim, "page": page, "max_pages": max_pages}
    return arrays | sizes | {"out": fresh(q.copy()), "scale": 0.11}, np.array(expected)


@pytest.mark.parametrize("page", [1, 16, 24, 128])
@pytest.mark.parametrize(
    ("blocks", "heads", "kv_heads", "dim"), [(3, 8, 2, 64), (2, 11, 1, 128), (48, 3, 3, 128), (100, 14, 2, 64)]
)
def test_paged_attention(paged, blocks, heads, kv_heads, dim, page):
    arguments, expected = decoding([1, 15, 16, 17, 63, 64, 65, 129, 200], heads, kv_heads, dim, page)
    assert paged[blocks](**arguments).expect(arguments["out"], expected).findings == []


def test_paged_attention_for_one_sequence_on_many_cores(paged):
    arguments, expected = decoding([100], 8, 2, 64, 16)
    assert paged[48](**arguments).expect(arguments["out"], expected).findings == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dim": 32}, "dim must"),
        ({"heads": 3}, "multiple"),
        ({"heads": 4097, "kv_heads": 4097}, "4096"),
        ({"page": 0}, "page must"),
        ({"lengths": np.int32([0])}, "a length"),
        ({"lengths": np.int32([33])}, "a length"),
        ({"table": np.int32([[0, -1]])}, "the table"),
    ],
)
def test_paged_attention_refuses(paged, change, message):
    with pytest.raises(KernelError, match=message):
        paged[1](**decoding([20], 4, 2, 64, 16)[0] | change)
