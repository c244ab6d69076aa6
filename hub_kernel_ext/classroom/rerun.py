"""Runs one notebook through papermill, in a process of its own. It prints the first error, if there is one."""

import sys
from pathlib import Path

import papermill

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.notebooks import read_notebook

# The ID of a cell of the learner's is this and its number. The other cells are ours.
LEARNERS_CELL = "learner-"


def first_error(path: Path) -> str | None:
    ran = path.with_name("ran.ipynb")
    try:
        papermill.execute_notebook(path, ran, kernel_name="python3", language="python", progress_bar=False)
    except papermill.PapermillExecutionError:
        # That is the last error, which is often only an effect of the first.
        errors = (
            tr(
                "cell {number} raised {error}: {why}",
                number=cell.id.removeprefix(LEARNERS_CELL),
                error=output.ename,
                why=output.evalue,
            )
            for cell in read_notebook(ran).cells
            for output in cell.get("outputs", ())
            if output.output_type == "error" and cell.id.startswith(LEARNERS_CELL)
        )
        return next(errors, None)
    return None


if __name__ == "__main__":
    if error := first_error(Path(sys.argv[1])):
        sys.exit(error.partition("\n")[0])
