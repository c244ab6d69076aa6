"""`ascendc-hub export`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.toolchain.build import Options


def export(
    source: Annotated[str, Argument(metavar="NOTEBOOK|ID", help="A notebook, or an exercise that you have passed.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    kernel: Annotated[str | None, Option(metavar="NAME", help="Which of the notebook's kernels.")] = None,
) -> None:
    """Write a standalone CANN project: the kernel, a host main, CMake, data and a check."""
    from hub_kernel_ext.course.exercise import find_exercise
    from hub_kernel_ext.course.passes import last_passing_source
    from hub_kernel_ext.hardware import samples

    if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
        raise UsageError(f"{folder} is in use. Give a new or empty folder.")
    if source.endswith(".ipynb"):
        run = samples.of_notebook(Path(source), kernel)
    else:
        exercise = find_exercise(source)
        run = samples.of_exercise(exercise, last_passing_source(exercise), Options(choose_backend("sim")))
    run.export(folder)
    print(f"Exported {run.launches[0].kernel} to {folder}. Its README.md says how to build and check it.")
