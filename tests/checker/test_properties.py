"""Random shapes through correct kernels, the same with one synchronisation removed, and random programs."""

import random
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from helpers import build, kinds, launch

HERE = Path(__file__).parent
DTYPES = {"float": np.float32, "half": np.float16, "int32_t": np.int32, "int16_t": np.int16}
SYNC_KINDS = {"missing-sync", "deadlock", "queue-misuse", "flag-misuse"}


@pytest.fixture(scope="module")
def pipelines():
    cell = build((HERE / "pipelines.asc").read_text())
    return {
        (name, ctype): getattr(cell, name).instantiate(ctype)
        for name in ("with_queues", "with_flags")
        for ctype in DTYPES
    }


def add(pipelines, name, rng, omit, least_tiles=0):
    ctype = rng.choice(list(DTYPES))
    cores, tile, buffers = int(rng.integers(1, 65)), 16 * int(rng.integers(1, 40)), int(rng.integers(1, 4))
    total = least_tiles * cores * tile + int(rng.integers(1, rng.choice([40, 20_000])))
    x, y = (rng.uniform(-1000, 1000, total).astype(DTYPES[ctype]) for _ in range(2))
    z = np.zeros_like(x)
    return launch(pipelines[name, ctype][cores], x, y, z, total, tile, buffers, omit), z, x + y


@pytest.mark.parametrize("name", ["with_queues", "with_flags"])
def test_a_correct_kernel_gives_numpys_result_and_no_finding(pipelines, name):
    for seed in range(150):
        run, z, expected = add(pipelines, name, np.random.default_rng(seed), omit=0)
        assert kinds(run) == [], seed
        np.testing.assert_array_equal(z, expected, err_msg=f"seed {seed}")


@pytest.mark.parametrize(
    ("name", "omit"), [*(("with_queues", n) for n in range(1, 9)), *(("with_flags", n) for n in range(1, 13))]
)
def test_removing_any_one_synchronisation_gives_a_finding(pipelines, name, omit):
    for seed in range(8):
        # With more tiles than buffers, each buffer is reused and so every wait is needed.
        run, _, _ = add(pipelines, name, np.random.default_rng(seed), omit, least_tiles=4)
        assert kinds(run) and kinds(run)[0] in SYNC_KINDS, seed


@pytest.mark.parametrize("omit", range(9, 13))
def test_a_missing_wait_is_found_although_the_values_are_right(pipelines, omit):
    run, z, expected = add(pipelines, "with_flags", np.random.default_rng(0), omit, least_tiles=4)
    np.testing.assert_array_equal(z, expected)
    assert set(kinds(run)) == {"missing-sync"}


LOAD, COMPUTE, STORE, FLAG, BARRIER, MEET = range(6)


class Model:
    """Happens-before order the slow and obvious way: each pipe keeps the set of steps that it has waited for."""

    def __init__(self):
        self.issued, self.awaited = defaultdict(set), defaultdict(set)
        self.uses = []

    def conflicts(self, step):
        core, action = step[:2]
        known = self.awaited[core, action] | (self.issued[core, action] if action == COMPUTE else set())
        return {
            "missing-sync" if other_core == core else "core-race"
            for cells, writes in self.accesses(step)
            for number, other_core, other_cells, wrote in self.uses
            if (writes or wrote) and number not in known and cells & other_cells
        }

    def run(self, number, step):
        core, action, a, b, _ = step
        if action == FLAG:
            self.awaited[core, b] |= self.issued[core, a] | self.awaited[core, a]
        elif action == BARRIER:
            self.awaited[core, a] |= self.issued[core, a]
        elif action == MEET:
            self.uses.clear()
        else:
            self.issued[core, action].add(number)
            self.uses += [(number, core, *access) for access in self.accesses(step)]

    @staticmethod
    def accesses(step):
        core, action, a, b, length = step
        if action > STORE:
            return []
        own = ({(core, a + i) for i in range(length)}, action != STORE)
        return [own] if action == COMPUTE else [own, ({b + i for i in range(length)}, action == STORE)]


def random_step(rng, cores):
    action = rng.choices(range(6), weights=[5, 4, 5, 6, 2, 0.3])[0]
    if action in (FLAG, BARRIER):
        return (rng.randrange(cores), action, *rng.sample(range(3), 2), 0)
    # The global range straddles a page of the checker's history.
    return (rng.randrange(cores), action, rng.randrange(56, 72), rng.randrange(112, 140), rng.randint(1, 6))


def test_races_in_random_programs_are_exactly_those_of_a_naive_model():
    interpret = build((HERE / "interpreter.asc").read_text()).interpret
    seen = set()
    for seed in range(160):
        rng, model, steps, expected = random.Random(seed), Model(), [], set()
        cores, length = rng.randint(1, 3), rng.randint(2, 60)
        # A race-free program, which for odd seeds ends with one step that races.
        while not expected and (len(steps) < length or seed % 2):
            step = random_step(rng, cores)
            conflicts = model.conflicts(step)
            if not conflicts or (len(steps) >= length and len(conflicts) == 1):
                expected = conflicts
                model.run(len(steps), step)
                steps.append(step)
        run = launch(interpret[cores], np.array(steps, np.int32), len(steps), np.zeros(2048, np.float32))
        # All the data is 0, so a race between stores is only a warning.
        assert set(kinds(run)) - {"static-tensor", "unused-input"} == expected, seed
        seen |= expected
    assert seen == {"missing-sync", "core-race"}
