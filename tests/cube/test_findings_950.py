"""Mistakes with the cube of Ascend 950 are named at their line, also where two cores share a memory."""

import re
from functools import cache

import ml_dtypes
import numpy as np
import pytest
from cube.models_950 import SOC
from cube_models import HERE, nz
from helpers import build, kinds, launch

from hub_kernel_ext.catalogue import is_tolerated

SOURCE = (HERE / "mistakes_950.asc").read_text()
MISTAKES = [
    (name, code, number)
    for number, line in enumerate(SOURCE.splitlines(), 2)
    for name, code in re.findall(r"(\w+): ([a-z-]+\.[a-z0-9-]+)", line.partition("// <-")[2])
]
PASSED_ON = 1
NUMBERS = {name: number for number, (name, _, _) in enumerate(MISTAKES, 2)}
FIRST_REMOVED_LINE = SOURCE[: SOURCE.index("void removed")].count("\n")
A = np.random.default_rng(0).integers(-4, 5, (16, 64)).astype(np.float32)


@cache
def kernels():
    return build(SOURCE.replace("MISTAKES", ", ".join(NUMBERS)), SOC)


def run_with(number, line=0):
    y = np.zeros((16, 16), np.float32)
    kernel = kernels().removed if line > FIRST_REMOVED_LINE else kernels().mixed
    return launch(kernel[1], nz(A, 32).astype(ml_dtypes.float8_e4m3fn).ravel().view(np.uint8), y, number), y


@pytest.mark.parametrize(("name", "code", "line"), MISTAKES, ids=list(NUMBERS))
def test_the_mistake_is_named_first_and_at_its_line(name, code, line):
    run, _ = run_with(NUMBERS[name], line)
    told = [each for each in run.findings if each.is_error or is_tolerated(each.code)] or run.findings
    assert (told[0].code, told[0].line) == (code, line)


@pytest.mark.parametrize("number", [0, PASSED_ON])
def test_a_pipe_that_waits_for_another_core_orders_itself_and_those_that_wait_for_it(number):
    run, y = run_with(number)
    assert kinds(run.expect(y, 2 * A @ A.T)) == []


def test_a_race_names_both_cores_and_the_flag_that_is_missing():
    finding = run_with(NUMBERS["other_pipe"])[0].findings[0]
    assert re.search(r"Add reads `half_of_c` in the UB of .*Fixpipe", finding.message)
    assert "on PIPE_FIX" in finding.fix
    assert "on PIPE_V" in finding.fix


def test_wild_parameters_give_findings_and_never_a_crash():
    rng, data, seen = np.random.default_rng(0), np.zeros(1 << 14, np.uint8), set()
    for trial in range(64):
        words = rng.choice([1, 2, 16, 32], 8).astype(np.uint32)
        words[rng.integers(0, 8, 2)] = rng.choice([0, 3, 255, 4095, 65535, 2**31, 2**32 - 1], 2)
        seen |= set(kinds(launch(kernels().wild[1], data, words, trial % 8)))
    assert {"bad-parameter", "local-out-of-bounds"} <= seen
    assert not {"crash", "timeout"} & seen
