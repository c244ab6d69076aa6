"""`ascendc-hub explain`."""

from difflib import get_close_matches
from typing import Annotated

from typer import Argument, Option

from hub_kernel_ext import catalogue
from hub_kernel_ext.catalogue import pages
from hub_kernel_ext.errors import UsageError


def explain(
    kind: Annotated[str | None, Argument(help="A kind of finding, such as missing-sync. Without it, list all.")] = None,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown; without KIND, of every kind.")] = False,
) -> None:
    """Explain a kind of finding, with a wrong and a right example."""
    if kind is not None and kind not in (known := catalogue.kinds()):
        nearest = get_close_matches(kind, known, 1) or [each for each in known if kind.lower() in each]
        advice = f"Did you mean {' or '.join(nearest)}?" if nearest else "`ascendc-hub explain` lists them."
        raise UsageError(f"There is no kind of finding called {kind!r}. {advice}")
    if markdown:
        print(pages.section(kind) if kind else pages.manual(), end="")
        return
    # Imported here because it is slow, and every command would pay for it.
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(pages.section(kind) if kind else pages.overview(), code_theme="ansi_light"))
