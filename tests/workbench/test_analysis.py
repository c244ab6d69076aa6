"""Expected figures come from the chip's documented rates, as docs/cost-model.md gives them for a 910B1."""

import json

import numpy as np
import pytest
from helpers import build, cell, launch
from view_helpers import page, run_twice, twice
from workbench_helpers import SOURCE, kernels, line_of, matrix, run_mixed, run_rows

from hub_kernel_ext import HubError, Run, explore, profiling

MEGAHERTZ, BYTES_PER_US = 1850, 1.425e6


def lines_of(analysis):
    return {(each.line, each.pipe): each for each in analysis.lines}


def wait_at(analysis, mark):
    return next(each for each in analysis.waits if each.line == line_of(mark))


def test_each_line_has_its_pipe_its_count_and_its_bytes():
    lines = lines_of(run_rows(matrix(96, 4096))[0].analysis())
    load, double, store = (
        lines[line_of(mark), pipe] for mark, pipe in (("load", "MTE2"), ("double", "V"), ("store", "MTE3"))
    )
    assert [(each.file, each.count, each.bytes) for each in (load, double, store)] == [
        ("cell", 96, 96 * 4096 * 2),
        ("cell", 96, 0),
        ("cell", 96, 96 * 4096 * 4),
    ]
    # Two rows on each core: 22 cycles to start, and one for each 64 floats.
    assert double.busy_us - double.conflict_us == pytest.approx(2 * (22 + 64) / MEGAHERTZ, rel=0.01)


@pytest.mark.parametrize(("cores", "tile", "buffers"), [(1, 64, 1), (8, 4096, 2), (48, 1024, 1), (200, 512, 2)])
def test_no_pipe_has_more_time_than_the_launch_and_the_floor_is_below_it(cores, tile, buffers):
    run = run_twice(1 << 19, cores, tile, buffers=buffers)
    analysis = run.analysis()
    assert analysis.estimated_us == run.estimated_us
    assert analysis.floor_us == pytest.approx((4 << 19) / BYTES_PER_US) and analysis.floor_us < run.estimated_us
    assert analysis.compute_floor_us == pytest.approx((1 << 19) / 64 / 48 / MEGAHERTZ, rel=0.02)
    for pipe in ("MTE2", "V", "MTE3"):
        assert 0 < sum(each.busy_us + each.waited_us for each in analysis.lines if each.pipe == pipe) < run.estimated_us


def test_much_arithmetic_makes_compute_the_floor():
    analysis = run_twice(1 << 18, 48, 2048, rounds=100).analysis()
    assert analysis.floor_us == analysis.compute_floor_us > analysis.bandwidth_floor_us
    assert "25 vector operations for each byte is above" in repr(analysis)


def test_bytes_count_once_and_only_if_they_are_used():
    few_columns = run_rows(matrix(64, 4096), width=256)[0].analysis()
    assert few_columns.bandwidth_floor_us == pytest.approx(64 * 256 * 2 / BYTES_PER_US)
    run, a, b, bias = run_mixed()
    assert run.bytes_moved > 2 * (a.nbytes + b.nbytes)
    assert run.analysis().bandwidth_floor_us == pytest.approx((a.nbytes + b.nbytes + bias.nbytes) / BYTES_PER_US)


def test_the_cube_s_floor_is_its_products_at_4096_a_cycle():
    analysis = run_mixed(256, 256, 2048)[0].analysis()
    assert analysis.compute_floor_us == pytest.approx(256 * 256 * 2048 / 4096 / 24 / MEGAHERTZ, rel=0.02)
    assert {(each.pipe, each.cube) for each in analysis.lines} >= {("M", True), ("MTE1", True), ("V", False)}
    assert "only 2 of the 24 cube cores" in repr(analysis)


def test_a_wait_names_its_queue_and_the_line_that_it_waits_for():
    wait = wait_at(run_rows(matrix(96, 4096))[0].analysis(), "widen")
    assert (wait.pipe, wait.through, wait.name, wait.sync_call) == ("V", "queue", "narrow", "DeQue")
    assert (wait.sync_place.line, wait.cause_place.line, wait.cause_pipe) == (line_of("take"), line_of("load"), "MTE2")


def test_flags_barriers_and_the_compiler_s_own_waits():
    analysis = kernels().flagged[1](np.zeros(8192, np.float32)).analysis()
    found = {each.line: (each.through, each.name, each.cause_place.line) for each in analysis.waits}
    assert found == {
        line_of("exponent"): ("flag", "MTE2_V 3", line_of("fetch")),
        line_of("peek"): ("compiler", "", line_of("exponent")),
        line_of("drain"): ("barrier", "", line_of("scale")),
    }
    # 32 KB at 32 bytes a cycle, and the latency.
    assert wait_at(analysis, "exponent").waited_us == pytest.approx((1024 + 190) / MEGAHERTZ, rel=0.05)


def test_a_wait_for_another_core_names_the_flag_and_that_core_s_line():
    wait = wait_at(kernels().uneven[2](500).analysis(), "meet")
    assert (wait.pipe, wait.through, wait.name, wait.cause_place.line) == ("S", "cores", "5", line_of("toil"))


def test_double_buffering_shortens_the_waits_of_the_load():
    single, double = (run_twice(1 << 18, 1, 4096, buffers=count, rounds=4).analysis() for count in (1, 2))
    waited = [sum(line.waited_us for line in each.lines if line.pipe == "MTE2") for each in (single, double)]
    assert waited[0] > 10 * waited[1]


def test_bank_conflicts_are_put_on_their_line():
    apart, together = (kernels().banks[1](address).analysis() for address in (0x10100, 0x10000))
    assert lines_of(apart)[line_of("add"), "V"].conflict_us == 0 and "No line loses much" in repr(apart)
    assert lines_of(together)[line_of("add"), "V"].conflict_us == pytest.approx(100 * 64 / MEGAHERTZ)
    assert f"Add on line {line_of('add')} loses" in repr(together)


def test_plain_pointers_have_their_line():
    analysis = kernels().increment[1](np.zeros(20_000, np.int32), 0, 20_000).analysis()
    assert [(each.line, each.pipe, each.count) for each in analysis.lines] == [(line_of("bump"), "S", 40_000)]


def test_the_page_and_the_text_say_the_same():
    run = run_rows(matrix(96, 4096))[0]
    for shown in (run.analysis(), run.view("analysis")):
        for words in (
            "times its floor",
            "Bandwidth floor",
            "Compute floor",
            "Roofline",
            "Muls(out, out, 2.0f",
            "narrow",
        ):
            assert words in page(shown).text and words in repr(shown)
    assert "Roofline" not in page(run).text and "floor" in page(run).panel("Analysis").text
    assert "Roofline" in explore(lambda n: run, n=[1], show="analysis")._bundle["text/html"]


def test_source_stays_text():
    source = SOURCE.replace("// fetch", "// <img src=x onerror=alert(1)> 搬运")
    shown = page(build(source).flagged[1](np.zeros(8192, np.float32)).analysis())
    assert "<img src=x onerror=alert(1)> 搬运" in shown.text and not shown.find("img")


def test_a_saved_run_keeps_its_analysis(tmp_path):
    run = run_rows(matrix(96, 256))[0]
    assert repr(Run.load(run.save(tmp_path / "a.run")).analysis()) == repr(run.analysis())


def test_a_run_saved_without_one_opens_and_says_so(tmp_path):
    run = twice()
    run.launches[0].profile = None
    loaded = Run.load(run.save(tmp_path / "a.run"))
    assert json.loads((tmp_path / "a.run").read_text())["version"] == 1 and "Correct" in page(loaded).text
    with pytest.raises(HubError, match="saved before"):
        loaded.analysis()


def test_a_run_with_errors_has_none():
    with pytest.raises(HubError, match="Mend those first"):
        twice(cut=4000).analysis()


def test_a_kernel_that_does_nothing():
    assert "no floor" in repr(build("__global__ __vector__ void k() {}").k[1]().analysis())


def test_a_block_of_code_is_profiled_by_kernel():
    with profiling() as analysis:
        runs = [run_twice(), run_rows(matrix(96, 4096))[0], run_twice()]
        launch(kernels().increment[1], np.zeros(4, np.int32), 0, 999)
    run_twice()
    assert [(each.name, each.launches) for each in analysis.kernels] == [("twice", 2), ("rows", 1)]
    assert analysis.estimated_us == pytest.approx(sum(run.estimated_us for run in runs))
    assert analysis["rows"].lines == runs[1].analysis().lines
    assert "twice, 2 launches" in repr(analysis) and "1 launch is left out" in page(analysis).text
    with pytest.raises(ValueError, match="These did: twice, rows"):
        analysis["thrice"]


def test_a_block_without_launches_says_so():
    with profiling() as analysis:
        pass
    assert "No kernel was launched" in repr(analysis) and analysis.lines == []


def test_a_program_s_launches_are_added_up():
    run = cell("""#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void mark(__gm__ int32_t* x) { *x = 1; }
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* x;
  aclrtMalloc(&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  for (int i = 0; i < 300; ++i) mark<<<1, nullptr, nullptr>>>((int32_t*)x);
  aclrtSynchronizeDevice();
  aclrtFree(x);
  aclrtResetDevice(0);
  aclFinalize();
}""")
    assert run.analysis().lines[0].count == 256 and "44 launches are left out" in repr(run.analysis())
