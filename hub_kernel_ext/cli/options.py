"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.language import asked_for, known_as, language_of, languages
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.cells.choices import allowed_kinds, auto_sync_option
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Options

BackendOption = Annotated[
    str | None, Option("--backend", metavar="auto|sim|npu", help=tr("Default auto: the NPU where one works."))
]
SocOption = Annotated[
    str | None,
    Option("--soc", metavar="NAME", help=tr("The chip. Default: one that a project names, else Ascend910B1.")),
]
CannOption = Annotated[
    str | None,
    Option("--cann", metavar="8.5|9.0|9.1", help=tr("Refuse what this release lacks. Default: the installed one.")),
]
TimeoutOption = Annotated[str | None, Option("--timeout", metavar="S", help=tr("Stop a run after this many seconds."))]
DefinesOption = Annotated[list[str] | None, Option("-D", metavar="NAME[=VALUE]", help=tr("Define a macro."))]
FoldersOption = Annotated[list[Path] | None, Option("-I", metavar="DIR", help=tr("Look for includes here."))]
AutoSyncOption = Annotated[
    str | None,
    Option(
        "--auto-sync", metavar="on|off", help=tr("Whether the compiler inserts waits. Default: a project's, else on.")
    ),
]
AllowOption = Annotated[
    list[str] | None, Option("--allow", metavar="KIND", help=tr("Show this kind of error as a warning, and go on."))
]
LanguageOption = Annotated[
    str | None,
    Option(
        "--lang", metavar="en|zh", help=tr("The language. Default: the workspace's, or for a new one the system's.")
    ),
]


def language_for(workspace: Path, given: str | None) -> str:
    if given and not known_as(given):
        raise UsageError(tr("--lang takes one of {names}, not {given!r}.", names=commas(languages()), given=given))
    return known_as(given or "") or asked_for() or language_of(workspace)


def options_of(
    backend: Backend,
    defines: list[str] | None,
    folders: list[Path] | None,
    auto_sync: str | None,
    allow: list[str] | None,
) -> Options:
    return Options(
        backend, defines or (), folders or (), auto_sync=auto_sync_option(auto_sync), allowed=allowed_kinds(allow)
    )
