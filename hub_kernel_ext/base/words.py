"""The learner's language. Every text that a learner reads passes through here, and Babel finds it by these names.

A message is a whole sentence or label with `{placeholders}`, since another language orders its parts differently.
"""

import gettext
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from string import Formatter
from typing import Any, TypeVar

from hub_kernel_ext.base.language import LOCALE, language
from hub_kernel_ext.base.po_files import translations_in

_Function = TypeVar("_Function", bound=Callable[..., Any])
_CHINESE, _MARK = r"[\u4e00-\u9fff]", "[，。、：；！？（）“”]"
_NEEDLESS_SPACE = re.compile(
    rf"(?P<before>{_CHINESE} \0{_CHINESE}|{_MARK} \0| \0{_MARK})"
    rf"|{_CHINESE}\0 {_CHINESE}|{_MARK}\0 |\0 {_MARK}"
)


def translated(text: str) -> str:
    """As it stands: for data, such as the catalogue's."""
    return _translations().gettext(text) if text else text


def tr(message: str, /, **values: object) -> str:
    return _filled(translated(message), values)


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """The form for this count, which is also the value of `{count}`."""
    return _filled(_translations().ngettext(one, many, count), {"count": count, **values})


def trc(context: str, message: str, /, **values: object) -> str:
    """For a message too short to be understood alone."""
    return _filled(_translations().pgettext(context, message), values)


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
    return joined([piece for part in filter(None, parts) for piece in (" ", part)][1:])


def clauses(parts: Iterable[object]) -> str:
    """Chinese has another comma for these than for the items of a list."""
    return trc("between two clauses", ", ").join(map(str, parts))


def labelled(label: object, value: object) -> str:
    return tr("{label}: {value}", label=label, value=value)


def with_aside(text: object, aside: object) -> str:
    return tr("{text} ({aside})", text=text, aside=aside) if aside else str(text)


def without_full_stop(text: str) -> str:
    return text.rstrip(".。")


def with_full_stop(text: object) -> str:
    return tr("{sentence}.", sentence=without_full_stop(str(text)))


def joined(pieces: Iterable[str]) -> str:
    """A Chinese template has spaces around its values. Where a value is Chinese too, that space is left out."""
    text = ""
    for piece in pieces:
        if found := _NEEDLESS_SPACE.search(f"{text[-2:]}\0{piece[:2]}"):
            text, piece = (text[:-1], piece) if found["before"] else (text, piece[1:])
        text += piece
    return text


def _filled(template: str, values: Mapping[str, object]) -> str:
    if template.isascii():
        return template.format_map(values)
    formatter, pieces = Formatter(), []
    for text, name, form, conversion in formatter.parse(template):
        value = "" if name is None else formatter.convert_field(formatter.get_field(name, (), values)[0], conversion)
        pieces += [text, format(value, form or "")]
    return joined(pieces)


def _translations() -> gettext.NullTranslations:
    return _loaded(language())


@cache
def _loaded(name: str) -> gettext.NullTranslations:
    """A language is a folder of .po files, or one file. A translator may name their own by its whole path."""
    return translations_in([LOCALE / f"{name.removesuffix('.po')}.po", *sorted((LOCALE / name).glob("*.po"))])
