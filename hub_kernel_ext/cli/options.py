"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

BackendOption = Annotated[
    str | None, Option("--backend", metavar="auto|sim|npu", help="Default auto: the NPU where one works.")
]
SocOption = Annotated[str | None, Option("--soc", metavar="NAME", help="The chip. Default Ascend910B1.")]
TimeoutOption = Annotated[str | None, Option("--timeout", metavar="S", help="Stop a run after this many seconds.")]
DefinesOption = Annotated[list[str] | None, Option("-D", metavar="NAME[=VALUE]", help="Define a macro.")]
FoldersOption = Annotated[list[Path] | None, Option("-I", metavar="DIR", help="Look for includes here.")]
