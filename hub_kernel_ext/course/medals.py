"""Ranks a pass by its estimated time on the timed cases, against the solution's."""

from collections.abc import Sequence
from typing import NamedTuple

from hub_kernel_ext.base.words import sentences, tr, tr_later
from hub_kernel_ext.course.budgets import estimate_of, stored_estimates
from hub_kernel_ext.course.trials import Solution, Trial
from hub_kernel_ext.runs.run import Run

GOLD = "gold"
_MOST_RATIOS = {GOLD: 1.1, "silver": 1.5}
_NAMES = {GOLD: tr_later("Gold"), "silver": tr_later("Silver"), "bronze": tr_later("Bronze")}


def name_of_medal(medal: object) -> str:
    """Empty for what is no medal."""
    return tr(_NAMES[medal]) if isinstance(medal, str) and medal in _NAMES else ""


class Award(NamedTuple):
    medal: str
    ratio: float
    words: str
    slowest: Run | None  # of the case that lost most time


def award_for(trials: Sequence[Trial], solution: Solution) -> Award | None:
    manifest = solution.exercise.manifest
    if not (timed := [(each, _time_of(solution, each)) for each in trials if manifest.is_timed(each.case)]):
        return None
    time = sum(trial.estimated_us for trial, _ in timed)
    ratio = round(time / sum(ours for _, ours in timed), 2)
    medal = next((name for name, most in _MOST_RATIOS.items() if ratio <= most), "bronze")
    words = tr(
        "{medal}: the timed cases take an estimated {time:.1f} µs, {ratio:.2f} times our solution's.",
        medal=name_of_medal(medal),
        time=time,
        ratio=ratio,
    )
    slowest, _ = max(timed, key=lambda pair: pair[0].estimated_us - pair[1])
    if better := [name for name, most in _MOST_RATIOS.items() if most < ratio]:
        advice = tr(
            "{medal} needs {most:g} or less. You lose most at `{case}`, which is shown below.",
            medal=name_of_medal(better[-1]),
            most=_MOST_RATIOS[better[-1]],
            case=manifest.label(slowest.case),
        )
        words = sentences(words, advice)
    return Award(medal, ratio, words, next(reversed(slowest.runs), None))


def _time_of(solution: Solution, trial: Trial) -> float:
    """The stored figure spares a second project's build. `verify` keeps it true."""
    stored = stored_estimates(solution.exercise).get(solution.exercise.manifest.label(trial.case), {})
    return (stored.get(trial.runs[0].soc) if trial.runs else None) or estimate_of(solution, trial.case)
