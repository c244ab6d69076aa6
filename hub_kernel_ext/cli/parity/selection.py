"""All the trials, and the choice among them."""

from collections.abc import Sequence

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.cli.parity import exercises, instructions, kernels, projects
from hub_kernel_ext.cli.parity.trial import Trial


def chosen_trials(only: Sequence[str]) -> list[Trial]:
    """Each of `only` is a trial's path, or its first steps. None stands for all."""
    trials = [trial for part in (kernels, projects, instructions, exercises) for trial in part.trials()]
    for prefix in only:
        if not any(_is_under(trial, prefix) for trial in trials):
            near = [each for each in trials if _is_under(each, prefix.partition("/")[0])]
            names = [f"{each.part}/{each.name}" for each in near] or [each.part for each in trials]
            raise UsageError(
                tr(
                    "--only {name}: there is no such part. Try {names}.",
                    name=prefix,
                    names=commas(dict.fromkeys(names)),
                )
            )
    return [trial for trial in trials if not only or any(_is_under(trial, prefix) for prefix in only)]


def _is_under(trial: Trial, prefix: str) -> bool:
    return f"{trial.path}/".startswith(f"{prefix.rstrip('/')}/")
