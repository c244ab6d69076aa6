"""Time budgets. Each is a ratio to the solution's own estimate, which is stored for a course without solutions."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import PositiveFloat, RootModel

from hub_kernel_ext.backends import of_family, simulator
from hub_kernel_ext.backends.chips import models_like
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.exercise import Exercise, read_toml
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.course.trials import RejectedTrial, Solution, Trial
from hub_kernel_ext.toolchain.build import Options

ESTIMATES_NAME = "estimates.toml"
_HEADING = (
    "# The solution's estimated time in µs, by case and chip. `ascendc-hub verify --write-estimates` writes it.\n"
)
_TOLERANCE = 0.005

_Estimates = RootModel[dict[str, dict[str, PositiveFloat]]]


def check_budgets(exercise: Exercise, trials: Sequence[Trial], solution: Solution) -> Iterator[str]:
    """Gives a remark for each budget that is met."""
    for trial in trials:
        budgets: list[tuple[float, float | None]] = (
            [(trial.case["budget_us"], None)] if "budget_us" in trial.case else []
        )
        if ratio := exercise.manifest.budget_ratio(trial.case):
            budgets.append((ratio * estimate_of(solution, trial.case), ratio))
        for budget, ratio in budgets:
            words = tr(
                "an estimated {time:.2f} µs against a budget of {budget:g} µs",
                time=trial.estimated_us,
                budget=round(budget, 2),
            )
            if ratio:
                words = tr("{times}, which is {ratio:g} times our solution's time", times=words, ratio=ratio)
            if trial.estimated_us > budget:
                raise RejectedTrial(
                    "over-budget", tr("The numbers are right, but the run takes {words}.", words=words), trial
                )
            yield tr("The run takes {words}.", words=words)


def estimate_of(solution: Solution, case: Case) -> float:
    if trial := solution.trial(case):
        return trial.estimated_us
    exercise, soc = solution.exercise, solution.options.backend.soc
    if stored := stored_estimates(exercise).get(exercise.manifest.label(case), {}).get(soc):
        return stored
    raise UsageError(
        tr("{id} has a budget, but no solution that passes, and no estimate of one on {soc}.", id=exercise.id, soc=soc)
    )


def stored_estimates(exercise: Exercise) -> dict[str, dict[str, float]]:
    path = exercise.folder / ESTIMATES_NAME
    return read_toml(path, _Estimates).root if path.exists() else {}


def _budgeted(exercise: Exercise) -> dict[str, Case]:
    manifest = exercise.manifest
    cases = manifest.expanded_cases(exercise.id)
    return {manifest.label(case): case for case in cases if manifest.budget_ratio(case) or manifest.is_timed(case)}


def faults_of_estimates(exercise: Exercise, options: Options) -> Iterator[str]:
    """Every chip must be listed, and the chosen one's figures must be today's."""
    options = replace(options, backend=of_family(options.backend, exercise.manifest.soc))
    stored, cases, soc = stored_estimates(exercise), _budgeted(exercise), options.backend.soc
    advice = tr("run `ascendc-hub verify --write-estimates`")
    models = frozenset(models_like(exercise.manifest.soc))
    if {label: set(chips) for label, chips in stored.items()} != dict.fromkeys(cases, models):
        yield tr(
            "{file} does not list each budget's case for each chip; {advice}",
            file=ESTIMATES_NAME,
            advice=advice,
        )
    elif options.backend.abilities.reports:
        solution = Solution(exercise, options)
        for label, case in cases.items():
            if not math.isclose(now := estimate_of(solution, case), stored[label][soc], rel_tol=_TOLERANCE):
                yield tr(
                    "{file} has {stored:g} µs for {label}, but it is now {now:.5g}; {advice}",
                    file=ESTIMATES_NAME,
                    stored=stored[label][soc],
                    label=label,
                    now=now,
                    advice=advice,
                )


def write_estimates(exercise: Exercise) -> None:
    path, cases = exercise.folder / ESTIMATES_NAME, _budgeted(exercise)
    tables: dict[str, list[str]] = {label: [] for label in cases}
    for soc in models_like(exercise.manifest.soc):
        solution = Solution(exercise, Options(simulator(soc)))
        for label, case in cases.items():
            if (trial := solution.trial(case)) is None:
                raise UsageError(
                    tr("{id} has no solution that passes {label} on {soc}.", id=exercise.id, label=label, soc=soc)
                )
            tables[label].append(f"{soc} = {trial.estimated_us:.5g}\n")
    if tables:
        texts = (f"\n[{json.dumps(label, ensure_ascii=False)}]\n{''.join(rows)}" for label, rows in tables.items())
        path.write_text(_HEADING + "".join(texts), encoding="utf-8")
    else:
        path.unlink(missing_ok=True)
