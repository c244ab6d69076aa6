"""Which language the learner reads: the one asked for, else the workspace's, else the system's."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from hub_kernel_ext.base.folders import STATE_FOLDER, workspace_from

ENGLISH = "en"
VARIABLE = "ASCENDC_HUB_LANG"
SETTINGS = "settings"
LOCALE = Path(__file__).parent.parent / "locale"
_SYSTEM_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order

_spoken: ContextVar[str] = ContextVar("language", default="")


def language() -> str:
    """One of `languages()`, or the path of a translator's own .po file."""
    return _spoken.get() or asked_for() or _usual()


@contextmanager
def speaking(name: str) -> Iterator[None]:
    token = _spoken.set(name)
    try:
        yield
    finally:
        _spoken.reset(token)


@cache
def languages() -> list[str]:
    return [ENGLISH, *sorted({path.stem for path in LOCALE.glob("[a-z]*")})]


@cache
def known_as(name: str) -> str | None:
    """zh_CN.UTF-8 and zh-Hans are both zh. None if there is no such translation."""
    return next((each for each in (name, re.split(r"[-_.:@]", name.lower())[0]) if each in languages()), None)


def asked_for() -> str | None:
    name = os.environ.get(VARIABLE)
    return (name if name.endswith(".po") else known_as(name) or ENGLISH) if name else None


def language_of(workspace: Path) -> str:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        stored = json.loads((workspace / STATE_FOLDER / f"{SETTINGS}.json").read_bytes())
        return known_as(stored["entries"]["language"]["name"]) or ENGLISH
    if os.path.exists(workspace / STATE_FOLDER / "handout.json"):
        return ENGLISH  # it was made before there was a choice
    return known_as(next(filter(None, map(os.environ.get, _SYSTEM_VARIABLES)), "")) or ENGLISH


@cache
def _usual() -> str:
    """Found once, so that a kernel keeps its language wherever it then goes."""
    with suppress(FileNotFoundError):
        return language_of(workspace_from(Path.cwd()))
    return ENGLISH
