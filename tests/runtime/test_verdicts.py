"""A verdict claims only what the run showed."""

import re

import numpy as np
import pytest
from helpers import build, kinds
from hypothesis import given, settings
from hypothesis import strategies as st

from hub_kernel_ext import HubError, KernelError, Mismatch, fresh

SOURCE = """#include "kernel_operator.h"
using Ints = __gm__ int32_t*;
__global__ __vector__ void twice(Ints x, Ints y, int first, int count, int step) {
  for (int i = 0; i < count; ++i) y[first + i * step] = 2 * x[first + i * step];
}
__global__ __vector__ void wipe(Ints x, Ints y) { for (int i = 0; i < 16; ++i) x[i] = y[i] = 0; }
__global__ __vector__ void staged(Ints y, Ints workspace) { workspace[0] = 3; y[0] = workspace[0]; }
__global__ __vector__ void both(Ints m, Ints b, int count, int at) {
  for (int i = 0; i < count; ++i) m[i] = 1;
  b[at] = 2;
}
__global__ __vector__ void through_const(const __gm__ int32_t* x) { ((Ints)x)[0] = 9; }
struct Record { int32_t a; float b; };
__global__ __vector__ void records(__gm__ Record* r, __gm__ float* y) { y[0] = r[1].a + r[1].b; }
"""


@pytest.fixture(scope="module")
def k():
    return build(SOURCE)


def stale():
    """An input, and an output that already holds the right values."""
    x = np.arange(16, dtype=np.int32)
    return x, 2 * x


def verdict(run):
    words = repr(run).partition(" (")[0]
    assert ("✓" in run._repr_mimebundle_()["text/html"]) == (words == "Correct")
    return words


def test_values_left_by_an_earlier_run_prove_nothing(k):
    x, y = stale()
    run = k.twice[1](x, y, 0, 6, 1).expect(y, 2 * x)
    assert (verdict(run), kinds(run), run.failed) == ("Not proven, with 1 warning", ["unwritten-output"], False)
    assert "10 of the 16 elements of `y`: 6 to 15" in run.findings[0].message
    assert re.search(r"<details open>\s*<summary>Tiling", run._repr_mimebundle_()["text/html"])
    assert kinds(run.expect(y, 2 * x)) == ["unwritten-output"]
    assert verdict(run.expect(y, 2 * x, partial=True)) == "Correct"


SEEN_AS = {
    "a slice": lambda y: y[2:],
    "a matrix": lambda y: y.reshape(4, 4).T,
    "every third": lambda y: y[::-3],
    "bytes": lambda y: y.view(np.uint8),
    "a copy": np.copy,
    "floats": lambda y: y.astype(np.float64),
    "a list": lambda y: y.tolist(),
}


@pytest.mark.parametrize("name", SEEN_AS)
def test_however_the_output_is_looked_at(k, name):
    x, y = stale()
    for count, expected in ((16, []), (15, ["unwritten-output"]), (0, ["unwritten-output"])):
        assert kinds(k.twice[1](x, y, 0, count, 1).expect(SEEN_AS[name](y), SEEN_AS[name](2 * x))) == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.slices(24), st.slices(24), st.integers(0, 24), st.integers(1, 3))
def test_the_unwritten_elements_are_counted_for_any_two_views(k, passed, checked, count, step):
    memory, written = np.zeros(24, np.int32), np.zeros(24, bool)
    y = memory[passed]
    count = min(count, -(-y.size // step))
    written[passed][: count * step : step] = True
    run = k.twice[1](np.zeros(24, np.int32), y, 0, count, step).expect(memory[checked], 0)
    if np.shares_memory(y, memory[checked]):
        counts = [int(re.search(r"never wrote (\d+)", each.message)[1]) for each in run.findings]
        assert sum(counts) == (~written[checked]).sum()


def test_the_tiling_shows_an_output_that_no_core_touched(k):
    x, y = stale()
    html = k.twice[1](x, y, 0, 0, 1).expect(y, 2 * x)._repr_mimebundle_()["text/html"]
    assert "elements 0 to 15: written by no core" in html


def test_a_torch_tensor_is_followed_like_an_array(k):
    torch = pytest.importorskip("torch")
    x, y = map(torch.from_numpy, stale())
    run = k.twice[1](x, y, 0, 8, 1)
    assert verdict(run.expect(y[:8], 2 * x[:8])) == "Correct"
    assert kinds(run.expect(y.numpy()[4:], 2 * x[4:])) == ["unwritten-output"]


def test_a_later_launch_does_not_vouch_for_an_earlier_one(k):
    x, y = stale()
    earlier = k.twice[1](x + 1, y, 0, 16, 1)
    k.twice[1](x, y, 0, 16, 1)
    assert "later launch" in earlier.expect(y, 2 * x).findings[0].message


def test_a_changed_input_is_named_also_when_its_values_stay_the_same(k):
    x, y = stale()
    for _ in range(2):
        run = k.wipe[1](x, y).expect(y, 2 * x)
        assert verdict(run) == "Not fully checked"
        assert "not checked: `x`" in repr(run)
    assert verdict(run.expect(x, 0)) == "Correct"


def test_a_workspace_and_an_unchecked_remainder_are_named_and_leave_the_tick(k):
    x, y = stale()
    run = k.staged[1](y[:1], x).expect(y[:1], 3)
    assert (verdict(run), "`workspace`" in repr(run)) == ("Correct", True)
    run = k.twice[1](x, y, 0, 16, 1).expect(y[:10], 2 * x[:10])
    assert (verdict(run), "6 more elements of `y`" in repr(run)) == ("Correct", True)


def test_without_a_check_there_is_no_tick(k):
    x, y = stale()
    assert verdict(k.twice[1](x, y, 0, 16, 1)) == "Ran"
    assert verdict(k.twice[1](x, y, 0, 0, 1).expect(y[:0], [])) == "Ran"


@pytest.mark.parametrize("parts", [(np.s_[:8], np.s_[8:]), (None, None), (None, np.s_[:8])])
def test_a_failed_check_stays_failed(k, parts):
    x, y = stale()
    first, second = (y if part is None else y[part] for part in parts)
    run = k.twice[1](x, y, 0, 16, 1)
    with pytest.raises(Mismatch, match=r"\[0\] is 0, expected -1"):
        run.expect(first, -1)
    assert (verdict(run.expect(second, second.copy())), run.failed) == ("Wrong result", True)


def test_fresh_makes_a_gap_a_wrong_result(k):
    x, y = stale()
    with pytest.raises(Mismatch, match="written by no core"):
        k.twice[1](x, fresh(y), 0, 6, 1).expect(y, 2 * x)
    assert np.isnan(fresh(np.zeros((2, 3), np.float16).T)).all()


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_long_integers_are_compared_exactly(k, dtype):
    x, y = stale()
    big = np.array([2**60], dtype)
    k.twice[1](x, y, 0, 16, 1).expect(big + 1, big, atol=1)
    for expected, atol in ((big, 1), (big, 99), (2.0**60, 0)):
        with pytest.raises(Mismatch):
            k.twice[1](x, y, 0, 16, 1).expect(big + 100, expected, atol=atol)


@pytest.mark.parametrize(("more", "words"), [([[[1], [1, 2]]], "ragged"), ([0, "tight"], "`rtol` must be a number")])
def test_a_bad_check_is_explained(k, more, words):
    x, y = stale()
    with pytest.raises(HubError, match=words):
        k.twice[1](x, y, 0, 16, 1).expect(y, *more)


def test_two_views_of_one_array_both_get_their_stores(k):
    m = np.zeros((4, 4), np.int32)
    k.both[1](m, m[:, 0], 4, 1)
    assert m.tolist() == [[1, 1, 1, 1], [2, 0, 0, 0], [0] * 4, [0] * 4]


def test_the_same_element_written_through_two_views_is_refused(k):
    m = np.zeros((4, 4), np.int32)
    with pytest.raises(HubError, match="views of one array"):
        k.both[1](m, m[:, 0], 16, 1)
    assert not m.any()


def test_a_store_through_a_const_pointer_is_not_dropped(k):
    x = np.zeros(1, np.int32)
    k.through_const[1](x)
    assert x[0] == 9
    x.flags.writeable = False
    with pytest.raises(KernelError, match="read-only"):
        k.through_const[1](x)


def test_a_pointer_to_a_struct_takes_only_its_own_layout(k):
    y, right = np.zeros(1, np.float32), np.array([(0, 0), (3, 0.5)], "i4, f4")
    for records in (right, right.view(np.uint8)):
        k.records[1](records, fresh(y)).expect(y, 3.5)
    for dtype in ("f8", "i4", "f4, i4", "i4, f4, i4", "i2, f4"):
        with pytest.raises(HubError, match="points to a struct of 8 bytes"):
            k.records[1](np.zeros(4, dtype), y)


def test_a_replay_keeps_overlapping_slices_overlapping():
    source = """#include "kernel_operator.h"
__global__ __vector__ void carry(__gm__ int32_t* x, __gm__ int32_t* y) {
  for (int i = 0; i < 3; ++i) AscendC::printf("%d ", y[i] = x[i] + 1);
}"""
    memory = np.zeros(4, np.int32)
    run = build(source).carry[1](memory[:3], memory[1:])
    assert run.stdout == run.replay().stdout == "1 2 3 "


def test_the_launches_print_briefly(k):
    assert len(repr(k.twice[1](*stale(), 0, 16, 1).launches)) < 200


def test_a_trace_is_not_saved_over_a_notebook(k, tmp_path):
    (notebook := tmp_path / "mine.ipynb").write_text('{"cells": []}')
    with pytest.raises(HubError, match="would overwrite"):
        k.twice[1](*stale(), 0, 16, 1).save_trace(notebook)
    assert notebook.read_text() == '{"cells": []}'
