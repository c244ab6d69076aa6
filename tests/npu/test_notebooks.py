"""Every notebook runs to its end where there is an NPU: here the stand-in, with 40 cores and CANN 9.1's printing."""

from importlib.util import find_spec

import papermill
import pytest
import stand_in
from helpers import ROOT, sampled

NOTEBOOKS = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))[1:]
# Between them these take every route to a device: kernels, programs, operators, Matmul and another chip.
ALWAYS = ("01_start_here", "04_debugging", "10_clamp_operator", "15_matmul", "17_real_npu", "18_registers")


@pytest.mark.parametrize("lesson", sampled(NOTEBOOKS, ALWAYS))
def test_a_lesson_runs_to_its_end_and_no_fault_reaches_the_device(lesson, toolkit, workspace, monkeypatch):
    path = ROOT / f"notebooks/{lesson}.ipynb"
    needs_torch = "import_torch" in path.read_text("utf-8")
    needs_torch_npu = "TORCH_LIBRARY" in path.read_text("utf-8")
    if needs_torch and not find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    (workspace / "kernels").symlink_to(ROOT / "kernels")
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "auto")
    monkeypatch.setenv("ASCENDC_HUB_TIMED_LAUNCHES", "1")
    ran = papermill.execute_notebook(path, None, cwd=workspace, progress_bar=False)
    outputs = [output for cell in ran.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)
    launched, faults = stand_in.take_events(toolkit)
    assert faults == []
    assert "Not checked on the simulator" not in shown
    # This machine has no torch_npu.
    assert ("The simulator stands in for the NPU" in shown) == needs_torch_npu
    assert launched or needs_torch_npu or "--soc Ascend950" in path.read_text("utf-8")
