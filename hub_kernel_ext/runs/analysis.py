"""Where the estimated time of a run, or of a block of code, goes."""

from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.words import clauses, commas, tr, trn, with_aside
from hub_kernel_ext.records.analysis import KernelAnalysis, Line, Wait, add_launches
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.views.analysis import analysis_pictures, analysis_text
from hub_kernel_ext.views.heading import Heading
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.trace import last_trace
from hub_kernel_ext.views.words import LONGEST_NAME, brief_time, shortened


class Analysis:
    """Estimates from the cost model. A line's times are those of the average core that works, summed over launches."""

    def __init__(self) -> None:
        self.kernels: list[KernelAnalysis] = []  # in the order of their first launches
        self._chips: dict[str, None] = {}
        self._left_out = 0
        self._measured_us = 0.0

    @classmethod
    def _of(cls, run: RunRecord) -> "Analysis":
        last_trace(run, "analysis")
        if run.has_errors:
            raise UsageError(tr("This run has errors, so its times mean nothing. Mend those first."))
        (analysis := cls())._add(run)
        if not analysis.kernels:
            raise UsageError(tr("This run was saved before runs had an analysis. Run its source again."))
        return analysis

    def _add(self, run: RunRecord) -> None:
        if not run.has_errors:
            add_launches(self.kernels, run.launches, run.sources)
        self._left_out += sum(run.has_errors or each.profile is None for each in run.launches)
        self._chips[run.check.soc if run.check and run.check.soc else run.soc] = None
        self._measured_us += run.measured_us or 0

    def __getitem__(self, name: str) -> "Analysis":
        """Of the launches of one kernel."""
        part = Analysis()
        part.kernels, part._chips = [each for each in self.kernels if each.name == name], self._chips
        if not part.kernels:
            known = commas(dict.fromkeys(each.name for each in self.kernels))
            raise ArgumentError(tr("No kernel called {name!r} ran. These did: {known}.", name=name, known=known))
        return part

    __iter__ = None  # Python would otherwise iterate through __getitem__

    @property
    def estimated_us(self) -> float:
        return sum(each.estimated_us for each in self.kernels)

    @property
    def floor_us(self) -> float:
        """For each launch, the higher of its two floors."""
        return sum(each.floor_us for each in self.kernels)

    @property
    def bandwidth_floor_us(self) -> float:
        return sum(each.bandwidth_floor_us for each in self.kernels)

    @property
    def compute_floor_us(self) -> float:
        return sum(each.compute_floor_us for each in self.kernels)

    @property
    def lines(self) -> list[Line]:
        """One for each source line and pipe, in the order of the source."""
        return [line for each in self.kernels for line in each.lines]

    @property
    def waits(self) -> list[Wait]:
        """The longest first."""
        return sorted((wait for each in self.kernels for wait in each.waits), key=lambda wait: -wait.waited_us)

    def _facts(self) -> list[str]:
        names = [shortened(each.name, LONGEST_NAME) for each in self.kernels]
        facts = names if len(names) < 2 else [trn("{count} kernel", "{count} kernels", len(names))]
        facts += [tr("simulated {soc}", soc=soc) for soc in self._chips]
        return [*facts, tr("measured {time}", time=brief_time(self._measured_us))] if self._measured_us else facts

    def _footnote(self) -> str:
        if self._left_out:
            return trn(
                "{count} launch is left out: it had errors, was not simulated, or came after its run's 256th.",
                "{count} launches are left out: each had errors, was not simulated, or came after its run's 256th.",
                self._left_out,
            )
        return "" if self.kernels else tr("No kernel was launched. PyTorch's own operators have no estimate.")

    def __repr__(self) -> str:
        title = with_aside(tr("Analysis"), clauses(self._facts()))
        return "\n".join([title, *analysis_text(self.kernels), self._footnote()]).rstrip("\n")

    def _repr_html_(self) -> str:
        heading, pictures = Heading("plain", tr("Analysis")), analysis_pictures(self.kernels)
        return render(
            "pictures.html", heading=heading, facts=self._facts(), pictures=pictures, footnote=self._footnote()
        )
