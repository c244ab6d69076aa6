"""Shows that slow work is moving: a bar in a notebook, a line on a terminal."""

import html
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_shown: dict[str, Any] = {}


def show_progress(label: str, done: int, total: int) -> None:
    """Call as the work goes on. The display goes away when `done` reaches `total`."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    finished = done >= total
    if finished and label not in _shown:
        return
    if not hasattr(shell, "kernel"):
        _on_terminal(label, done, total)
    # A front end that cannot answer input() is nbval or papermill, whose outputs must not depend on timing.
    elif shell is not None and shell.get_parent().get("content", {}).get("allow_stdin"):
        _in_notebook(label, done, total)
    if finished:
        del _shown[label]


@contextmanager
def working(label: str) -> Iterator[None]:
    """For work whose length is not known."""
    show_progress(label, 0, 1)
    try:
        yield
    finally:
        show_progress(label, 1, 1)


def _on_terminal(label: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(
            "\r\033[K" + (f"{label} [{'#' * (20 * done // total):<20}] {done}/{total}" if done < total else "")
        )
    elif label not in _shown:
        sys.stderr.write(f"{label}...\n")
    sys.stderr.flush()
    _shown[label] = None


def _in_notebook(label: str, done: int, total: int) -> None:
    from IPython.display import display

    amount = f' value="{done}" max="{total}"' if total > 1 else ""
    view = {"text/html": f"<progress{amount}></progress> {html.escape(label)}", "text/plain": f"{label}..."}
    if done == 0 or label not in _shown:
        _shown[label] = display(view, raw=True, display_id=True)
    else:
        _shown[label].update(view if done < total else {"text/plain": ""}, raw=True)
