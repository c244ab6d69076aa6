import json
import subprocess
import sys

import numpy as np
import pytest
import stand_in
from helpers import ROOT, build, cell, command, launch, marked_line, run_program
from sample_kernels import ADD, HEADER, HELLO_PROGRAM, add_inputs

from hub_kernel_ext import CompileError, HubError, core_counts

NPU = "--backend npu"
SMALL = """
__global__ __vector__ void greet(int32_t number) { AscendC::printf("number %d\\n", number); }
__global__ __vector__ void wild(uint64_t address) { *(__gm__ int32_t*)address = 1; }
"""


def test_kernels_run_and_are_timed(npu):
    kernels = build(ADD + SMALL, NPU)
    for kernel, dtype in ((kernels.add, np.float32), (kernels.add_as.instantiate("half"), np.float16)):
        x, y, z, tiling = add_inputs(10001, dtype)
        run = kernel[8](x, y, z, tiling)
        np.testing.assert_array_equal(z, x + y)
        assert (run.backend, run.findings) == ("npu", [])
        assert run.measured_us > 0 < run.estimated_us
        assert "measured" in repr(run)


def test_core_counts_are_those_of_the_chip_in_use(npu, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "sim")
    assert (core_counts().vector, core_counts().cube) == (48, 24)
    assert core_counts("Ascend910B4") == (40, 20)
    with pytest.raises(HubError, match="does not model 'Ascend1'"):
        core_counts("Ascend1")
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "npu")
    assert core_counts() == core_counts(cell(HELLO_PROGRAM).soc)


def test_kernel_printf_is_captured(npu):
    assert build(ADD + SMALL, NPU).greet[2](7).stdout.count("number 7") == 2


def test_a_fault_is_explained_and_the_next_launch_works(toolkit):
    kernels = build(ADD + SMALL, f"{NPU} --no-check")
    (finding,) = launch(kernels.wild[1], 8).findings
    assert stand_in.take_events(toolkit)[1]
    assert finding.kind == "device-error"
    assert "507035" in finding.message
    assert "number 1" in kernels.greet[1](1).stdout


def test_a_program(npu):
    run = cell(HELLO_PROGRAM, NPU)
    assert (run.backend, run.check.state) == ("npu", "passed")
    assert "core 1" in run.stdout


def test_a_compile_error_has_its_line(npu):
    source = HEADER + "__global__ __vector__ void k() {\n  oops();  // <-\n}"
    with pytest.raises(CompileError) as raised:
        cell(source, NPU)
    assert raised.value.findings[0].line == marked_line(source)


def test_an_exercise_is_graded_on_the_device_and_checked_on_the_simulator(npu, workspace):
    folder = ROOT / "lessons/start_here/row_sums"
    line = f"{NPU} --exercise start_here/row_sums"
    verdict = cell((folder / "solution.asc").read_text(), line)
    assert (verdict.passed, verdict.backend) == (True, "npu")
    assert cell((folder / "wrong/everyone_does_all.asc").read_text(), line).reason == "core-race"


@pytest.mark.parametrize("code", [507014, 507015, 507034, 507035, 507899])
def test_each_device_code_is_explained(toolkit, code):
    greet = build(ADD + SMALL, NPU).greet
    (toolkit / "fault").write_text(str(code))
    try:
        (finding,) = launch(greet[1], 1).findings
    finally:
        (toolkit / "fault").unlink()
    assert finding.kind == "device-error"
    assert str(code) in finding.message
    assert finding.fix


def test_a_code_that_a_failing_program_prints_is_explained(toolkit):
    run = run_program('#include <cstdio>\nint main() { puts("synchronise failed: 507034"); return 1; }', NPU)
    assert [finding.code for finding in run.findings] == ["device-error.507034"]


def test_auto_takes_the_device_and_builds_for_its_chip(toolkit, tmp_path, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "auto")
    monkeypatch.setenv("STAND_IN_SOC", "Ascend950PR_9579")
    (tmp_path / "k.asc").write_text(HELLO_PROGRAM)
    assert command("run", "k.asc", "--report", "r.json", cwd=tmp_path).returncode == 0
    assert json.loads((tmp_path / "r.json").read_text())["backend"] == "npu"
    assert "--npu-arch=dav-3510" in stand_in.calls(toolkit, "bisheng")[-1]
    script = "from hub_kernel_ext import core_counts; print(*core_counts())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "56 28\n"


def test_with_no_device_npu_is_refused_and_auto_says_why(toolkit, monkeypatch):
    monkeypatch.setenv("ASCEND_RT_VISIBLE_DEVICES", "")
    with pytest.raises(HubError, match="sees no device"):
        cell(HELLO_PROGRAM, NPU)
    assert cell(HELLO_PROGRAM, "--backend auto").backend == "sim"


def test_a_toolkit_with_no_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(HubError, match="has no bisheng"):
        cell(HELLO_PROGRAM, NPU)


def test_a_chip_of_another_architecture_is_refused(toolkit):
    with pytest.raises(HubError, match="Ascend910B4 cannot run"):
        cell(HELLO_PROGRAM, f"{NPU} --soc Ascend310P3")


def test_unless_the_cell_insists_the_simulator_takes_another_architecture(toolkit, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "auto")
    assert cell(HELLO_PROGRAM, "--soc Ascend310P3").backend == "sim"


def test_a_shape_needs_graph_base(toolkit, tmp_path):
    source = '#include "tiling/tiling_api.h"\nint main() { return ge::Shape({2, 3}).GetDimNum() - 2; }'
    assert cell(source, NPU).exit_status == 0
    (tmp_path / "k.asc").write_text(source)
    (compiler,) = toolkit.rglob("bisheng")
    script = 'source "$ASCEND_HOME_PATH/set_env.sh"; "$0" k.asc --npu-arch=dav-2201'
    result = subprocess.run(["bash", "-c", script, compiler], cwd=tmp_path, capture_output=True, text=True)
    assert "undefined symbol: ge::Shape" in result.stderr


def test_the_stand_in_refuses_an_undocumented_flag(toolkit):
    (compiler,) = toolkit.rglob("bisheng")
    result = subprocess.run([compiler, "k.asc", "--npu-arch=dav-2201", "-O1"], capture_output=True, text=True)
    assert result.returncode == 1
    assert "'-O1'" in result.stderr
