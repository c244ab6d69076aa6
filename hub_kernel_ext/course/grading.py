"""Runs an answer on an exercise's cases, smallest first, and stops at the first that fails."""

import tempfile
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import numpy as np

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.cells import Built, build_cell, build_project_file
from hub_kernel_ext.course.answer import Answer, Rejected
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.errors import CompileError, KernelError, Mismatch, UsageError
from hub_kernel_ext.findings import Finding
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.runtime.run import Run, observing_runs
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_PATIENCE_SECONDS = 0.7


@dataclass(repr=False)
class Verdict:
    """How an answer did. `reason` is empty after a pass, and otherwise a kind of finding or one of: mismatch,
    over-budget, requirement, interface, exit-status."""

    exercise: Exercise
    backend: str
    total: int
    passed_cases: int = 0
    reason: str = ""
    message: str = ""
    case: Case | None = None
    run: Run | None = None
    findings: list[Finding] = field(default_factory=list)
    built: Built | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.reason

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hub_kernel_ext.course.pages import verdict_bundle

        return verdict_bundle(self)

    def __repr__(self) -> str:
        from hub_kernel_ext.course.pages import verdict_text

        return verdict_text(self)


def grade(exercise: Exercise, main: SourceFile, options: Options, seed: str = "") -> Verdict:
    """A wrong answer gives a verdict. Only a fault of the machine or of the exercise raises."""
    if missing := exercise.missing_packages:
        raise UsageError(f"{exercise.id} needs {' and '.join(missing)}: run `pip install {' '.join(missing)}`.")
    options = replace(options, timeout=options.timeout or exercise.manifest.seconds)
    if options.backend.name != "sim":
        # A device reports few mistakes and makes no estimate, so an answer must pass on the simulator too.
        verdict = grade(exercise, main, replace(options, backend=choose_backend("sim")), seed)
        if not verdict.passed:
            return verdict
    cases = exercise.manifest.expanded_cases(exercise.id + seed)
    verdict = Verdict(exercise, options.backend.name, len(cases))
    try:
        sources = options.sources_of(_with_harness(exercise, main))
        if exercise.manifest.stands_for:
            verdict.built = build_project_file(main, exercise.folder / exercise.manifest.stands_for, options)
        else:
            verdict.built = build_cell(sources, options, exercise.manifest.instances)
        _run_cases(verdict, verdict.built, cases, seed)
        _check_names(exercise, main, sources)
    except Rejected as rejection:
        verdict.reason, verdict.message = rejection.reason, str(rejection)
    except Mismatch as error:
        verdict.reason, verdict.run, verdict.findings = "mismatch", error.run, error.findings
    except (CompileError, KernelError) as error:
        verdict.reason = next((each.kind for each in error.findings if each.is_error), "exit-status")
        verdict.run, verdict.findings = getattr(error, "run", None), error.findings
    return verdict


def _with_harness(exercise: Exercise, main: SourceFile) -> SourceFile:
    if exercise.manifest.harness is None:
        return main
    include = f'\n\n#include "{exercise.folder / exercise.manifest.harness}"\n'
    return SourceFile(main.name, main.text + include, main.folder)


def _run_cases(verdict: Verdict, built: Built, cases: list[Case], seed: str) -> None:
    exercise, started = verdict.exercise, time.monotonic()
    label = f"Grading {exercise.id}"
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as folder:
        try:
            for case in cases:
                if time.monotonic() - started > _PATIENCE_SECONDS:
                    show_progress(label, verdict.passed_cases, len(cases))
                verdict.case = case
                _run_case(verdict, Answer(built, Path(folder)), case, seed)
                verdict.passed_cases += 1
        finally:
            show_progress(label, len(cases), len(cases))
    verdict.case = None


def _run_case(verdict: Verdict, answer: Answer, case: Case, seed: str) -> None:
    exercise, parameters = verdict.exercise, dict(case)
    budget = parameters.pop("budget_us", None)
    generator = np.random.default_rng(Random(f"{exercise.id}{seed}{case}").getrandbits(64))
    check = exercise.check
    with observing_runs() as runs:
        try:
            check(answer, generator, **parameters)
        except UsageError as error:
            raise Rejected("interface", f"{error} Keep the names and parameters of the starter.") from error
        finally:
            verdict.run = runs[-1] if runs else None
    for run in runs:
        if warnings := [each for each in run.findings if each.kind in exercise.manifest.forbidden_warnings]:
            verdict.run, verdict.findings = run, run.findings
            raise Rejected(warnings[0].kind, "The numbers are right, but this exercise does not allow this warning.")
    if budget is not None and verdict.backend == "sim":
        spent = sum(run.estimated_us or 0 for run in runs)
        words = f"an estimated {spent:.1f} µs against a budget of {budget:g} µs"
        if spent > budget:
            raise Rejected("over-budget", f"The numbers are right, but the run takes {words}.")
        verdict.remarks.append(f"The run takes {words}.")


def _check_names(exercise: Exercise, main: SourceFile, sources: Sources) -> None:
    solution = exercise.file("solution")
    if solution and any(Path(file.name).resolve() == solution.resolve() for file in sources.files[1:]):
        raise Rejected("requirement", "Including the solution is not an answer.")
    for name in exercise.manifest.uses:
        if not any(name in file.outline.names for file in sources.learner_files):
            raise Rejected("requirement", f"The numbers are right, but this exercise asks you to use `{name}`.")
    for name in exercise.manifest.avoids:
        if name in main.outline.names:
            raise Rejected("requirement", f"The numbers are right, but this exercise asks you to do without `{name}`.")
