"""Runs an answer on an exercise's cases, smallest first, and stops at the first that fails."""

import time
from dataclasses import replace

from hub_kernel_ext.backends import of_family, policy_of, reporting
from hub_kernel_ext.backends.routes import already_checked
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import listed, tr
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.course.answer import Rejected
from hub_kernel_ext.course.budgets import check_budgets
from hub_kernel_ext.course.demands import check_demands
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.course.medals import award_for
from hub_kernel_ext.course.names import check_names, check_solution_is_not_included
from hub_kernel_ext.course.side_effects import check_inputs_are_kept, check_outputs_are_fresh
from hub_kernel_ext.course.trials import RejectedTrial, Solution, Trial, build_answer
from hub_kernel_ext.course.verdict import Verdict
from hub_kernel_ext.records.failures import CompileError, KernelError, Mismatch
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile, Sources
from hub_kernel_ext.views.route import device_lacks
from hub_kernel_ext.views.words import microseconds

_PATIENCE_SECONDS = 0.7


def grade(exercise: Exercise, main: SourceFile, options: Options, seed: str = "", *, own_files: bool = True) -> Verdict:
    """A wrong answer gives a verdict. Only a fault of the machine or of the exercise raises.

    Without `own_files`, the learner's project in the working directory is ignored.
    """
    options = replace(options, backend=of_family(options.backend, exercise.manifest.soc))
    # A device reports few mistakes and makes no estimate, so it is sent only what has passed on the simulator.
    simulated = grade_on(
        exercise, main, replace(options, backend=reporting(options.backend)), seed, own_files=own_files
    )
    if (policy := policy_of(options.backend)) is None:
        return simulated
    if not simulated.passed:
        simulated.remarks.append(tr("An answer goes to the NPU once it passes on the simulator."))
        return simulated
    try:
        with already_checked():
            verdict = grade_on(exercise, main, options, seed, own_files=own_files)
    except UsageError as error:
        if policy.is_required:
            raise
        simulated.remarks.append(device_lacks(str(error)))
        if simulated.built and simulated.built.extension:
            # The failed build took its operators out of `torch.ops`.
            simulated.built = build_answer(exercise, main, simulated.built.extension.build.options)
        return simulated
    verdict.award = simulated.award if verdict.passed else None
    verdict.remarks += [*simulated.remarks, _on_the_device(verdict)]
    return verdict


def _on_the_device(verdict: Verdict) -> str:
    if not verdict.passed:
        return tr("It passes on the simulator, and fails on the NPU.")
    if verdict.run and verdict.run.measured_us:
        time = microseconds(verdict.run.measured_us)
        return tr("It passes on the simulator and on the NPU, where its last launch took {time}.", time=time)
    return tr("It passes on the simulator and on the NPU.")


def grade_on(exercise: Exercise, main: SourceFile, options: Options, seed: str = "", *, own_files: bool) -> Verdict:
    """On this back end alone."""
    if missing := exercise.missing_packages:
        raise UsageError(
            tr(
                "{id} needs {packages}: run `pip install {names}`.",
                id=exercise.id,
                packages=listed(missing),
                names=" ".join(missing),
            )
        )
    seconds = options.timeout or exercise.manifest.seconds
    options = replace(options, timeout=seconds, allowed=frozenset(), is_graded=True)
    cases = exercise.manifest.expanded_cases(exercise.id + seed)
    verdict = Verdict(exercise, options.backend.name, len(cases))
    try:
        verdict.built = build_answer(exercise, main, options, own_files=own_files)
        trials = _run_cases(verdict, verdict.built, cases, seed)
        sources = options.sources_of(main)
        check_solution_is_not_included(exercise, sources)
        if options.backend.abilities.reports:
            _judge_conduct(verdict, sources, options, trials, Solution(exercise, options, seed))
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
    label, trials = tr("Grading {id}", id=exercise.id), [Trial(case) for case in cases]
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
                message = tr("The numbers are right, but this exercise does not allow this warning.")
                raise RejectedTrial(finding.kind, message, trial, run)


def _judge_conduct(
    verdict: Verdict, sources: Sources, options: Options, trials: list[Trial], solution: Solution
) -> None:
    """How the answer came by its right numbers."""
    exercise = verdict.exercise
    try:
        check_inputs_are_kept(exercise, trials, solution)
        check_outputs_are_fresh(exercise, trials, solution)
        verdict.remarks += check_budgets(exercise, trials, solution)
        check_demands(exercise.manifest, trials)
        check_names(exercise, sources, options.defines, trials, solution)
        verdict.award = award_for(trials, solution)
    finally:
        if solution.was_built and verdict.built and verdict.built.extension:
            # The solution's operators have taken the place of the answer's in `torch.ops`.
            verdict.built = build_answer(exercise, sources.main, options)
