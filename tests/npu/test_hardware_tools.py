import os
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from helpers import ROOT, build, command
from sample_kernels import ADD, HELLO_PROGRAM, add_inputs

from hub_kernel_ext import HubError

CELLS = [
    "%load_ext hub_kernel_ext\nimport numpy as np\nx = np.arange(-5, 5, dtype=np.int32)\nwanted = 3 * x + 1",
    "%%ascendc_file inc/plan.h\nenum class Mode { Off, On };\nstruct Plan { Mode mode; int32_t sizes[2]; };",
    """%%ascendc -DSHIFT=1 --run "k.instantiate('int32_t')[1](x, x, {'mode': 1, 'sizes': [0, 10]}).expect(x, wanted)"
#include "kernel_operator.h"
#include "inc/plan.h"
namespace mine {
template <typename T, int times = 3>
__global__ __vector__ void k(const __gm__ T* in, __gm__ T* out, const Plan plan) {
  for (int i = 0; plan.mode == Mode::On && i < plan.sizes[1]; ++i) out[i] = times * in[i] + SHIFT;
}
}""",
]


def build_run_and_check(project, toolkit):
    """By the commands in the project's own README."""
    (compiler,) = toolkit.rglob("bisheng")
    lines = re.search(r"```sh\n.*\n((?s:.*?))```", (project / "README.md").read_text())[1]
    path = os.pathsep.join([str(compiler.parent), os.path.dirname(sys.executable), os.environ["PATH"]])
    script = f'source "$ASCEND_HOME_PATH/set_env.sh"\n{lines}'
    environment = {**os.environ, "PATH": path}
    return subprocess.run(["bash", "-ec", script], cwd=project, env=environment, capture_output=True, text=True)


@pytest.mark.exhaustive
def test_a_solved_exercise_exports_to_a_project_whose_check_can_fail(toolkit, workspace):
    assert "No passing answer" in command("export", "tiling/leaky", "out").stderr
    command("grade", "tiling/leaky", ROOT / "lessons/tiling/leaky/solution.asc")
    assert command("export", "tiling/leaky", "my project").returncode == 0
    project = workspace / "my project"
    assert "is in use" in command("export", "tiling/leaky", project).stderr
    for path in filter(os.path.isfile, project.iterdir()):
        assert not re.search("ascendc.(hub|sim)|hub_kernel", path.read_text())
    result = build_run_and_check(project, toolkit)
    assert result.stdout.endswith("pass\n"), result.stderr
    (project / "kernel.asc").write_text((project / "kernel.asc").read_text().replace("LeakyRelu(", "Muls("))
    assert build_run_and_check(project, toolkit).stdout.endswith("FAIL\n")


def test_a_notebooks_kernel_exports_with_its_headers_and_arguments(toolkit, workspace):
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS))), "n.ipynb")
    result = command("export", "n.ipynb", "out")
    assert result.returncode == 0, result.stderr
    result = build_run_and_check(workspace / "out", toolkit)
    assert result.stdout.endswith("10 of 10 elements match\npass\n"), result.stderr
    np.testing.assert_array_equal(np.fromfile("out/data/in.out.bin", np.int32), 3 * np.arange(-5, 5) + 1)
    assert "Choose with --kernel: k" in command("export", "n.ipynb", "other", "--kernel", "nope").stderr


def test_a_launch_is_profiled_beside_its_estimate(toolkit):
    notes = dict(build(ADD, "--backend npu").add[2](*add_inputs(4096)).profile().notes)
    assert re.fullmatch(r"measured 7.50 µs, estimated [\d.]+ µs", notes["Whole task"])
    assert re.fullmatch(r"measured 3.50 µs, estimated [\d.]+ µs", notes["MTE2 of a vector core"])
    assert not any("cube" in label for label in notes)


def test_a_program_is_profiled(npu, workspace):
    (workspace / "k.asc").write_text(HELLO_PROGRAM)
    assert "Whole task: measured" in command("run", "k.asc", "--backend", "npu", "--profile").stderr


def test_the_simulator_is_not_profiled():
    with pytest.raises(HubError, match="needs the npu back end"):
        build(ADD).add[1](*add_inputs(8)).profile()
