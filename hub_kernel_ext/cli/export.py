"""`ascendc-hub export`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext.backends import simulator
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import documented, tr
from hub_kernel_ext.toolchain.build import Options


@documented(tr("Write a standalone CANN project: the kernel, a host main, CMake, data and a check."))
def export(
    source: Annotated[
        str, Argument(metavar="NOTEBOOK|ID", help=tr("A notebook, or an exercise that you have passed."))
    ],
    folder: Annotated[Path, Argument(metavar="DIR", help=tr("A new or empty folder."))],
    kernel: Annotated[str | None, Option(metavar="NAME", help=tr("Which of the notebook's kernels."))] = None,
) -> None:
    from hub_kernel_ext.cli import samples
    from hub_kernel_ext.course.exercise import find_exercise
    from hub_kernel_ext.course.passes import last_passing_source

    if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
        raise UsageError(tr("{folder} is in use. Give a new or empty folder.", folder=folder))
    if source.endswith(".ipynb"):
        run, _ = samples.of_notebook(Path(source), kernel)
    else:
        exercise = find_exercise(source)
        run, _ = samples.of_exercise(exercise, last_passing_source(exercise), Options(simulator()))
    run.export(folder)
    print(
        tr(
            "Exported {kernel} to {folder}. Its README.md says how to build and check it.",
            kernel=run.launches[0].kernel,
            folder=folder,
        )
    )
