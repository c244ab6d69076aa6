import subprocess

import numpy as np
import pytest
import stand_in
from helpers import ROOT, cell
from operator_helpers import CLAMP_CALLER, KERNEL, clamp_project, edit, failure, operator

from hub_kernel_ext import aclnn

pytestmark = pytest.mark.usefixtures("workspace")
NPU = "--backend npu"
X = np.linspace(-2, 2, 9001, dtype=np.float32)


def test_python_and_a_program_call_the_installed_package(npu):
    folder = clamp_project()
    y = operator(folder, line=NPU)(X, min=1).expect(np.maximum(X, 1))
    assert (y.run.backend, y.tiling.data["min"]) == ("npu", 1)
    assert y.run.measured_us > 0 < y.run.estimated_us
    assert cell(CLAMP_CALLER, f"--op {folder} {NPU}").stdout == "2.5 2.5 5 \n"
    assert sorted(path.name for path in folder.iterdir()) == ["op.json", "op_host", "op_kernel"]


def test_a_project_with_its_own_scripts_is_rebuilt_only_when_it_changes(toolkit):
    folder = clamp_project().rename("sources")
    msopgen = [toolkit / "python/site-packages/bin/msopgen", "gen", "-c", "ai_core-ascend910b1", "-lan", "cpp"]
    subprocess.run([*msopgen, "-i", ROOT / "kernels/clamp/op.json", "-out", "clamp"], check=True)
    for path in list(folder.glob("op_*/*")):
        path.replace(folder.with_name("clamp") / path.relative_to(folder))
    kernel = folder.with_name("clamp") / KERNEL
    before = [len(stand_in.calls(toolkit, tool)) for tool in ("msopgen", "build.sh")]

    clamp = operator("clamp", line=NPU)
    clamp(X).expect(np.maximum(X, 0))
    edit(kernel, "t.min, count", "t.min + 1, count")
    clamp(X).expect(np.maximum(X, 1))
    assert [len(stand_in.calls(toolkit, tool)) for tool in ("msopgen", "build.sh")] == [before[0], before[1] + 2]

    edit(kernel, "TPipe pipe;", "TPipe pipe; oops();")
    finding = failure(clamp, X)
    assert finding.code == "compile-error.package"
    assert "oops" in finding.message


def test_built_in_operators_come_from_the_toolkit(npu, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_BACKEND", "npu")
    assert aclnn.foreach_add_list_v2([X], [X], 2.0).expect([3 * X]).run.backend == "npu"
    assert "161002" in failure(aclnn.foreach_add_list_v2, [X], [X[:5]], 2.0).message
    program = CLAMP_CALLER.replace("aclnn_clamp.h", "aclnnop/aclnn_abs.h").replace("Clamp", "Abs").replace("2.5, ", "")
    assert cell(program).stdout == "1 2 5 \n"
