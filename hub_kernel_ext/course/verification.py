"""The course checks itself: an exercise must be solvable, unsolved as handed out, and hard to pass by mistake."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.budgets import faults_of_estimates
from hub_kernel_ext.course.exercise import Exercise, notebook_of
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.course.mutation import MutationTest
from hub_kernel_ext.course.notebooks import drifted_cells, exercise_id, read_notebook
from hub_kernel_ext.course.verdict import Verdict
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile, read_source


def faults_of_exercise(exercise: Exercise, options: Options, mutation: MutationTest | None = None) -> Iterator[str]:
    def graded(source: str) -> Verdict:
        return grade(exercise, SourceFile.of_cell(source), options, own_files=False)

    manifest = exercise.manifest
    if not any(hint.strip() for hint in manifest.hints):
        yield tr("it has no hints")
    if (starter := graded(exercise.text("starter"))).built is None:
        yield tr("the starter does not build:\n{starter!r}", starter=starter)
    elif starter.passed:
        yield tr("the starter passes")
    if not (solution := graded(exercise.text("solution"))).passed:
        yield tr("the solution fails:\n{solution!r}", solution=solution)
    else:
        yield from faults_of_estimates(exercise, options)
        yield from mutation.faults() if mutation else ()
    files = {path.stem: read_source(path) for path in sorted(exercise.folder.glob("wrong/*"))}
    edited = {
        name: _edited(exercise.text("solution"), each.edits) for name, each in manifest.wrong.items() if each.edits
    }
    if not (wrong := files | edited):
        yield tr("it has no wrong answer")
    for name in sorted(wrong.keys() ^ manifest.wrong.keys()):
        yield tr("the wrong answer {name} needs both a file in wrong/ and a table in the manifest", name=name)
    for name in sorted(wrong.keys() & manifest.wrong.keys()):
        if (source := wrong[name]) is None:
            yield tr("an edit of wrong/{name} does not match the solution exactly once", name=name)
        elif ((verdict := graded(source)).reason or verdict.medal) != manifest.wrong[name].fails:
            yield tr(
                "wrong/{name} should fail with {fails}, but gives:\n{verdict!r}",
                name=name,
                fails=manifest.wrong[name].fails,
                verdict=verdict,
            )
    notebook = notebook_of(exercise.lesson)
    if notebook and exercise.id not in map(exercise_id, read_notebook(notebook).cells):
        yield tr("{name} has no cell for it", name=notebook.name)


def _edited(source: str, edits: Sequence[tuple[str, str]]) -> str | None:
    for old, new in edits:
        if source.count(old) != 1:
            return None
        source = source.replace(old, new)
    return source


def faults_of_notebook(path: Path) -> Iterator[str]:
    for first_line in drifted_cells(read_notebook(path)):
        yield tr("the cell `{first_line}` differs from its file; run `make outputs`", first_line=first_line)
