"""Each fault's smallest case follows from its definition, by a search of all cases."""

from functools import cache

import numpy as np
import pytest
from helpers import build, kinds, shell
from IPython.utils.capture import capture_output
from view_helpers import kernels, page, run_twice

from hub_kernel_ext import CheckFailure, HubError, Mismatch, check, expecting, step

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void rounded(__gm__ float* x, __gm__ float* y, uint32_t n, uint32_t tile) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, tile * sizeof(float));
  GlobalTensor<float> gx, gy;
  gx.SetGlobalBuffer(x);
  gy.SetGlobalBuffer(y);
  for (uint32_t at = GetBlockIdx() * tile; at < n; at += GetBlockNum() * tile) {
    const uint32_t count = min(tile, n - at);
    DataCopy(buffer.Get<float>(), gx[at], count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gy[at], buffer.Get<float>(), count);
    PipeBarrier<PIPE_ALL>();
  }
}"""


@cache
def good_run():
    return run_twice(8 * 1000 * 3, 8, 1000)


def failure(function, **choices):
    with pytest.raises(CheckFailure) as raised:
        check(function, **choices)
    return raised.value


def failing_when(is_faulty):
    def launch(**case):
        assert not is_faulty(**case)
        return good_run()

    return launch


def test_a_right_kernel_passes_at_the_boundaries():
    result = check(run_twice, length=range(1, 20_000), cores=[1, 8], tries=150)
    assert repr(result) == "Correct in 150 cases (of 39,998)" and page(result).find(look="good")
    assert {1, 7, 8, 9, 63, 64, 65, 127, 128, 129, 1023, 1024, 1025, 19_999} <= {
        case["length"] for case in result.cases
    }


def test_an_unaligned_copy_is_shrunk_and_its_run_shows_it():
    kernel = build(SOURCE).rounded

    def launch(n):
        x, y = np.arange(n, dtype=np.float32), np.full(n, np.nan, np.float32)
        return kernel[4](x, y, n, 256).expect(y, x)

    error = failure(launch, n=range(1000, 100_000))
    assert isinstance(error, HubError) and error.case == {"n": 1001} and "copy-truncated" in kinds(error.run)
    assert str(error).startswith("Fails for n=1001") and "copy-truncated" in str(error)
    assert "copy-truncated" in step(error.run, finding=True)._bundle["text/plain"]


def test_wrong_values_in_a_late_tile():
    error = failure(lambda n: run_twice(n, bad_core=3, bad_tile=5), n=range(1, 100_000))
    assert error.case == {"n": 8 * 5 * 128 + 1} and isinstance(error.__cause__, Mismatch)


@pytest.mark.parametrize(
    "is_faulty",
    [
        lambda n: n % 2048 == 0,
        lambda n: n > 255 * 64,
        lambda n: n > 70_000 and n % 8 == 3,
        lambda n: n % 1000 == 1 and n > 1,  # one past the kernel's own tile
        lambda n: n % 8000 == 0,  # all its cores' tiles are full
        lambda n: n > 4096 and n % 64 == 0,
        lambda n: -(-n // 8) % 1000 == 1 and n > 8,
        lambda n: n == 65_536,
        lambda n: n == 99_999,
        lambda n: 30_000 < n < 34_000,
    ],
)
def test_the_smallest_case_is_found(is_faulty):
    choices = range(1, 100_000)
    assert failure(failing_when(is_faulty), n=choices).case == {"n": next(filter(is_faulty, choices))}


@pytest.mark.parametrize(
    "is_faulty",
    [
        lambda n, tile, dtype: n > tile and n % tile == 0,
        lambda n, tile, dtype: dtype == "half" and n % 16 == 8 and n > 500,
        lambda n, tile, dtype: n * tile > 1_000_000,
    ],
)
def test_the_first_parameter_counts_most(is_faulty):
    sizes, tiles, dtypes = range(1, 50_000), [96, 320, 1200], ["float", "half"]
    cases = ({"n": n, "tile": tile, "dtype": dtype} for n in sizes for tile in tiles for dtype in dtypes)
    error = failure(failing_when(is_faulty), n=sizes, tile=tiles[::-1], dtype=dtypes)
    assert error.case == next(case for case in cases if is_faulty(**case))


def test_only_the_given_choices_are_tried():
    result = check(lambda n, m, flag: good_run(), n=range(10**15, 5, -7), m=np.array([9, 3]), flag=True, tries=120)
    assert all(case["n"] in range(10**15, 5, -7) for case in result.cases)
    assert {(case["m"], case["flag"]) for case in result.cases} == {(3, False), (3, True), (9, False), (9, True)}


def test_a_few_cases_are_all_tried_and_some_skipped():
    result = check(lambda n: None if n % 2 else good_run(), n=range(10))
    assert repr(result) == "Correct in 5 cases (all that there are, 5 skipped)"


def test_a_pass_without_a_comparison_is_not_called_correct():
    plan = dict.fromkeys(["length", "share", "stride", "tile"], 8) | {
        "buffers": 1,
        "rounds": 1,
        "bad_core": -1,
        "bad_tile": -1,
    }
    result = check(lambda n: kernels().twice[1](np.ones(n, np.float32), np.ones(n, np.float32), plan), n=[8, 16])
    assert repr(result).startswith("No failure in 2 cases") and "No value was compared" in repr(result)

    def proves_nothing(n):
        y = np.full(n, 2, np.float32)
        return kernels().twice[1](np.ones(n, np.float32), y, plan).expect(y, np.full(n, 2))

    assert failure(proves_nothing, n=range(8, 5000)).case == {"n": 9}


def test_an_exception_in_the_function_is_named_with_its_line():
    def launch(n):
        return run_twice(64 // (n - 3) ** 2)

    error = failure(launch, n=range(1, 9))
    assert (error.case, error.run) == ({"n": 3}, None) and isinstance(error.__cause__, ZeroDivisionError)
    assert "ZeroDivisionError" in str(error) and "64 // (n - 3)" in str(error)


def test_a_case_that_fails_only_once_says_so():
    answers = iter([False])
    assert "passed when it was tried again" in str(failure(failing_when(lambda n: not next(answers, True)), n=[1]))


def test_a_notebook_shows_the_case_and_its_run():
    shell()
    with capture_output() as captured, expecting("mismatch"):
        check(lambda n: run_twice(n, bad_core=0, bad_tile=0), n=range(5, 9))
    assert "✗ Fails for n=5" in page(captured.outputs[0].data).text and page(captured.outputs[0].data).panel("Result")


@pytest.mark.parametrize(("fails_from", "words"), [(10**9, "none failed"), (500, "smallest failing case so far")])
def test_an_interrupt_says_how_far_it_came(fails_from, words):
    calls = iter(range(250))

    def launch(n):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        assert n < fails_from
        return good_run()

    with pytest.raises(KeyboardInterrupt, match=words):
        check(launch, n=range(1, 1000))


def test_it_leaves_no_folder_behind(workspace):
    check(lambda n: good_run(), n=range(1, 1000))
    assert [each.name for each in workspace.iterdir()] == [".ascendc-hub"]


@pytest.mark.parametrize(
    ("function", "choices", "message"),
    [
        (run_twice, {}, "Name a parameter"),
        (lambda n: None, {"m": [1]}, "do not match the function's parameters"),
        (run_twice, {"length": 8}, "needs choices"),
        (run_twice, {"length": range(0)}, "from 1 to"),
        (run_twice, {"length": range(10**30)}, "from 1 to"),
        (run_twice, {"length": [8], "tries": 0}, "`tries` is the most"),
        (lambda n: n, {"n": [1]}, "must return the Run of a launch, not int"),
        (lambda n: None, {"n": [1]}, "launched nothing"),
        ("run_twice", {"n": [1]}, "must be a function"),
    ],
)
def test_what_cannot_be_checked_is_refused(function, choices, message):
    with pytest.raises(HubError, match=message):
        check(function, **choices)
