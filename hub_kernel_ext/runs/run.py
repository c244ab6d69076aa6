"""The value that learners see, check, compare and send: a record, with the verbs that act on it."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.hardware.profiler import pipe_times
from hub_kernel_ext.hardware.standalone import export_project
from hub_kernel_ext.records.comparison import Comparison
from hub_kernel_ext.records.failures import Mismatch
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.run_file import damaged, load_record, save_record
from hub_kernel_ext.runs.analysis import Analysis
from hub_kernel_ext.runtime.arrays import as_array
from hub_kernel_ext.runtime.comparison import compare_arrays
from hub_kernel_ext.runtime.entries import KernelCall
from hub_kernel_ext.runtime.inputs import Inputs
from hub_kernel_ext.runtime.launching import LaunchRecipe
from hub_kernel_ext.runtime.outcome import Live, Outcome, Recipe
from hub_kernel_ext.views.chrome_trace import save_trace
from hub_kernel_ext.views.notes import notes_of
from hub_kernel_ext.views.page import USUAL_PANELS, View, check_drawable, run_bundle, run_text
from hub_kernel_ext.views.result import summary


class Run(RunRecord, kw_only=True, dict=True, weakref=True):
    """What a launch or a program did. It displays as the result view."""

    _live: Live | None = None  # None if it was loaded

    @classmethod
    def _of(cls, record: RunRecord, live: Live | None, **changed: Any) -> Self:
        return cls(**({name: getattr(record, name) for name in RunRecord.__struct_fields__} | changed), _live=live)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A run that `save` wrote. It shows the same views. Nothing in the file is built or run."""
        record = load_record(Path(path))
        try:
            check_drawable(record)
        except Exception as error:
            raise damaged(Path(path), tr("its parts do not agree with each other")) from error
        return cls._of(record, None)

    def save(self, path: str | PathLike[str]) -> Path:
        """Writes the run, with its source and without its arrays. It replaces only another saved run."""
        save_record(self, Path(path))
        return Path(path)

    @property
    def notes(self) -> list[tuple[str, str]]:
        """The labelled facts below the verdict."""
        return notes_of(self)

    def expect(
        self, actual: Any, expected: Any, rtol: float | None = None, atol: float | None = None, *, partial: bool = False
    ) -> Self:
        """Raises Mismatch unless the arrays agree. The tolerances default by the dtype of `actual`.

        Elements that the launch never wrote prove nothing, and get a warning, unless `partial` says that it is meant.
        """
        changes = live_part(self).changes
        comparison = compare_arrays(changes.name_of(actual) if changes else None, actual, expected, rtol, atol)
        warning = changes.check(actual) if changes else None
        self.unchecked = changes.summary() if changes else []
        self._add(comparison)
        if comparison.name and isinstance(recipe := live_part(self).recipe, LaunchRecipe):
            recipe.kept.note_expected(comparison.name, as_array(expected))
        if not comparison.passed:
            raise Mismatch(summary(comparison), self)
        if warning and not (partial and warning.code != "unwritten-output.overwritten"):
            comparison.warning = warning
            if warning not in self.findings:
                self.findings.append(warning)
        return self

    def _add(self, comparison: Comparison) -> None:
        """A rerun cell checks the same array again, but no pass replaces a failure."""
        same_array = (each for each in self.comparisons if each.name and each.name == comparison.name)
        repeated = [each for each in same_array if each.passed or not comparison.passed]
        self.comparisons = [*(each for each in self.comparisons if each not in repeated), comparison]
        self.findings[:] = [each for each in self.findings if all(each is not old.warning for old in repeated)]

    def replay(self, **settings: object) -> Self:
        """The same run again, with more of the simulator's settings. It leaves the learner's arrays alone."""
        return self._of(*again(recipe_of(self, is_simulated=bool(settings)), **settings))

    def export(self, folder: str | PathLike[str]) -> Path:
        """Writes this launch, once `expect` has checked it, as a standalone CANN project."""
        return export_project(self, live_part(self).recipe, Path(folder))

    def profile(self) -> Self:
        """On an NPU, runs it again under `msprof op`, and shows each pipe's measured time beside its estimate."""
        self.pipe_times = pipe_times(self, live_part(self).recipe)
        return self

    def analysis(self) -> Analysis:
        """Where the estimated time goes, line by line, and how far it is from the floor."""
        return Analysis._of(self)

    def view(self, *names: str, core: int | None = None) -> View:
        """The result view with these of its pictures open: "result", "tiling", "memory", "timeline", "analysis".

        Without names, the first four. `core` picks the core whose timeline is drawn.
        """
        return View(run_bundle(self, names or USUAL_PANELS, core))

    def save_trace(self, path: str | PathLike[str]) -> Path:
        """Writes the estimated timeline as a Chrome trace, which Perfetto opens."""
        return save_trace(self, Path(path))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return run_bundle(self)

    def __repr__(self) -> str:
        return run_text(self)

    # msgspec's own would have IPython's and rich's printers list every field.
    __rich_repr__ = None  # type: ignore[assignment]


def live_part(run: Run) -> Live:
    if run._live is None:
        raise UsageError(
            tr(
                "This run was loaded from a file, which holds its views but not its arrays or its build. "
                "To check, step, repeat or export it, run its source again: that is in `run.sources`."
            )
        )
    return run._live


def recipe_of(run: Run, *, is_simulated: bool) -> Recipe:
    live = live_part(run)
    if (recipe := live.simulated if is_simulated and live.simulated else live.recipe) is None:
        raise UsageError(tr("This run cannot be repeated."))
    return recipe


def again(recipe: Recipe, **settings: object) -> Outcome:
    return recipe.again({f"ASCENDC_SIM_{name.upper()}": str(value) for name, value in settings.items()})


def kernel_call(run: Run) -> KernelCall | None:
    """None unless a Kernel was launched."""
    recipe = live_part(run).recipe
    return recipe.call if isinstance(recipe, LaunchRecipe) and isinstance(recipe.call, KernelCall) else None


def kept_inputs(run: Run) -> Inputs | None:
    recipe = live_part(run).recipe
    return recipe.kept.inputs() if isinstance(recipe, LaunchRecipe) else None
