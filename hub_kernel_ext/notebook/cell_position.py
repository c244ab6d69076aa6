"""What IPython knows about a `%%ascendc` cell and does not pass to its magic."""

import re
from typing import Any, NamedTuple

from hub_kernel_ext.base import errors
from hub_kernel_ext.base.words import tr

_MAGIC = "%%ascendc"
_COMMENTS_THEN_MAGIC = re.compile(r"\A(?:\s*+(?:(?://|#)[^\n]*+|/\*.*?\*/))++\s*+(%%ascendc\w*)", re.DOTALL)


class Position(NamedTuple):
    cell_id: str | None = None  # JupyterLab's, which lasts through edits
    magic_line: int = 1


class Positions:
    """Follows the cells that a shell runs."""

    def __init__(self) -> None:
        self._latest = Position()

    def note(self, info: Any) -> None:
        """IPython's `pre_run_cell` event."""
        above, magic, _ = (info.raw_cell or "").partition(_MAGIC)
        is_ours = magic and not above.strip()
        self._latest = Position(info.cell_id, above.count("\n") + 1) if is_ours else Position()

    def take(self) -> Position:
        """Once, since a magic that Python code calls is not the cell itself."""
        position, self._latest = self._latest, Position()
        return position


def advise_on_lines_above_magic(lines: list[str]) -> list[str]:
    """An input transformer. Python would otherwise read the C++, and report a syntax error in it."""
    if not any(_MAGIC in line for line in lines) or not (found := _COMMENTS_THEN_MAGIC.match("".join(lines))):
        return lines
    advice = tr("`{magic}` must be the first line of its cell. Move the lines above it to below it.", magic=found[1])
    return [f"raise __import__({errors.__name__!r}, fromlist=['']).UsageError({advice!r})\n"]
