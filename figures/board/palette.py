"""The colours. A pipe has the one that a run's timeline gives it."""

from typing import Literal

Tone = Literal["plain", "frame", "empty", "memory", "S", "MTE2", "V", "MTE3", "MTE1", "M", "FIX", "in", "out", "bad"]

# The same in both themes, under dark letters.
FILLS: dict[Tone, str] = {
    "memory": "#dfe3e8",
    "S": "#b4b4b4",
    "MTE2": "#6cbdec",
    "V": "#4cc7a4",
    "MTE3": "#efb33e",
    "MTE1": "#a9b1f2",
    "M": "#dc9cc0",
    "FIX": "#efb33e",
    "in": "#bfe2f7",
    "out": "#f8dda5",
    "bad": "#f59a80",
}
_LIGHT = {
    "paper": "#ffffff",
    "ink": "#1f2328",
    "dim": "#59636e",
    "rule": "#7d8791",
    "frame": "#f3f5f7",
    "bad": "#c93510",
}
_DARK = {
    "paper": "#15181c",
    "ink": "#e6e9ed",
    "dim": "#a5aeb8",
    "rule": "#7d8791",
    "frame": "#23282e",
    "bad": "#ff8a68",
}
_THEMED = (
    ".paper,.plain{{fill:{paper}}}.frame{{fill:{frame}}}rect{{stroke:{rule}}}text{{fill:{ink}}}.dim{{fill:{dim}}}"
    ".stroke{{stroke:{ink}}}.head{{fill:{ink}}}.stroke.faint{{stroke:{rule}}}.head.faint{{fill:{rule}}}"
    ".stroke.wrong{{stroke:{bad}}}.head.wrong,text.wrong{{fill:{bad}}}"
)
_HALO = f".halo{{stroke:{_DARK['paper']};stroke-width:4.5}}"  # keeps a light outline apart from a light fill


def style_sheet() -> str:
    """A figure has a background of its own, so it reads well even where the page's theme is not the one it is told."""
    return (
        f"{_THEMED.format_map(_LIGHT)}@media(prefers-color-scheme:dark){{{_THEMED.format_map(_DARK)}{_HALO}}}"
        "text{font-family:system-ui,'Segoe UI','DejaVu Sans','PingFang SC','Microsoft YaHei',sans-serif}"
        ".code{font-family:Menlo,Consolas,'DejaVu Sans Mono',monospace}.on-fill{fill:#14171a}"
        "rect.paper{stroke:none}.empty,.stroke,.halo{fill:none}.stroke{stroke-width:1.5;stroke-linejoin:round}"
        ".empty,.dashed{stroke-dasharray:4 3}"
    )
