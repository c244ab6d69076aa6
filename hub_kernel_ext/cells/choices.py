"""Options that the magics and the command line read alike."""

from collections.abc import Iterable

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runs.expecting import known_kind

_SWITCH = {"on": True, "off": False}


def auto_sync_option(text: str | None) -> bool | None:
    if text is not None and text not in _SWITCH:
        raise UsageError(tr("--auto-sync must be on or off, not {text!r}.", text=text))
    return None if text is None else _SWITCH[text]


def allowed_kinds(given: Iterable[str] | None) -> frozenset[str]:
    return frozenset(known_kind(kind.strip()) for text in given or () for kind in text.split(","))
