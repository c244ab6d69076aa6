"""The commands of the course. Each imports what it needs, so that `run` starts quickly."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.language import speaking
from hub_kernel_ext.base.words import documented, listed, tr, with_full_stop
from hub_kernel_ext.cli.options import BackendOption, LanguageOption, language_for
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

ExerciseArgument = Annotated[str, Argument(metavar="ID", help=tr("As `progress` lists it."))]


@documented(tr("Copy the course to a folder. After an upgrade, refresh the notebooks that you have not edited."))
def init(folder: Annotated[Path, Argument(metavar="DIR")], lang: LanguageOption = None) -> None:
    from hub_kernel_ext.course.handout import hand_out

    with speaking(language_for(folder, lang)):
        print(*hand_out(folder), sep="\n", flush=True)


@documented(tr("Grade a file, or a project's folder, as an answer. Exit status: 0 passed, 1 not yet, 2 bad usage."))
def grade(name: ExerciseArgument, file: Path, backend: BackendOption = None) -> None:
    from hub_kernel_ext.course import grading, passes
    from hub_kernel_ext.course.exercise import find_exercise
    from hub_kernel_ext.course.whole_project import source_of_folder

    exercise = find_exercise(name)
    source = source_of_folder(file) if exercise.manifest.whole_project and file.is_dir() else SourceFile.of_path(file)
    verdict = grading.grade(exercise, source, Options(choose_backend(backend)))
    passes.save_pass(verdict, source.text)
    print(repr(verdict))
    raise Exit(int(not verdict.passed))


@documented(tr("Print an exercise's task, a hint or a source. With a source, the words go to standard error."))
def exercise(
    name: ExerciseArgument,
    hint: Annotated[int | None, Option(metavar="N", help=tr("Print this hint."))] = None,
    starter: Annotated[bool, Option("--starter", help=tr("Print the starter."))] = False,
    solution: Annotated[bool, Option("--solution", help=tr("Print the solution, and why it works."))] = False,
    mine: Annotated[bool, Option("--mine", help=tr("Print your last passing answer."))] = False,
    back: Annotated[int, Option(metavar="N", help=tr("With --mine: go back this many answers."))] = 0,
    best: Annotated[bool, Option("--best", help=tr("Print your quickest answer."))] = False,
    to: Annotated[
        Path | None, Option(metavar="DIR", help=tr("Write a practice problem's source as a project."))
    ] = None,
) -> None:
    from hub_kernel_ext.course.exercise import find_exercise
    from hub_kernel_ext.course.pages import exercise_help
    from hub_kernel_ext.course.whole_project import write_folder

    found = find_exercise(name)
    wanted = "starter" if starter else "solution" if solution else "mine" if mine else "best" if best else None
    if to and not found.manifest.whole_project:
        raise UsageError(tr("The answer to {id} is one file, and no project. Leave out --to.", id=found.id))
    words, answer = exercise_help(found, hint, wanted or ("starter" if to and not back else None), back)
    if to and answer:
        print(words, *(tr("Wrote {path}.", path=path) for path in write_folder(answer.source, to)), sep="\n")
        return
    print(words, file=sys.stdout if answer is None else sys.stderr)
    if answer is not None:
        sys.stdout.buffer.write(answer.source.encode(errors="surrogateescape"))


@documented(tr("List the exercises, with those that are passed and the next one."))
def progress() -> None:
    from hub_kernel_ext.course.pages import progress_text
    from hub_kernel_ext.course.passes import standing

    print(progress_text(standing()))


@documented(
    tr("For authors: prove that starters fail, solutions pass, wrong answers fail rightly, and cells match files.")
)
def verify(
    names: Annotated[list[str] | None, Argument(metavar="[LESSON|ID]...", help=tr("Default: all."))] = None,
    backend: BackendOption = None,
    thorough: Annotated[
        bool, Option("--thorough", help=tr("Also change each solution in many small ways, and report those that pass."))
    ] = False,
    write_estimates: Annotated[
        bool, Option("--write-estimates", help=tr("First store each solution's estimated times, for its budgets."))
    ] = False,
) -> None:
    from hub_kernel_ext.course import budgets
    from hub_kernel_ext.course.exercise import all_exercises, all_notebooks, notebook_of
    from hub_kernel_ext.course.mutation import MutationTest, Tally
    from hub_kernel_ext.course.verification import faults_of_exercise, faults_of_notebook

    chosen = [each for each in all_exercises() if not names or {each.id, each.lesson} & set(names)]
    if unknown := set(names or ()) - {name for each in chosen for name in (each.id, each.lesson)}:
        raise UsageError(tr("There is no lesson or exercise {unknown!r}.", unknown=min(unknown)))
    options, count, tally = Options(choose_backend(backend)), 0, Tally()
    for each in chosen:
        if each.missing_packages:
            print(tr("{id}: skipped, since it needs {packages}", id=each.id, packages=listed(each.missing_packages)))
            continue
        if write_estimates:
            budgets.write_estimates(each)
        mutation = MutationTest(each) if thorough else None
        faults = list(faults_of_exercise(each, options, mutation))
        count += len(faults)
        print(*(f"{each.id}: {fault}" for fault in faults or [tr("ok")]), sep="\n", flush=True)
        if mutation:
            tally += mutation.tally
            print(f"{each.id}: {mutation.tally}", flush=True)
    notebooks = filter(None, {notebook_of(each.lesson) for each in chosen}) if names else all_notebooks()
    for path in sorted(notebooks):
        for fault in faults_of_notebook(path):
            count += 1
            print(f"{path.name}: {fault}")
    if thorough:
        print(with_full_stop(tally))
    print(tr("{exercises} exercises, {faults} faults.", exercises=len(chosen), faults=count))
    raise Exit(int(count > 0))


@documented(tr("For authors: copy starters and kernels into their cells, run the notebooks, and store their outputs."))
def refresh(notebooks: Annotated[list[Path], Argument(metavar="NOTEBOOK...")]) -> None:
    from hub_kernel_ext.course import refreshing

    for path in notebooks:
        if (original := refreshing.original_of(path)) is None:
            raise UsageError(
                tr(
                    "{path} is no original of the course. Refreshing it would replace its answers with starters.",
                    path=path,
                )
            )
        refreshing.refresh(path, original)
        print(tr("Refreshed {path}.", path=path), flush=True)
