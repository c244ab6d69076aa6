"""`ascendc-hub explain`."""

from difflib import get_close_matches
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import documented, tr, trc
from hub_kernel_ext.catalogue import pages


@documented(tr("Explain a kind of finding, with a wrong and a right example."))
def explain(
    kind: Annotated[
        str | None, Argument(help=tr("A kind of finding, such as missing-sync. Without it, list all."))
    ] = None,
    markdown: Annotated[bool, Option("--markdown", help=tr("Print Markdown; without KIND, of every kind."))] = False,
) -> None:
    if kind is not None and kind not in (known := catalogue.kinds()):
        nearest = get_close_matches(kind, known, 1) or [each for each in known if kind.lower() in each]
        kinds = trc("between alternatives", " or ").join(nearest)
        advice = tr("Did you mean {name}?", name=kinds) if nearest else tr("`ascendc-hub explain` lists them.")
        raise UsageError(tr("There is no kind of finding called {kind!r}. {advice}", kind=kind, advice=advice))
    if markdown:
        print(pages.section(kind) if kind else pages.manual(), end="")
        return
    # Imported here because it is slow, and every command would pay for it.
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(pages.section(kind) if kind else pages.overview(), code_theme="ansi_light"))
