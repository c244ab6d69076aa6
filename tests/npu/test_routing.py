"""What reaches a device, and what the simulator adds to its run. The `toolkit` fixture fails if a fault got there."""

import json
from pathlib import Path

import numpy as np
import pytest
import stand_in
from helpers import ROOT, build, cell, command, kinds, launch, run_program, shell
from IPython.utils.capture import capture_output
from operator_helpers import KERNEL, clamp_project, operator

from hub_kernel_ext import CompileError, KernelError, Run, compare, core_counts, expecting, step

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void count(__gm__ int32_t* x, int32_t stride) {
  x[GetBlockIdx() * stride] += 1;
  if (GetBlockIdx() == 0) printf("one of %d\\n", (int32_t)GetBlockNum());
}
__global__ __vector__ void zero(__gm__ int32_t* x, int32_t length) {
  for (int32_t i = 0; i < length; ++i) x[i] = 0;
  PipeBarrier<PIPE_ALL>();
}
__global__ __mix__(0, 1) void meet() { SyncAll(); }
"""
LOGGER = """
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void store(__gm__ int32_t* x, int32_t at) { x[at] = 1; }
int main() {
#ifndef STAND_IN
  if (fopen("../give-up", "r") != nullptr) return 3;
#endif
  int at = -1;
  if (fscanf(fopen("../at", "r"), "%d", &at) != 1) return 9;
  FILE* log = fopen("logs/log", "a");
  fputs("ran\\n", log);
  fclose(log);
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  void* x;
  aclrtMalloc(&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  store<<<1, nullptr, stream>>>((int32_t*)x, at);
  aclrtSynchronizeStream(stream);
  aclrtFree(x);
}
"""


@pytest.fixture(autouse=True)
def launched(toolkit, monkeypatch):
    """Gives the kernels that have reached the device since it was last called."""
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "auto")

    def take():
        kernels, faults = stand_in.take_events(toolkit)
        assert faults == []
        return kernels

    return take


def test_a_run_has_the_devices_result_and_warm_time_and_the_simulators_pictures(launched, workspace):
    x = np.zeros(32, np.int32)
    run = build(SOURCE).count[2](x, 16).expect(x[::16], [1, 1])
    assert launched() == ["count"] * 6
    assert (run.backend, run.stdout, run.timed_launches) == ("npu", "one of 2\n", 5)
    # The stand-in's clock is the cost model, and its first launch takes a second more.
    assert run.measured_us == pytest.approx(run.estimated_us, rel=0.5)
    page = run.view()._repr_html_()
    for words in ("NPU Ascend910B4", "measured", "estimated", "median of 5", "simulator&#39;s Ascend910B4", "Timeline"):
        assert words in page
    assert Run.load(run.save("a.run")).view()._repr_html_() == page


def test_an_unwritten_element_is_noticed_although_it_holds_the_right_value():
    zero, x = build(SOURCE).zero, np.zeros(8, np.int32)
    assert kinds(zero[1](x, 8).expect(x, 0)) == []
    assert kinds(zero[1](x, 7).expect(x, 0)) == ["unwritten-output"]


@pytest.mark.parametrize("line", ["", "--backend npu"])
def test_a_fault_is_held_back_and_changes_nothing(launched, line):
    kernels, x = build(SOURCE, line), np.zeros(32, np.int32)
    race, hang = launch(kernels.count[2], x, 0), launch(kernels.meet[41])
    assert (kinds(race), kinds(hang), race.backend, hang.soc) == (["core-race"], ["deadlock"], "sim", "Ascend910B4")
    assert "Not sent to the NPU" in repr(race)
    assert launched() == [] and not x.any()
    assert kernels.meet[core_counts().vector]().backend == "npu"


def test_no_check_overrules_the_simulator_but_not_a_demonstration(toolkit):
    count, x = build(SOURCE, "--no-check").count, np.zeros(32, np.int32)
    with capture_output(), expecting("core-race"):
        count[2](x, 0)
    assert stand_in.take_events(toolkit) == ([], [])
    assert "Not checked on the simulator" in repr(count[2](x, 0))
    assert {code.partition(".")[0] for code in stand_in.take_events(toolkit)[1]} == {"core-race"}


@pytest.mark.parametrize("line", ["", "--backend npu"])
def test_a_demonstration_is_neither_built_for_the_device_nor_run_there(launched, toolkit, line):
    builds, x = len(stand_in.calls(toolkit, "bisheng")), np.zeros(32, np.int32)
    with capture_output() as shown:
        cell(SOURCE, f'{line} --expect mismatch --run "count[1](x, 0).expect(x, 5)"', x=x)
    assert "ran on the simulator and not on the NPU" in shown.stdout
    assert (launched(), x[0], len(stand_in.calls(toolkit, "bisheng"))) == ([], 1, builds)


def test_huge_arrays_go_unchecked_unless_the_kernel_has_failed(launched, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_CHECKED_BYTES", "200")
    count, x = build(SOURCE).count, np.zeros(64, np.int32)
    assert "the arrays are larger" in repr(count[2](x, 16))
    assert kinds(launch(count[2], x[:8], 0)) == kinds(launch(count[2], x, 0)) == ["core-race"]


def test_what_the_simulator_lacks_goes_to_the_device_and_what_cann_lacks_does_not(launched):
    source = SOURCE + "__global__ __vector__ void odd() {\n#ifndef STAND_IN\nMISTAKE;\n#endif\n}"
    x = np.zeros(8, np.int32)
    run = build(source.replace("MISTAKE", "AscendC::Hccl<> hccl")).zero[1](x, 8)
    assert (run.backend, run.check.state) == ("npu", "not-simulated")
    assert "Hccl" in repr(run)
    launched()
    with pytest.raises(CompileError):
        build(source.replace("MISTAKE", "later()"), "--cann 8.5").zero[1](x, 8)
    assert launched() == []


def test_stepping_and_comparing_use_the_simulator_and_say_so(launched):
    zero, x = build(SOURCE).zero, np.zeros(8, np.int32)
    first, second = zero[1](x, 1), zero[1](x, 8)
    launched()
    with capture_output() as shown:
        shell().user_ns["view"] = step(first)
        shell().run_cell("view")
    assert "replayed on the simulator" in shown.outputs[-1].data["text/plain"] + shown.stdout
    assert launched() == []
    assert "The timelines come from the simulator" in compare(first, second)._repr_html_()
    assert "measured" not in repr(compare(first, build(SOURCE, "--backend sim").zero[1](x, 8)))


def test_a_program_is_rehearsed_without_touching_its_files(launched, workspace, monkeypatch):
    (workspace / "run/logs").mkdir(parents=True)
    monkeypatch.chdir(workspace / "run")
    Path("logs/log").write_text("before\n")
    Path("../at").write_text("15")
    run = cell(LOGGER)
    assert (run.backend, launched(), run.launches[0].kernel) == ("npu", ["store"], "store")
    Path("../at").write_text("999")
    assert run_program(LOGGER).has_errors
    assert (launched(), Path("logs/log").read_text()) == ([], "before\nran\n")
    Path("main.asc").write_text(LOGGER)
    result = command("run", "main.asc", "--report", "report.json")
    assert (result.returncode, json.loads(Path("report.json").read_text())["backend"]) == (1, "sim")
    assert "Not sent to the NPU" in result.stderr
    Path("../at").write_text("15")
    Path("../give-up").touch()
    assert "Not checked on the simulator, which cannot run it. Its exit status there is 3." in repr(cell(LOGGER))


def test_a_faulty_operator_is_not_even_packaged(launched, toolkit, workspace):
    packages = len(stand_in.calls(toolkit, "build.sh"))
    folder = clamp_project((KERNEL, "TPipe pipe;", "TPipe pipe; *y = 1;"))
    with pytest.raises(KernelError, match="core-race"):
        shell().user_ns["x"] = np.zeros(1 << 20, np.float32)
        operator(folder, line='--run "clamp(x)"')
    assert len(stand_in.calls(toolkit, "build.sh")) == packages


def test_a_starter_stays_on_the_simulator_and_prefixed_text_passes(launched, workspace):
    folder, line = ROOT / "lessons/start_here/roll_call", "--exercise start_here/roll_call"
    verdict = cell((folder / "starter.asc").read_text(), line)
    assert (verdict.passed, verdict.backend, launched()) == (False, "sim", [])
    verdict = cell((folder / "solution.asc").read_text(), line)
    assert (verdict.passed, verdict.backend) == (True, "npu")
    assert "its last launch took" in repr(verdict)


def test_the_simulator_takes_a_cell_whose_library_the_device_lacks(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("ATVOSS_PATH", str(tmp_path))
    assert cell('#include "atvoss.h"\nint main() {}').backend == "sim"
    assert "The simulator stands in for the NPU here. On an NPU, atvoss.h" in capsys.readouterr().out
