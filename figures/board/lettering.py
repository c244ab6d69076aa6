"""Breaks a label into lines. SVG cannot, and the reader's font is unknown, so widths are those of a wide one."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from hub_kernel_ext.base.columns import pieces_of

_WIDE = r"\u2e80-\u9fff\uff00-\uffef"
_CLOSING = "，。、：；！？）」』”"
_EMS = {0.3: "iljI.,:;'|! ", 0.42: "tfr()[]-/", 0.86: "wWM+=<>×−→←≤≥÷%…", 0.98: "m"}  # of DejaVu Sans
_BOLD, _CODE_EMS = 1.13, 0.602


class Piece(NamedTuple):
    text: str
    is_code: bool


Line = list[Piece]


def has_words(label: str) -> bool:
    """Whether a translator must see it. Code stands between backticks."""
    return re.search(r"[^\W\d_]{2}", re.sub(r"`[^`]*`", " ", label)) is not None


def width_of(line: Line, size: float, *, bold: bool) -> float:
    letters = [(letter, piece.is_code) for piece in line for letter in piece.text]
    while letters and letters[-1][0] == " ":
        letters.pop()
    return size * sum(_ems(letter, is_code, bold) for letter, is_code in letters)


def _ems(letter: str, is_code: bool, bold: bool) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    usual = next((ems for ems, letters in _EMS.items() if letter in letters), 0.7 if letter.isupper() else 0.62)
    return _CODE_EMS if is_code else usual * (_BOLD if bold else 1)


def lines_of(label: str, width: float, size: float, *, bold: bool) -> list[Line]:
    lines: list[Line] = []
    for paragraph in label.split("\n"):
        words = list(_words(paragraph))
        filled = _filled(words, width, size, bold)
        if len(filled) > 1 and re.search(f"[{_WIDE}]", paragraph):
            # Chinese may break anywhere. It reads best after a comma, and with no character left alone on a line.
            narrower = (_filled(words, each, size, bold) for each in range(int(width / 2), int(width) + 1))
            halves = ((words[:at], words[at:]) for at in range(1, len(words)) if _ends_a_clause(words[at - 1]))
            cut = ([line for half in each for line in _filled(half, width, size, bold)] for each in halves)
            alike = [each for each in (*narrower, *cut, filled) if len(each) == len(filled)]
            filled = max(alike, key=lambda each: sum(map(_ends_a_clause, each)))
        lines += filled
    return lines


def _ends_a_clause(line: Line) -> bool:
    return line[-1].text.rstrip().endswith(tuple(_CLOSING))


def _filled(words: list[Line], width: float, size: float, bold: bool) -> list[Line]:
    lines: list[Line] = [[]]
    for word in words:
        if lines[-1] and width_of([*lines[-1], *word], size, bold=bold) > width:
            lines.append([])
        lines[-1] += word
    return lines


def _words(paragraph: str) -> Iterator[Line]:
    """Code is not broken, and keeps the punctuation that touches it."""
    word: Line = []
    for number, part in enumerate(paragraph.split("`")):
        for text in [part] if number % 2 else pieces_of(part):
            if (
                word
                and text.strip()
                and text[0] not in _CLOSING
                and re.search(rf"[ {_WIDE}]\0|\0[{_WIDE}]", f"{word[-1].text}\0{text}")
            ):
                yield word
                word = []
            word.append(Piece(text, is_code=number % 2 == 1))
    yield word
