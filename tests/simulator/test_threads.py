"""Results, findings, their order, estimates and traces are the same on any number of the host's threads."""

import os
from pathlib import Path
from unittest import mock

import msgspec
import numpy as np
import pytest
from helpers import ROOT, build, kinds, launch, run_program

SHARE, BLOCKS = 1024, 8
SPLIT = ("apart", "in_place", "one_source", "backwards", "some_idle", "scalars", "pointers", "long_loop")
SOUND = ("prints", "sums_atomically", "meets", "reads_the_clock")
FAULTY = {
    "last_overwrites_first": "core-race",
    "last_reads_first": "core-race",
    "first_reads_last": "core-race",
    "shares_a_line": "core-race",
    "two_mistakes": "local-out-of-bounds",
    "last_overruns": "gm-out-of-bounds",
    "one_divides_by_zero": "crash",
    "one_traps": "crash",
    "one_never_ends": "timeout",
}


def inputs():
    return np.random.default_rng(1).random((2, BLOCKS, SHARE), np.float32)


def product_inputs():
    a, b = (np.random.default_rng(2).integers(-2, 3, shape).astype(np.float16) for shape in ((256, 64), (64, 512)))
    return a, b, np.arange(512, dtype=np.float32), np.zeros((256, 512), np.float32), np.zeros(16 << 20, np.uint8)


@pytest.fixture(scope="module")
def outcomes():
    """By kernel and number of threads, the run and the arrays after it."""
    kernels = build(Path(__file__).with_name("threads.asc").read_text(), "--timeout 1")
    fused = build((ROOT / "kernels/matmul_leaky_relu.asc").read_text()).matmul_leaky_relu
    found = {}
    for threads in (1, 2, 3, 8):
        with mock.patch.dict(os.environ, ASCENDC_HUB_THREADS=str(threads)):
            for name in (*SPLIT, *SOUND, *FAULTY):
                x, y = (each.copy() for each in inputs())
                found[name, threads] = launch(getattr(kernels, name)[BLOCKS], x, y), x, y
            arrays = product_inputs()
            found["product", threads] = launch(fused[4], *arrays, 256, 512, 64), arrays[3]
    return found


def story(run, *arrays):
    launches = [(each.estimated_us, each.activity, each.trace) for each in run.launches]
    findings = [(each.text(), each.count, each.cores) for each in run.findings]
    return msgspec.to_builtins(launches), findings, run.stdout, [each.tobytes() for each in arrays]


@pytest.mark.parametrize("threads", [2, 3, 8])
@pytest.mark.parametrize("name", [*SPLIT, *SOUND, *FAULTY, "product"])
def test_nothing_depends_on_the_number_of_threads(outcomes, name, threads):
    assert story(*outcomes[name, threads]) == story(*outcomes[name, 1])


@pytest.mark.parametrize("name", [*SPLIT, "product"])
def test_blocks_that_keep_apart_do_run_on_several_threads(outcomes, name):
    assert [outcomes[name, threads][0].launches[0].threads for threads in (1, 2, 3)] == [1, 2, 3]


@pytest.mark.parametrize("name", FAULTY)
def test_threads_hide_no_mistake(outcomes, name):
    assert FAULTY[name] in kinds(outcomes[name, 8][0])


def test_the_results_are_numpys(outcomes):
    x, y = inputs()
    expected = {
        "apart": 2 * x,
        "in_place": 2 * y,
        "one_source": 2 * x[[0] * BLOCKS],
        "backwards": 2 * x[::-1],
        "some_idle": np.where(np.arange(BLOCKS)[:, None] % 3 == 1, 2 * x, y),
        "scalars": x + 1,
        "pointers": x + y,
        "long_loop": x + 5,
        "prints": 2 * y,
        "meets": 4 * x[::-1],
        "reads_the_clock": 2 * y,
    }
    for name, values in expected.items():
        np.testing.assert_array_equal(outcomes[name, 3][2], values, name)
    a, b, bias = product_inputs()[:3]
    sums = a.astype(np.float32) @ b + bias
    np.testing.assert_array_equal(outcomes["product", 3][1], np.where(sums > 0, sums, sums / 8))


PROGRAM = """
#include "acl/acl.h"
int main() {
  static float host[8 * SHARE];
  for (float& each : host) each = 1;
  float* y;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc((void**)&y, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(y, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
  in_place<<<8, nullptr, nullptr>>>(y, y);
  prints<<<8, nullptr, nullptr>>>(y, y);
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, sizeof host, y, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  float sum = 0;
  for (float each : host) sum += each;
  std::printf("%.0f", sum);
  aclrtFree(y);
  aclrtResetDevice(0);
  aclFinalize();
}
"""


def test_a_program_gets_its_memory_back_when_threads_give_up(monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_THREADS", "3")
    run = run_program(Path(__file__).with_name("threads.asc").read_text() + PROGRAM)
    assert run.stdout.split() == [*"01234567", str(4 * BLOCKS * SHARE)]
    assert [each.threads for each in run.launches] == [3, 1]
