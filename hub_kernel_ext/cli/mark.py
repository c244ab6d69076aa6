"""`ascendc-hub mark`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext.limits import limits, positive_number


def mark(
    folder: Annotated[Path, Argument(help="Holds a folder, or a notebook, for each learner.")],
    jobs: Annotated[int | None, Option(min=1, help="Notebooks at a time. Default: one for each core.")] = None,
    timeout: Annotated[str, Option(metavar="S", help="To run a notebook, and again to grade it.")] = "300",
    memory: Annotated[str | None, Option(metavar="MB", help="For one notebook. Default 4 GiB.")] = None,
    again: Annotated[bool, Option("--again", help="Draw new seeds, and reuse no earlier result.")] = False,
) -> None:
    """Run and regrade a class's notebooks. Writes marks.csv and marks.html in the folder."""
    from hub_kernel_ext.cell_files import write_own_file
    from hub_kernel_ext.classroom import reports
    from hub_kernel_ext.classroom.marking import Marker
    from hub_kernel_ext.classroom.submissions import find_submissions

    names, submissions = find_submissions(folder)
    memory_bytes = int(1e6 * positive_number("--memory", memory)) if memory else limits().host_bytes
    marker = Marker(folder, positive_number("--timeout", timeout), memory_bytes, again)
    results = marker.mark_all(submissions, jobs or len(os.sched_getaffinity(0)))
    learners = reports.gather(names, submissions, results)
    for name, content in (("marks.csv", reports.spreadsheet(learners)), ("marks.html", reports.summary_page(learners))):
        kept = write_own_file(folder / name, content)
        print(f"Wrote {folder / name}." + (f" The one that was edited is kept as {kept}." if kept else ""))
    print(
        f"{len(learners)} learners; {sum(bool(each.problems) for each in learners)} have a notebook that needs a look."
    )
