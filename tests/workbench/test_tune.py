from functools import cache
from itertools import product

import numpy as np
import pytest
from helpers import build, shell
from IPython.utils.capture import capture_output
from view_helpers import page, run_twice

from hub_kernel_ext import tune


def launch(cores=8, tile=1024, buffers=2):
    return run_twice(1 << 17, cores, tile, buffers=buffers, rounds=8)


@cache
def estimate(*setting):
    return launch(*setting).estimated_us


def test_a_small_grid_is_ranked_and_failures_are_listed():
    tuning = tune(launch, tile=[64, 512, 2048, 65536], buffers=[1, 2])
    ranked = sorted(product([64, 512, 2048], [1, 2]), key=lambda each: estimate(8, *each))
    assert [tuple(each.setting.values()) for each in tuning.results[:6]] == ranked
    assert tuning.best == dict(zip(("tile", "buffers"), ranked[0], strict=True))
    assert tuning.run.estimated_us == tuning.results[0].time_us == estimate(8, *ranked[0])
    assert [(each.setting["tile"], each.failure.split()[0]) for each in tuning.failed] == [
        (65536, "local-overflow")
    ] * 2
    for words in (repr(tuning), page(tuning).text):
        assert "estimated" in words and "2 settings failed" in words and "times its floor" in words


def test_a_large_space_is_searched_within_its_tries():
    cores, tiles = range(1, 49), [128, 256, 512, 1024, 2048, 4096]
    tuning = tune(launch, cores=cores, tile=tiles, buffers=[1, 2], tries=80)
    assert len(tuning.results) == 80 and "80 of 576 settings" in repr(tuning)
    assert tuning.results[0].time_us < 1.03 * min(estimate(*each, 2) for each in product(cores, tiles))


def test_a_quick_setting_with_wrong_values_does_not_win():
    tuning = tune(lambda rounds: run_twice(rounds=rounds, share=256 if rounds == 1 else 512), rounds=[1, 50])
    assert tuning.best == {"rounds": 50} and tuning.failed[0].failure == "Wrong result"


def test_when_all_fail_there_is_no_best():
    tuning = tune(lambda label: 1 // 0, label={"<b>one</b>": 1, "two": 2})
    assert (tuning.best, tuning.run) == (None, None)
    assert "Every setting failed" in repr(tuning) and "label=<b>one</b>" in page(tuning).text


def test_an_interrupt_stops_the_cell_and_shows_what_was_found():
    def until_large(tile):
        if tile > 512:
            raise KeyboardInterrupt
        return launch(tile=tile)

    shell().user_ns.update(tune=tune, until_large=until_large)
    with capture_output() as captured:
        error = shell().run_cell("tune(until_large, tile=[64, 512, 1024])").error_in_exec
    assert isinstance(error, KeyboardInterrupt) and error.tuning.best == {"tile": 512}
    assert [each.data["text/plain"][:25] for each in captured.outputs] == ["Quickest so far: tile=512"]


def test_on_a_device_the_times_are_measured(npu):
    source = "__global__ __vector__ void fill(__gm__ int* x, int n) { for (int i = 0; i < n; ++i) x[i] = 1; }"
    kernel = build(source, "--backend npu").fill
    tuning = tune(lambda n: kernel[1](np.zeros(n, np.int32), n), n=[8, 4096])
    assert all(each.is_measured for each in tuning.results) and tuning.results[0].time_us == tuning.run.measured_us
    assert "measured" in repr(tuning) and "No value was compared" in repr(tuning)


def test_a_kernel_is_not_a_function():
    with pytest.raises(ValueError, match="launches k and returns"):
        tune(build("__global__ __vector__ void k() {}").k, n=[1])
