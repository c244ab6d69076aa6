"""The source with each line's time on each pipe, and what its waits are for."""

from collections import defaultdict
from pathlib import PurePath
from textwrap import dedent

from hub_kernel_ext.base.columns import to_right
from hub_kernel_ext.base.words import tr, tr_later, trc, trn
from hub_kernel_ext.records.analysis import KernelAnalysis, Line, Wait
from hub_kernel_ext.records.finding import CELL, Place
from hub_kernel_ext.views.picture import Bar, ListedLine, Mark, Picture
from hub_kernel_ext.views.trace import PIPE_ROLES, role_of
from hub_kernel_ext.views.words import LONGEST_NAME, brief_time, shortened, three_digits

MOST_LINES = 80
MOST_WAITS = 8
MOST_CONFLICTS = 5
LONGEST_GAP = 3  # lines without work, that are shown between two with work
LEAST_SHARE = 0.002  # of the estimate: a shorter wait or conflict is not worth a sentence

_MEANS = {
    "queue": tr_later("the queue `{name}` ({sync})"),
    "flag": tr_later("the flag `{name}` ({sync})"),
    "barrier": tr_later("a barrier ({sync})"),
    "cores": tr_later("the cross-core flag {name} ({sync})"),
    "compiler": tr_later("a wait that the compiler inserts"),
    "mutex": tr_later("a mutex"),
    "unit": tr_later("the unit flag"),
    "matmul": tr_later("one of Matmul's own flags"),
}
_UNNAMED = {"queue": tr_later("a queue ({sync})"), "cores": tr_later("a meeting of cores ({sync})")}


def _column_names() -> tuple[str, ...]:
    return tr("pipe"), tr("busy"), tr("waits"), trc("hands an instruction to its pipe", "issue")


def listing_picture(kernel: KernelAnalysis) -> Picture:
    lines = kernel.lines
    shown = set(map(id, sorted(lines, key=lambda each: -_whole(each))[:MOST_LINES]))
    by_file: dict[str | None, list[Line]] = defaultdict(list)
    for line in lines:
        if id(line) in shown:
            by_file[line.file].append(line)
    picture = Picture(tr("Microseconds of each line, on the average core that works:"))
    cells = _Cells(max(map(_whole, lines), default=0) or 1, len({each.cube for each in lines}) > 1)
    for file, own in by_file.items():
        if file is None:
            picture.listing.append(ListedLine(None, tr("library code"), is_heading=True))
            picture.listing += [cells.row(None, each.call, each) for each in own]
            continue
        if file != CELL or len(by_file) > 1:
            picture.listing.append(ListedLine(None, tr("the cell") if file == CELL else file, is_heading=True))
        picture.listing += _of_file(file, kernel.sources.get(file, "").split("\n"), own, cells)
    pipes = [pipe for pipe in PIPE_ROLES if any(each.pipe == pipe for each in lines)]
    picture.legend = [*((pipe, role_of(pipe)) for pipe in pipes), ("wait", tr("waiting"))]
    if any(each.conflict_us for each in lines):
        picture.legend.append(("gap", tr("bank conflicts")))
    if (hidden := len(lines) - MOST_LINES) > 0:
        picture.remarks.append(trn("Not shown: {count} quicker line.", "Not shown: {count} quicker lines.", hidden))
    return picture


def _whole(line: Line) -> float:
    return line.busy_us + line.waited_us


class _Cells:
    def __init__(self, longest: float, is_mixed: bool) -> None:
        self._longest, self._is_mixed = longest, is_mixed

    def row(self, place: Place | None, text: str, line: Line, is_first: bool = True) -> ListedLine:
        waited, busy, lost = (time / self._longest for time in (line.waited_us, line.busy_us, line.conflict_us))
        often = trn("{call}, {count:,} time", "{call}, {count:,} times", line.count, call=line.call)
        marks = [
            Mark("wait", tr("waiting"), [Bar(0, waited)] * bool(waited)),
            Mark(line.pipe, often if line.count else line.call, [Bar(waited, busy)] * bool(busy)),
            Mark("gap", tr("bank conflicts"), [Bar(waited + busy - lost, lost)] * (lost > LEAST_SHARE)),
        ]
        pipe = tr("cube {pipe}", pipe=line.pipe) if self._is_mixed and line.cube else line.pipe
        times = (three_digits(time) if time else "" for time in (line.busy_us, line.waited_us, line.issue_us))
        listed = ListedLine(place, text, [mark for mark in marks if mark.bars], (pipe, *times))
        return listed if is_first else listed._replace(place=None, text="" if place else text)


def _of_file(file: str, source: list[str], lines: list[Line], cells: _Cells) -> list[ListedLine]:
    by_number: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        by_number[line.line or 0].append(line)
    numbers: list[int] = []
    for number in sorted(by_number):
        is_near = numbers and number - numbers[-1] <= LONGEST_GAP + 1
        numbers += range(numbers[-1] + 1, number + 1) if is_near else [number]
    texts = dedent("\n".join("".join(source[number - 1 : number]).expandtabs(4) for number in numbers)).split("\n")
    rows: list[ListedLine] = []
    for before, number, text in zip([numbers[0] - 1, *numbers], numbers, texts, strict=False):
        rows += [ListedLine(None, "⋮")] * (number > before + 1)
        text = shortened(text.rstrip(), 160)
        own = [cells.row(each.place, text, each, not at) for at, each in enumerate(by_number.get(number, ()))]
        rows += own or [ListedLine(Place(file, number, "".join(source[number - 1 : number])), text)] * bool(text)
    return rows


def listing_text(rows: list[ListedLine]) -> list[str]:
    """Only the lines with work."""
    from rich.cells import cell_len

    table = [(tr("line"), *_column_names(), "")]
    for row in rows:
        if row.cells:
            table.append((str(row.place.line) if row.place else "", *row.cells, shortened(row.text.strip(), 70)))
        elif row.is_heading:
            table.append(("",) * 5 + (f"[{row.text}]",))
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    padded = ([to_right(cell, width) for cell, width in zip(row[:-1], widths, strict=False)] for row in table)
    return ["  ".join([*cells, row[-1]]).rstrip() for cells, row in zip(padded, table, strict=True)]


def waits_picture(kernel: KernelAnalysis) -> Picture:
    waits = [each for each in kernel.waits if each.waited_us >= LEAST_SHARE * kernel.estimated_us]
    if not waits:
        return Picture(tr("No pipe waits for long."))
    picture = Picture(tr("The longest waits:"), items=list(map(_wait_sentence, waits[:MOST_WAITS])))
    if (hidden := len(waits) - MOST_WAITS) > 0:
        picture.remarks.append(tr("`analysis().waits` has {count} more.", count=hidden))
    return picture


def _wait_sentence(wait: Wait) -> str:
    template = _MEANS[wait.through] if wait.name else _UNNAMED.get(wait.through, _MEANS[wait.through])
    means = tr(template, name=shortened(wait.name, LONGEST_NAME), sync=_call(wait.sync_call, wait.sync_place))
    facts = {
        "call": _call(wait.call, wait.place),
        "pipe": wait.pipe,
        "time": brief_time(wait.waited_us),
        "means": means,
    }
    if not wait.cause_call:
        return tr("{call} ({pipe}) waits {time} at {means}.", **facts)
    cause = _call(wait.cause_call, wait.cause_place)
    return tr(
        "{call} ({pipe}) waits {time} for {cause} ({other}), at {means}.", cause=cause, other=wait.cause_pipe, **facts
    )


def conflicts_picture(kernel: KernelAnalysis) -> Picture | None:
    if "V" not in kernel.units:
        return None
    lines = [each for each in kernel.lines if each.conflict_us >= LEAST_SHARE * kernel.estimated_us]
    if not lines:
        return Picture(tr("No line loses much to bank conflicts."))
    items = [
        tr(
            "{call} loses {time}, which is {share:.0%} of its time.",
            call=_call(each.call, each.place),
            time=brief_time(each.conflict_us),
            share=each.conflict_us / each.busy_us,
        )
        for each in sorted(lines, key=lambda each: -each.conflict_us)[:MOST_CONFLICTS]
    ]
    advice = tr(
        "Blocks that lie a multiple of 512 bytes apart share a group of banks. "
        "Pad a buffer or a row, so that a repeat's blocks spread over the groups."
    )
    if kernel.has_threads:
        advice = tr("For threads, words that lie a multiple of 256 bytes apart share a bank. Pad each row by 8 bytes.")
    return Picture(tr("Bank conflicts:"), items=items, remarks=[advice])


def _call(call: str, place: Place | None) -> str:
    """The listing above has the file's whole path."""
    if place is None:
        return call
    return tr(
        "{call} on {place}", call=call, place=shortened(str(Place(PurePath(place.file).name, place.line)), LONGEST_NAME)
    )
