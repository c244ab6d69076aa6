"""`verify --thorough`."""

import pytest
from exercise_helpers import PRELUDE, replaced, write_exercise
from helpers import command

REFERENCE = """
def check(answer, rng, length, place):
    x, y = np.zeros(length, np.int32), np.full(1, -9, np.int32)
    x[place] = 5
    expected = x.max(keepdims=True)
    answer.top[1](x, y, length).expect(y, expected)
"""
SOLUTION = f"""{PRELUDE}
__global__ __vector__ void top(__gm__ int32_t* x, __gm__ int32_t* y, int32_t length) {{
  int32_t best = x[0];
  for (int32_t i = 1; i < length; ++i) best = max(best, x[i]);
  y[0] = best;
}}
"""
FORBIDDEN = 'forbidden_warnings = ["gm-padding-overrun"]'
WRONG = '[wrong.least]\nfails = "mismatch"\nwhy = "The minimum."'
LOOP = "for (int32_t i = 1; i < length; ++i) best = max(best, x[i]);"
SKIPS_LAST, FROM_ZERO = replaced(LOOP, ("<", "«< → + 1 <»")), replaced(LOOP, ("1", "«1 → 0»"))


@pytest.fixture
def verify(workspace, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(workspace / "ours"))

    def run(places, listed=()):
        keys = f"{FORBIDDEN}\n[[cases]]\nlength = 4\nplace = {places}\n{WRONG}"
        folder = write_exercise(
            workspace / "ours/extra/top", version=2, keys=keys, reference=REFERENCE, solution=SOLUTION
        )
        (folder / "wrong").mkdir()
        (folder / "wrong/least.asc").write_text(replaced(SOLUTION, ("max(", "min(")))
        (folder / "equivalent.toml").write_text(f'[[equivalent]]\nwhy = "The same."\nmutants = {list(listed)}')
        return command("verify", "extra", "--thorough")

    return run


def test_weak_cases_leave_survivors(verify):
    result = verify([1])
    survivors = [line.partition("passes: ")[2] for line in result.stdout.splitlines() if "passes: " in line]
    assert result.returncode == 1
    assert {SKIPS_LAST, FROM_ZERO, "int32_t best = x[«0 → 1»];"} <= set(survivors)
    assert f"0 equivalent, {len(survivors)} survived" in result.stdout


def test_strong_cases_leave_only_what_is_equivalent(verify):
    result = verify([0, 1, 3], [FROM_ZERO])
    assert (result.returncode, "1 equivalent, 0 survived" in result.stdout) == (0, True), result.stdout


def test_the_list_of_equivalents_cannot_go_stale(verify):
    result = verify([0, 1, 3], [FROM_ZERO, SKIPS_LAST, "y[«1 → 0»] = best;"])
    assert f"lists a mutant that fails with mismatch: {SKIPS_LAST}" in result.stdout
    assert "lists a mutant that no longer exists: y[«1 → 0»] = best;" in result.stdout


def test_the_first_lesson_has_no_survivors():
    result = command("verify", "start_here", "--thorough")
    assert (result.returncode, "0 survived." in result.stdout) == (0, True), result.stdout
