"""A corner of one buffer's values, with a line on the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import sentences, tr, trn
from hub_kernel_ext.views.digits import told_apart
from hub_kernel_ext.widgets.stepping.contents import Masked

ROWS, COLUMNS = 8, 8
UNWRITTEN = "·"


class Table(NamedTuple):
    caption: str
    rows: list[list[str]] = []  # the first names the columns, and each begins with its own name  # noqa: RUF012


def texts_of(values: Masked) -> list[str]:
    texts = iter(told_apart([each.item() for each in values.compressed()], 4))
    return [UNWRITTEN if is_masked else next(texts) for is_masked in np.ma.getmaskarray(values).ravel()]


def table_of(name: str, values: Masked, origin: Sequence[int]) -> Table:
    """`origin` is the index of the first value shown. Missing numbers are 0."""
    shape = f"{values.dtype}[{', '.join(map(str, values.shape))}]"
    caption = sentences(tr("`{name}` is {shape}.", name=name, shape=shape), _summary(values))
    index = [*origin, *[0] * (values.ndim - len(origin))]
    if not values.count():
        return Table(caption)
    if len(index) > values.ndim or not all(0 <= at < size for at, size in zip(index, values.shape, strict=False)):
        raise ArgumentError(
            tr("{index} is outside `{name}`, which is {shape}.", index=list(origin), name=name, shape=shape)
        )
    if values.ndim == 1:
        shown = values[index[0] : index[0] + ROWS * COLUMNS]
        columns = [f"+{at}" for at in range(min(COLUMNS, shown.size))]
        labels = [f"[{at}]" for at in range(index[0], index[0] + shown.size, COLUMNS)]
    else:
        *outer, top, left = index
        shown = values[tuple(outer)][top : top + ROWS, left : left + COLUMNS]
        columns = [str(left + at) for at in range(shown.shape[1])]
        labels = [str([*outer, top + at]) for at in range(shown.shape[0])]
    texts, width = texts_of(shown), len(columns)
    texts += [""] * (-len(texts) % width)
    return Table(caption, [["", *columns], *([label, *texts[at * width :][:width]] for at, label in enumerate(labels))])


def _summary(values: Masked) -> str:
    written = values.compressed()
    if not written.size:
        return tr("Nothing in it is written.")
    is_nan = written != written
    facts = []
    if written.size < values.size:
        facts.append(trn("{count:,} element is written.", "{count:,} elements are written.", written.size))
    if not is_nan.all() and written.dtype.kind != "c":
        least, most = told_apart([written[~is_nan].min().item(), written[~is_nan].max().item()], 4)
        facts.append(tr("Its values go from {least} to {most}.", least=least, most=most))
    if nans := int(is_nan.sum()):
        facts.append(trn("{count:,} is NaN.", "{count:,} are NaN.", nans))
    return sentences(*facts)
