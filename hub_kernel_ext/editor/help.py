"""What Shift+Tab says in a cell's source: about the name under the cursor, and the call that it is in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ascendc_front_end.model import Explain, Meaning
from hub_kernel_ext.backends.manual import Page, page_of
from hub_kernel_ext.base.words import tr, trc
from hub_kernel_ext.editor.cursor import Call, Cursor
from hub_kernel_ext.editor.surroundings import Surroundings, chip_of
from hub_kernel_ext.toolchain import front_end
from hub_kernel_ext.toolchain.tokens import Token

_MOST_CALLS, _MOST_FORMS, _MOST_PARAMETERS = 3, 8, 3
_VARIABLES = ("instance", "property")


class Paragraph(NamedTuple):
    markdown: str
    text: str

    @classmethod
    def of_words(cls, words: str) -> "Paragraph":
        return cls(words, words.replace("`", ""))

    @classmethod
    def of_code(cls, code: str) -> "Paragraph":
        """A learner's text cannot close the fence."""
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
        return cls(f"{fence}cpp\n{code}\n{fence}", code)


def bundle_of(paragraphs: Iterable[Paragraph]) -> dict[str, str]:
    """Empty where there is nothing to say."""
    forms = zip(("text/markdown", "text/plain"), zip(*paragraphs, strict=True), strict=False)
    return {mime: "\n\n".join(part.strip("\n") for part in parts) for mime, parts in forms}


def _subjects(cursor: Cursor) -> tuple[Token | None, list[Call]]:
    name = cursor.name
    if name and cursor.is_called(name):
        return name, []
    return name, [call for call in cursor.calls() if call.callee != name][:_MOST_CALLS]


def help_at(around: Surroundings) -> list[Paragraph]:
    name, calls = _subjects(around.cursor)
    tokens = [*filter(None, [name]), *(call.callee for call in calls)]
    meanings: dict[Token, Meaning] = {}
    scopes = [False] if around.opens_api else [False, True]
    sources = (each for using_api in scopes for each in around.readings(plain_first=False, using_api=using_api))
    while (missing := [token for token in tokens if token not in meanings]) and (source := next(sources, None)):
        answers = front_end.explain(Explain(source, [(token.start, token.text) for token in missing]))
        meanings |= {token: meaning for token, meaning in zip(missing, answers, strict=True) if meaning}
    return _paragraphs(name, calls, meanings, chip_of(around.cell))


def quick_help(cursor: Cursor, soc: str | None) -> list[Paragraph]:
    """Without the front end, from the manual alone."""
    name, calls = _subjects(cursor)
    meanings = {}
    for token in [*filter(None, [name]), *(call.callee for call in calls)]:
        qualifier = cursor.qualifier(token.start)
        meaning = Meaning(token.text, "function", [], owners=qualifier[-2:-1])
        if qualifier[-1:] in ([], ["::"]) and _page(meaning, soc):
            meanings[token] = meaning
    return _paragraphs(name, calls, meanings, soc)


def _paragraphs(
    name: Token | None, calls: list[Call], meanings: dict[Token, Meaning], soc: str | None
) -> list[Paragraph]:
    named = meanings.get(name) if name else None
    if (call := next((each for each in calls if each.callee in meanings), None)) is None:
        return _in_full(named, soc) if named else []
    callee = meanings[call.callee]
    # In `DataCopyParams params{1, 2}`, the arguments are the type's.
    callee = callee.of_type or callee
    return [*_argument(call, callee), *(_in_brief(named, soc) if named else ()), *_in_full(callee, soc)]


def _page(meaning: Meaning, soc: str | None) -> Page | None:
    pages = (page_of(meaning.name, owner, soc) for owner in meaning.owners or [""])
    return None if meaning.is_own else next(filter(None, pages), None)


def _declarations(meaning: Meaning) -> list[Paragraph]:
    texts = [form.text for form in meaning.forms[:_MOST_FORMS] if form.text != meaning.name]
    return [Paragraph.of_code("\n".join(texts))] if texts else []


def _in_brief(meaning: Meaning, soc: str | None) -> list[Paragraph]:
    page = _page(meaning, soc)
    if page is None:
        return _declarations(meaning)
    return [Paragraph.of_words(tr("`{name}`: {words}", name=page.title, words=page.summary))]


def _in_full(meaning: Meaning, soc: str | None) -> list[Paragraph]:
    if page := _page(meaning, soc):
        return [Paragraph(page.markdown, page.text)]
    return [*_declarations(meaning), *(_in_full(meaning.of_type, soc) if meaning.of_type else ())]


def _argument(call: Call, callee: Meaning) -> list[Paragraph]:
    if call.bracket == "<<<":
        return [
            Paragraph.of_words(
                tr(
                    "A launch takes `<<<blocks, nullptr, stream>>>`. "
                    "That of a SIMT kernel takes `<<<blocks, threads, 0, stream>>>`."
                )
            )
        ]
    lists = (form.template_parameters if call.bracket == "<" else form.parameters for form in callee.forms)
    choices = dict.fromkeys(each[call.argument].replace("`", "") for each in lists if call.argument < len(each))
    if not choices:
        return []
    shown = trc("between two choices", " or ").join(f"`{each}`" for each in list(choices)[:_MOST_PARAMETERS])
    values = {"number": call.argument + 1, "name": callee.name, "parameter": shown}
    if call.bracket == "<":
        return [Paragraph.of_words(tr("Template argument {number} of `{name}`: {parameter}", **values))]
    return [Paragraph.of_words(tr("Argument {number} of `{name}`: {parameter}", **values))]
