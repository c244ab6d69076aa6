"""Runs an answer on an exercise's cases, smallest first, and stops at the first that fails."""

import time
from dataclasses import dataclass, field, replace

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.cells import Built
from hub_kernel_ext.course.answer import Rejected
from hub_kernel_ext.course.budgets import check_budgets
from hub_kernel_ext.course.demands import check_demands
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.course.names import check_names, check_solution_is_not_included
from hub_kernel_ext.course.side_effects import check_inputs_are_kept, check_outputs_are_fresh
from hub_kernel_ext.course.trials import RejectedTrial, Solution, Trial, build_answer
from hub_kernel_ext.errors import CompileError, KernelError, Mismatch, UsageError
from hub_kernel_ext.findings import Finding
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

_PATIENCE_SECONDS = 0.7


@dataclass(repr=False)
class Verdict:
    """How an answer did. `reason` is empty after a pass, and otherwise a kind of finding or one of: mismatch,
    changed-input, over-budget, requirement, interface, exit-status."""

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


def grade(exercise: Exercise, main: SourceFile, options: Options, seed: str = "", *, own_files: bool = True) -> Verdict:
    """A wrong answer gives a verdict. Only a fault of the machine or of the exercise raises.

    Without `own_files`, the learner's project in the working directory is ignored.
    """
    if missing := exercise.missing_packages:
        raise UsageError(f"{exercise.id} needs {' and '.join(missing)}: run `pip install {' '.join(missing)}`.")
    options = replace(options, timeout=options.timeout or exercise.manifest.seconds)
    if options.backend.name != "sim":
        # A device reports few mistakes and makes no estimate, so an answer must pass on the simulator too.
        verdict = grade(exercise, main, replace(options, backend=choose_backend("sim")), seed, own_files=own_files)
        if not verdict.passed:
            return verdict
    cases = exercise.manifest.expanded_cases(exercise.id + seed)
    verdict = Verdict(exercise, options.backend.name, len(cases))
    try:
        verdict.built = build_answer(exercise, main, options, own_files=own_files)
        trials = _run_cases(verdict, verdict.built, cases, seed)
        check_solution_is_not_included(exercise, options.sources_of(main))
        if verdict.backend == "sim":
            _judge_conduct(verdict, main, options, trials, Solution(exercise, options, seed))
    except RejectedTrial as rejection:
        verdict.reason, verdict.message, verdict.run = rejection.reason, str(rejection), rejection.run
        verdict.findings = rejection.run.findings if rejection.run else []
        verdict.case, verdict.passed_cases = rejection.trial.case, cases.index(rejection.trial.case)
    except Rejected as rejection:
        verdict.reason, verdict.message = rejection.reason, str(rejection)
    except Mismatch as error:
        verdict.reason, verdict.run, verdict.findings = "mismatch", error.run, error.findings
    except (CompileError, KernelError) as error:
        verdict.reason = next((each.kind for each in error.findings if each.is_error), "exit-status")
        verdict.run, verdict.findings = getattr(error, "run", None), error.findings
    return verdict


def _run_cases(verdict: Verdict, built: Built, cases: list[Case], seed: str) -> list[Trial]:
    exercise, started = verdict.exercise, time.monotonic()
    label, trials = f"Grading {exercise.id}", [Trial(case) for case in cases]
    try:
        for trial in trials:
            if time.monotonic() - started > _PATIENCE_SECONDS:
                show_progress(label, verdict.passed_cases, len(cases))
            verdict.case = trial.case
            try:
                trial.run(exercise, built, seed)
            finally:
                verdict.run = trial.runs[-1] if trial.runs else None
            _check_warnings(exercise, trial)
            verdict.passed_cases += 1
    finally:
        show_progress(label, len(cases), len(cases))
    verdict.case = None
    return trials


def _check_warnings(exercise: Exercise, trial: Trial) -> None:
    for run in trial.runs:
        for finding in run.findings:
            if finding.kind in exercise.manifest.forbidden_warnings:
                message = "The numbers are right, but this exercise does not allow this warning."
                raise RejectedTrial(finding.kind, message, trial, run)


def _judge_conduct(
    verdict: Verdict, main: SourceFile, options: Options, trials: list[Trial], solution: Solution
) -> None:
    """How the answer came by its right numbers."""
    exercise = verdict.exercise
    try:
        check_inputs_are_kept(exercise, trials, solution)
        check_outputs_are_fresh(exercise, trials, solution)
        verdict.remarks += check_budgets(exercise, trials, solution)
        check_demands(exercise.manifest, trials)
        check_names(exercise, main, options, trials, solution)
    finally:
        if solution.was_built and verdict.built and verdict.built.extension:
            # The solution's operators have taken the place of the answer's in `torch.ops`.
            verdict.built = build_answer(exercise, main, options)
