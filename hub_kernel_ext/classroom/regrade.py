"""Grades the exercise cells of one notebook, in a process of its own. It prints a line of JSON for each."""

import json
import sys
from pathlib import Path

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.classroom.submissions import attempts_in
from hub_kernel_ext.course.exercise import find_exercise
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.course.notebooks import read_notebook
from hub_kernel_ext.errors import HubError
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


def regrade(path: Path, seed: str) -> None:
    options = Options(choose_backend())
    for name, source in attempts_in(read_notebook(path)):
        try:
            verdict = grade(find_exercise(name), SourceFile.of_cell(source), options, seed)
            mark = {"reason": verdict.reason, "findings": sorted({each.kind for each in verdict.findings})}
        except HubError as error:
            mark = {"reason": f"not graded: {error}", "findings": []}
        print("\n" + json.dumps({"exercise": name, **mark}), flush=True)


if __name__ == "__main__":
    regrade(Path(sys.argv[1]), sys.argv[2])
