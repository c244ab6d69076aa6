"""The decoder on a learner's own kernels. nbval runs it on ours."""

import papermill
import pytest
from exercise_helpers import grade, solution_of
from helpers import ROOT, command

EXERCISES = (
    "rmsnorm_quant/add_rms_norm",
    "rope_swiglu/rotary",
    "rope_swiglu/swiglu",
    "attention/paged_decode",
    "matmul_by_hand/linear_layer",
)


@pytest.mark.exhaustive
def test_in_a_workspace_the_passing_answers_generate_the_references_tokens(workspace):
    pytest.importorskip("torch")
    command("init", workspace)
    assert all(grade(name, solution_of(name)).passed for name in EXERCISES)
    notebook = ROOT / "notebooks/27_capstone.ipynb"
    ran = papermill.execute_notebook(notebook, None, {"new_tokens": 4}, cwd=workspace, progress_bar=False)
    printed = "".join(output.get("text", "") for cell in ran.cells for output in cell.get("outputs", []))
    assert printed.count("your answer") == len(EXERCISES)
    reference = printed.partition("\n")[0]
    assert f"\n{reference}\n" in printed
