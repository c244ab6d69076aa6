"""The results, as text."""

import io
from collections import Counter
from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.project_tests.case import Case, Result


def print_details(case: Case, result: Result) -> None:
    parts = [*(finding.text() for finding in result.findings), *filter(None, [result.detail])]
    if parts:
        print(f"== {case.name}", "\n\n".join(parts), sep="\n", end="\n\n", flush=True)


def print_table(rows: Sequence[tuple[Case, Result]], soc: str) -> None:
    table = Table(tr("Case"), tr("Verdict"), tr("Findings"), tr("Estimate"), box=None, pad_edge=False)
    for case, result in rows:
        table.add_row(*map(Text, (case.name, tr(result.verdict.value), _kinds(result), _estimate(result))))
    Console(file=(text := io.StringIO()), width=1000).print(table)
    print(*map(str.rstrip, text.getvalue().splitlines()), sep="\n")
    counts = Counter(result.verdict for _, result in rows)
    print(f"\n{soc}:", commas(f"{count} {tr(verdict.value)}" for verdict, count in counts.items()))


def _kinds(result: Result) -> str:
    ordered = sorted(result.findings, key=lambda each: not each.is_error)
    return (
        commas(
            dict.fromkeys(each.kind if each.is_error else f"{each.kind} ({each.shown_severity})" for each in ordered)
        )
        or "-"
    )


def _estimate(result: Result) -> str:
    times = [each.estimated_us for each in result.launches if each.estimated_us is not None]
    if not times:
        return "-"
    mean = tr("{time:,.1f} µs", time=sum(times) / len(times))
    return mean if len(times) == 1 else f"{len(times)} × {mean}"
