"""The learner's language. Every text that a learner reads passes through here, and Babel finds it by these names.

A message is a whole sentence or label with `{placeholders}`, since another language orders its parts differently.
"""

import gettext
import io
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])
LOCALE = Path(__file__).parent.parent / "locale"


def translated(text: str) -> str:
    """As it stands: for data, such as the catalogue's."""
    return _translations().gettext(text) if text else text


def tr(message: str, /, **values: object) -> str:
    return translated(message).format_map(values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """The form for this count, which is also the value of `{count}`."""
    return _translations().ngettext(one, many, count).format(count=count, **values)


def trc(context: str, message: str, /, **values: object) -> str:
    """For a message too short to be understood alone."""
    return _translations().pgettext(context, message).format_map(values)


def tr_later(message: str) -> str:
    """Marks a constant, which is given to `tr` when it is shown."""
    return message


def documented(text: str) -> Callable[[_Function], _Function]:
    """Gives a command or a magic a translated docstring, which is where its help comes from."""

    def decorate(function: _Function) -> _Function:
        function.__doc__ = text
        return function

    return decorate


def commas(items: Iterable[object]) -> str:
    return trc("between the items of a list", ", ").join(map(str, items))


def listed(items: Sequence[object]) -> str:
    """'a, b and c'."""
    return tr("{items} and {last}", items=commas(items[:-1]), last=items[-1]) if len(items) > 1 else commas(items)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentences(*parts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return trc("between two sentences", " ").join(filter(None, parts))


def _translations() -> gettext.NullTranslations:
    return _loaded(os.environ.get("ASCENDC_HUB_LANG", "en"))


@cache
def _loaded(language: str) -> gettext.NullTranslations:
    """A translator may name a file of their own, by its whole path. What has no translation is English."""
    path = LOCALE / f"{language.removesuffix('.po')}.po"
    if not path.is_file():
        return gettext.NullTranslations()
    # English needs none of Babel, and so does not wait for its import.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.StringIO(path.read_text(encoding="utf-8-sig"))))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
