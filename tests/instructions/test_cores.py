"""Signals between cores, and buffer pools."""

from pathlib import Path

import numpy as np
import pytest
from helpers import build, kinds, launch

WAYS = {"SyncAll": 1, "software SyncAll": 2, "CrossCoreSetFlag": 3, "IBSet": 4, "GroupBarrier": 5}


@pytest.fixture(scope="module")
def kernels():
    return build(Path(__file__).with_name("cores.asc").read_text())


def slots(count):
    return np.arange(8 * count, dtype=np.int32).reshape(count, 8)


def workspace():
    return np.zeros(4096, np.int32)


@pytest.mark.parametrize("cores", [1, 2, 7, 48])
@pytest.mark.parametrize("way", WAYS)
def test_a_core_sees_its_neighbour(kernels, way, cores):
    data = slots(2 * cores)
    own = 3 * data[:cores] + 1
    assert kinds(launch(kernels.exchange[cores], data, workspace(), WAYS[way])) == []
    assert np.array_equal(data, np.concatenate([own, 3 * np.roll(own, -1, axis=0)]))


@pytest.mark.parametrize(("how", "cores", "found"), [(0, 4, "core-race"), (6, 4, "deadlock"), (4, 49, "deadlock")])
def test_faulty_exchanges(kernels, how, cores, found):
    assert set(kinds(launch(kernels.exchange[cores], slots(2 * cores), workspace(), how))) == {found}


def test_the_signal_workspace_must_be_clear(kernels):
    assert set(kinds(launch(kernels.exchange[2], slots(4), workspace() + 1, 4))) == {"bad-parameter"}


def test_cores_take_turns(kernels):
    data = expected = slots(3)
    for core in range(6):
        expected = 3 * expected + core
    assert kinds(launch(kernels.in_turn[6], data, workspace() + 9, 1)) == []
    assert np.array_equal(data, expected)


def test_polling_past_the_cache(kernels):
    words = np.zeros(16, np.int32)
    assert kinds(launch(kernels.past_the_cache[2], words)) == []
    assert words[2] == 42


def test_polling_several_addresses_lets_the_other_cores_run(kernels):
    flags = np.zeros(4, np.int32)
    assert kinds(launch(kernels.roll_call[4], flags)) == []
    assert flags.all()


def test_atomic_adds_do_not_race(kernels):
    data = slots(9)
    expected = data.sum(axis=0)
    assert kinds(launch(kernels.total[8], data)) == []
    assert np.array_equal(data[0], expected)


@pytest.mark.parametrize("copies", [1, 2])
def test_pools_share_memory(kernels, copies):
    x = np.arange(256, dtype=np.float32)
    assert kinds(launch(kernels.stages[1], x, 40 << 10, copies, 1)) == []
    assert np.array_equal(x, np.arange(256) + 80)


@pytest.mark.parametrize(
    ("size", "copies", "shares", "found"),
    [
        (41 << 10, 2, 1, "local-overflow"),
        (256, 1, 0, "local-overflow"),
        (256, 3, 1, "queue-misuse"),
        (256, 1, 2, "queue-misuse"),
    ],
)
def test_misused_pools(kernels, size, copies, shares, found):
    assert kinds(launch(kernels.stages[1], np.zeros(256, np.float32), size, copies, shares)) == [found]
