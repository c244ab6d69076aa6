"""An exercise of version 1 cannot say what may be written, and may compute its reference after the launch."""

import pytest
from exercise_helpers import PRELUDE, grade, replaced, write_exercise

from hub_kernel_ext import HubError

REFERENCE = """
def check(answer, rng, budget):
    x = rng.normal(size=budget).astype(np.float32)
    y, room = np.zeros_like(x), np.zeros_like(x)
    answer.twice[1](x, y, room, budget).expect(y, 2 * x)
"""
KEYS = 'uses = ["DataCopy"]\navoids = ["Mul"]\n[[cases]]\nbudget = [8, 64]'
COMPUTE, STORE = "Add(tile, tile, tile, n);", "DataCopy(yGm, tile, n);"
SOLUTION = f"""{PRELUDE}
__global__ __vector__ void twice(__gm__ float* x, __gm__ float* y, __gm__ float* room, uint32_t n) {{
  InitSocState();
  GlobalTensor<float> xGm, yGm, roomGm;
  xGm.SetGlobalBuffer(x), yGm.SetGlobalBuffer(y), roomGm.SetGlobalBuffer(room);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 64), two(TPosition::VECCALC, 256, 64);
  DataCopy(tile, xGm, n);
  PipeBarrier<PIPE_ALL>();
  {COMPUTE}
  PipeBarrier<PIPE_ALL>();
  {STORE}
  PipeBarrier<PIPE_ALL>();
}}
"""
SCALAR = f"""{PRELUDE}
__global__ __vector__ void twice(__gm__ float* x, __gm__ float* y, __gm__ float* room, uint32_t n) {{
  GlobalTensor<float> xGm;
  if (false) DataCopy(LocalTensor<float>(), xGm, n);
  for (uint32_t i = 0; i < n; ++i) y[i] = 2 * x[i];
}}
"""


@pytest.fixture
def folder(workspace, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(workspace / "ours"))
    return workspace / "ours/old/twice"


@pytest.mark.parametrize("solution", [SOLUTION, None], ids=["with its solution", "without"])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (SOLUTION, ""),
        (replaced(SOLUTION, (STORE, STORE + "DataCopy(roomGm, tile, n);")), ""),
        (
            replaced(SOLUTION, (COMPUTE, "Duplicate(tile, 0.0f, n);"), (STORE, STORE + "DataCopy(xGm, tile, n);")),
            "changed-input",
        ),
        (
            replaced(SOLUTION, (COMPUTE, "Duplicate(tile, 0.0f, n);"), (STORE, "DataCopy(xGm, tile, n);")),
            "changed-input",
        ),
        (SCALAR, "requirement"),
        (
            replaced(
                SOLUTION, (COMPUTE, "Duplicate(two, 2.0f, n);\n#define J(a, b) a##b\nJ(M, ul)(tile, tile, two, n);")
            ),
            "requirement",
        ),
    ],
    ids=["right", "spare room", "zeroes both", "zeroes the input", "a call that never runs", "a pasted name"],
)
def test_it_is_judged_by_the_run(folder, solution, answer, reason):
    write_exercise(folder, version=1, keys=KEYS, reference=REFERENCE, solution=solution)
    verdict = grade("old/twice", answer)
    assert verdict.reason == reason, verdict


def test_an_array_that_its_solution_overwrites_may_be_overwritten(folder):
    reference = replaced(REFERENCE, ("    answer.", "    expected = 2 * x\n    answer."), ("y, 2 * x", "y, expected"))
    solution = replaced(SOLUTION, (STORE, STORE + "DataCopy(xGm, tile, n);"))
    write_exercise(folder, version=1, keys=KEYS, reference=reference, solution=solution)
    assert grade("old/twice", solution).passed
    (folder / "solution.asc").write_text(SOLUTION)
    assert grade("old/twice", solution).reason == "changed-input"


def test_a_newer_key_needs_the_newer_version(folder):
    write_exercise(folder, version=1, keys=f'demands = ["vector"]\n{KEYS}', reference=REFERENCE, solution=SOLUTION)
    with pytest.raises(HubError, match="demands needs version = 2"):
        grade("old/twice", SOLUTION)
