"""What Tab offers in a cell's source."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ascendc_front_end.model import Complete, Name
from hub_kernel_ext.backends.manual.topics import known_words, topic_of
from hub_kernel_ext.editor.cursor import Cursor
from hub_kernel_ext.editor.surroundings import API_NAMESPACE, Surroundings
from hub_kernel_ext.toolchain import front_end

_SIMULATOR_NAMESPACE = "ascendc_sim"


class Offer(NamedTuple):
    """`kind` is one of IPython's words where there is one, which clients give a colour."""

    text: str
    kind: str
    signature: str = ""


def is_completable(cursor: Cursor) -> bool:
    is_internal = _SIMULATOR_NAMESPACE in cursor.qualifier(cursor.word_start)
    return cursor.is_in_code and not (cursor.is_in_literal or is_internal)


def offers(around: Surroundings) -> list[Offer]:
    cursor = around.cursor
    qualifier = cursor.qualifier(cursor.word_start)
    needs_namespace = not (qualifier or around.opens_api)
    # In a template, clang cannot follow `auto`, nor tell which members are private.
    for source in around.readings(plain_first=bool(qualifier), using_api=not qualifier):
        if names := front_end.complete(Complete(source, cursor.word_start, cursor.prefix)):
            return [_offer(name, needs_namespace) for name in names]
    # It has nothing to say in some macros' arguments, and in a branch that the preprocessor skips.
    return [] if qualifier or not cursor.prefix else quick_offers(cursor)


def _offer(name: Name, needs_namespace: bool) -> Offer:
    is_hidden = needs_namespace and name.scope.partition("::")[0] == API_NAMESPACE
    return Offer(f"{API_NAMESPACE}::" * is_hidden + name.text, name.kind, name.signature)


def quick_offers(cursor: Cursor) -> list[Offer]:
    """Without the front end: the cell's own words and the manual's names. An object's members cannot be known."""
    qualifier, prefix = cursor.qualifier(cursor.word_start), cursor.prefix.lower()
    if qualifier and (qualifier[-1] != "::" or len(qualifier) < 2):
        return []

    def matching(words: Iterable[str]) -> list[str]:
        return sorted({word for word in words if word.lower().startswith(prefix) and word.isidentifier()})

    owner = qualifier[-2] if qualifier else ""
    is_open = bool(qualifier) or re.search(rf"\bnamespace\s+{API_NAMESPACE}\b", cursor.text) is not None
    typed = (token.text for token in cursor.code if token.kind == "name" and token.start != cursor.word_start)
    found = {word: Offer(word, "text") for word in matching(() if qualifier else typed)}
    for word in matching(known_words()):
        if topic := topic_of(word, owner):
            is_hidden = not is_open and topic.name.startswith(f"{API_NAMESPACE}::")
            found[word] = Offer(f"{API_NAMESPACE}::" * is_hidden + word, "text")
    return list(found.values())
