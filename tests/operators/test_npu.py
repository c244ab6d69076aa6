import subprocess
from pathlib import Path

import numpy as np
import pytest
import stand_in
from helpers import cell
from operator_helpers import CLAMP_CALLER, HOST, KERNEL, clamp_project, edit, failure, operator

from hub_kernel_ext import aclnn

pytestmark = pytest.mark.usefixtures("workspace")
NPU = "--backend npu"
X = np.linspace(-2, 2, 9001, dtype=np.float32)


def with_own_scripts(toolkit, soc):
    """Clamp, with what msopgen makes for this chip."""
    folder = clamp_project()
    msopgen = [toolkit / "python/site-packages/bin/msopgen", "gen", "-c", f"ai_core-{soc}", "-lan", "cpp"]
    subprocess.run([*msopgen, "-i", folder / "op.json", "-out", "skeleton"], check=True)
    for name in ("build.sh", "CMakePresets.json"):
        Path("skeleton", name).replace(folder / name)
    return folder


def test_python_and_a_program_call_the_installed_package(npu):
    folder = clamp_project()
    y = operator(folder, line=NPU)(X, min=1).expect(np.maximum(X, 1))
    assert (y.run.backend, y.tiling.data["min"]) == ("npu", 1)
    assert y.run.measured_us > 0 < y.run.estimated_us
    assert operator(folder, line=f"{NPU} --no-check")(X).tiling is None
    assert cell(CLAMP_CALLER, f"--op {folder} {NPU}").stdout == "2.5 2.5 5 \n"
    assert sorted(path.name for path in folder.iterdir()) == ["op.json", "op_host", "op_kernel"]


def test_a_project_with_its_own_scripts_is_rebuilt_only_when_it_changes(toolkit):
    kernel = with_own_scripts(toolkit, "ascend910b1") / KERNEL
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


def test_a_project_from_an_a2_is_packaged_for_an_a3(toolkit, monkeypatch):
    folder = with_own_scripts(toolkit, "Ascend910B1")
    monkeypatch.setenv("STAND_IN_SOC", "Ascend910_9362")
    line = f"{NPU} --soc Ascend910_9362"
    assert operator(folder, line=line)(X).expect(np.maximum(X, 0)).run.backend == "npu"
    edit(folder / HOST, '.AddConfig("ascend910_93")', "")
    assert 'AddConfig("ascend910_93")' in failure(operator, folder, line=line).fix


@pytest.mark.parametrize(
    ("soc", "old", "new", "words"),
    [
        ("Ascend910B4", "tiling->min = min;", "tiling->min = std::clamp(min, min, min);", "-std=c++11"),
        ("Ascend910B4", '"ascend910b"', '"ascend310b"', "no kernel for ascend910b"),
        ("Ascend910_9362", "", "", "no kernel for ascend910b"),
    ],
)
def test_the_stand_ins_own_build_refuses_what_canns_does(toolkit, soc, old, new, words):
    folder = with_own_scripts(toolkit, soc)
    edit(folder / HOST, old, new)
    edit(folder / "CMakePresets.json", "/nowhere", str(toolkit))
    edit(folder / "CMakePresets.json", "False", "True")
    built = subprocess.run(["bash", "build.sh"], cwd=folder, capture_output=True, text=True, check=False)
    assert built.returncode != 0
    assert words in built.stderr
