"""`ascendc-hub mark`."""

import os
import tempfile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext.backends import use_release
from hub_kernel_ext.base.limits import limits, positive_number
from hub_kernel_ext.base.words import documented, sentences, tr, trn, with_full_stop
from hub_kernel_ext.cli.options import CannOption


@documented(
    tr("Run and regrade a class's notebooks. Writes marks.csv and marks.html in the folder, or in NAME-marks/.")
)
def mark(
    folder: Annotated[
        Path, Argument(help=tr("Holds a folder, zip or notebook for each learner. May be a zip itself."))
    ],
    jobs: Annotated[int | None, Option(min=1, help=tr("Notebooks at a time. Default: one for each core."))] = None,
    timeout: Annotated[str, Option(metavar="S", help=tr("To run a notebook, and again to grade it."))] = "300",
    memory: Annotated[str | None, Option(metavar="MB", help=tr("For one notebook. Default 4 GiB."))] = None,
    again: Annotated[bool, Option("--again", help=tr("Draw new seeds, and reuse no earlier result."))] = False,
    zip_encoding: Annotated[
        str | None, Option(metavar="NAME", help=tr("Of names in zips. Default: UTF-8 or GBK."))
    ] = None,
    cann: CannOption = None,
) -> None:
    from hub_kernel_ext.base.own_files import write_own_file
    from hub_kernel_ext.classroom.hand_ins import take_in
    from hub_kernel_ext.classroom.learners import gather
    from hub_kernel_ext.classroom.marking import Marker, saved_seed
    from hub_kernel_ext.classroom.reports import spreadsheet, summary_page
    from hub_kernel_ext.classroom.sitting import Terms

    use_release(cann)
    seconds = positive_number("--timeout", timeout)
    memory_bytes = int(1e6 * positive_number("--memory", memory)) if memory else limits().host_bytes
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-", ignore_cleanup_errors=True) as scratch:
        intake = take_in(folder, Path(scratch), zip_encoding)
        output = folder if folder.is_dir() else folder.with_name(f"{folder.stem}-marks")
        marker = Marker(output, Path(scratch), Terms(saved_seed(output, again), seconds, memory_bytes))
        learners = gather(intake.hand_ins, marker.mark_all(intake.hand_ins, jobs or len(os.sched_getaffinity(0))))
    reports = {"marks.csv": spreadsheet(learners), "marks.html": summary_page(learners, intake.problems)}
    for name, content in reports.items():
        kept = write_own_file(output / name, content)
        backup = tr("The one that was edited is kept as {kept}.", kept=kept) if kept else ""
        _say(sentences(tr("Wrote {path}.", path=output / name), backup))
    for problem in intake.problems:
        _say(with_full_stop(problem))
    flagged = sum(bool(each.problems) for each in learners)
    _say(
        trn(
            "{count} learner; {flagged} with a hand-in that needs a look.",
            "{count} learners; {flagged} with a hand-in that needs a look.",
            len(learners),
            flagged=flagged,
        )
    )


def _say(words: str) -> None:
    """A file's name need not be valid text."""
    print(words.encode(errors="backslashreplace").decode())
