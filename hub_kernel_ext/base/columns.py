"""Lays text out for a terminal, in which a Chinese character takes two columns and a line may end after it."""

import re

from rich.cells import cell_len

_WIDE = r"\u2e80-\u9fff\uff00-\uffef"
_PIECE = re.compile(rf"[（「『“]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[，。、：；！？）」』”]* *| +")


def pieces_of(paragraph: str) -> list[str]:
    """A line may end after each. None begins with a closing mark."""
    return _PIECE.findall(paragraph)


def wrap(text: str, width: int, first: str = "", later: str = "") -> str:
    lines, is_empty = [first], True
    for piece in pieces_of(" ".join(text.split())):
        if not is_empty and cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append(later)
        lines[-1], is_empty = lines[-1] + piece, False
    return "" if is_empty else "\n".join(line.rstrip() for line in lines)


def to_left(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def to_right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text
