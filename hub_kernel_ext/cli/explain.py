"""`ascendc-hub explain`."""

from difflib import get_close_matches
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import documented, tr, trc
from hub_kernel_ext.catalogue import pages


@documented(tr("Explain a kind of finding, or a call, type or macro of Ascend C."))
def explain(
    name: Annotated[
        str | None,
        Argument(help=tr("Such as missing-sync, DataCopyPad or TQue::EnQue. Without it, list the kinds of finding.")),
    ] = None,
    markdown: Annotated[
        bool, Option("--markdown", help=tr("Print Markdown; without NAME, of every kind of finding."))
    ] = False,
    soc: Annotated[str | None, Option("--soc", help=tr("Give a call's element types for this chip only."))] = None,
) -> None:
    if name is None:
        _show(pages.manual() if markdown else pages.overview(), markdown)
    elif name in catalogue.kinds():
        _show(pages.section(name), markdown)
    else:
        _explain_api(name, soc, markdown)


def _explain_api(name: str, soc: str | None, markdown: bool) -> None:
    # Imported here, so that no other command waits for the manual.
    from hub_kernel_ext.backends.manual import search

    if page := search.page_for(name, soc):
        print(page.markdown if markdown else f"{page.text}\n", end="")
        return
    if reason := search.why_missing(name, soc):
        raise UsageError(reason)
    known = catalogue.kinds()
    kinds = get_close_matches(name, known, 1) or [each for each in known if name and name.lower() in each]
    nearest = kinds if kinds and name.islower() else search.near_misses(name) or kinds
    names = trc("between alternatives", " or ").join(nearest)
    advice = tr("Did you mean {name}?", name=names) if nearest else tr("`ascendc-hub explain` lists the kinds.")
    raise UsageError(
        tr("There is no kind of finding, and nothing in the API, called {name!r}. {advice}", name=name, advice=advice)
    )


def _show(text: str, as_markdown: bool) -> None:
    if as_markdown:
        print(text, end="")
        return
    # Imported here because it is slow, and every command would pay for it.
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(text, code_theme="ansi_light"))
