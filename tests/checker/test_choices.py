"""--allow and --auto-sync, and modes that outlive a kernel."""

import numpy as np
import pytest
from checker.test_cases import CASES
from helpers import build, cell, kinds, launch, marked_line, run_program

from hub_kernel_ext import HubError

BENCH = f'-I "{CASES}"'
RACE = """#include "bench.h"
__global__ __vector__ void kernel(GM_ADDR y) {
  Bench b;
  Adds(b.fresh, b.ones, 2.0f, 8);
  DataCopy(global(y), b.fresh, 8);
}"""
LEFT_COUNTING = """#include "host.h"
__global__ __vector__ void first(GM_ADDR) {
  SetMaskCount();  // <-
}
__global__ __vector__ void second(GM_ADDR) {
  if (RESETS) InitSocState();
  Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 128), 1.0f, 64, 2, 1, 8);
}
int main() {
  Device d;
  first<<<1, nullptr, d.stream>>>(d.memory);
  second<<<1, nullptr, d.stream>>>(d.memory);
}"""


def test_an_allowed_kind_is_a_warning_and_the_result_arrives():
    y = np.zeros(8, np.float32)
    run = build(RACE, f"{BENCH} --allow missing-sync").kernel[1](y)
    assert [(each.kind, each.severity) for each in run.findings] == [("missing-sync", "warning")]
    assert y.tolist() == [3] * 8


def test_allowing_one_kind_leaves_the_others():
    assert launch(build(RACE, f"{BENCH} --allow core-race").kernel[1], np.zeros(8, np.float32)).failed


def test_what_stops_the_kernel_cannot_be_allowed():
    source = '#include "bench.h"\n__global__ __vector__ void kernel() { WaitFlag<HardEvent::V_S>(0); }'
    run = launch(build(source, f"{BENCH} --allow deadlock").kernel[1])
    assert (kinds(run), run.failed) == (["deadlock"], True)


@pytest.mark.parametrize(("line", "says"), [("--allow missing-synk", "missing-sync"), ("--auto-sync no", "off")])
def test_a_misspelt_choice_is_told_the_right_ones(line, says):
    with pytest.raises(HubError, match=says):
        cell(RACE, f"{BENCH} {line}")


def left_counting(resets=0):
    return run_program(LEFT_COUNTING, f"{BENCH} -DRESETS={resets}")


def test_a_mode_left_on_is_an_error_once_a_later_kernel_counts_on_it():
    errors = [(each.code, each.line) for each in left_counting().findings if each.is_error]
    assert errors == [("flag-misuse.counter-inherited", marked_line(LEFT_COUNTING))]
    assert not left_counting(resets=1).failed
