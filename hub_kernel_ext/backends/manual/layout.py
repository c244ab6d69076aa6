"""The pieces of a page, as Markdown and as plain text for a tooltip."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from hub_kernel_ext.base.columns import wrap
from hub_kernel_ext.base.words import clauses, labelled, tr, with_aside

WIDTH = 88


class Section(NamedTuple):
    """Its parts are shown in this order."""

    heading: str = ""
    paragraphs: Sequence[str] = ()
    code: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()  # a name; its unit, range and default, if any has them; and a sentence
    items: Sequence[str] = ()
    language: str = "cpp"

    @property
    def is_empty(self) -> bool:
        return not (self.paragraphs or self.code or self.rows or self.items)

    def markdown(self) -> str:
        parts = [f"**{self.heading}**" if self.heading else "", *self.paragraphs]
        parts += [f"```{self.language}\n{self.code}\n```" if self.code else "", self._table()]
        parts.append("\n".join(f"- {each}" for each in self.items))
        return "\n\n".join(filter(None, parts))

    def text(self) -> str:
        lines = [self.heading, *(wrapped(each) for each in self.paragraphs), indent(self.code, "  ")]
        for name, *facts, sentence in self.rows:
            if facts and facts[-1]:
                facts[-1] = tr("default {value}", value=facts[-1])
            label = with_aside(name, clauses(filter(None, facts)))
            lines.append(wrapped(labelled(label, sentence), "  ", "      "))
        lines += [wrapped(each, "  - ", "    ") for each in self.items]
        return "\n".join(filter(None, lines))

    def _table(self) -> str:
        if not self.rows:
            return ""
        used = [at for at in range(len(self.header)) if any(row[at] for row in self.rows)]
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "\n".join(f"| {' | '.join(line[at].replace('|', _BAR) for at in used)} |" for line in lines)


_BAR = r"\|"


def wrapped(sentence: str, first: str = "", later: str = "") -> str:
    return wrap(sentence.replace("`", ""), WIDTH, first, later)


def wrapped_code(line: str, width: int = WIDTH - 2) -> str:
    """Breaks only after a comma."""
    first, *rest = re.split(r"(?<=,) ", line)
    lines = [first]
    for piece in rest:
        if len(lines[-1]) + 1 + len(piece) > width:
            lines.append(f"    {piece}")
        else:
            lines[-1] += f" {piece}"
    return "\n".join(lines)
