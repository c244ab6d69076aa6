"""What can be wrong with a translation, as far as a program can tell."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po

from hub_kernel_ext.base.paths import COURSE

GLOSSARY = COURSE / "docs/zh/glossary.md"
_CHINESE = r"[\u4e00-\u9fff]"
_CODE = re.compile(r"```.*?```|`[^`]*`|\$[^$]*\$|\]\([^)]*\)|\{[^{}]*\}", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_SOURCE = re.compile(r"<!-- translates (\S+) ([0-9a-f]{12}) -->")
# Notes on messages that are shown as they stand. Any other is filled in.
_PLAIN = ("account", "title", "manual", "prose", "comment", "figure", "exercise")


def read(path: Path) -> Catalog | None:
    if not path.exists():
        return None
    with open(path, "rb") as file:
        return read_po(file, abort_invalid=True)


def faults_of(template: Catalog, stored: Catalog | None) -> Iterator[str]:
    avoided = _avoided_terms()
    for message in filter(lambda each: each.id, template):
        english = _first(message.id)
        found = stored.get(message.id, message.context) if stored else None
        if found is None or not _first(found.string):
            yield f"has no translation: {english[:80]!r}"
        elif found.fuzzy:
            yield f"has changed in English: {english[:80]!r}"
        else:
            yield from (f"{fault}: {english[:80]!r}" for fault in _faults(message, _first(found.string), avoided))
    for message in stored or ():
        if message.id and not template.get(message.id, message.context):
            yield f"is no longer in the English: {_first(message.id)[:80]!r}"


def _first(text: str | tuple[str, ...] | list[str] | None) -> str:
    return text if isinstance(text, str) else text[0] if text else ""


def _faults(message: Message, text: str, avoided: dict[str, str]) -> Iterator[str]:
    english, note = message.id if isinstance(message.id, str) else message.id[-1], "".join(message.auto_comments)
    if not note.startswith(_PLAIN) and _placeholders(english, note) != _placeholders(text, note):
        yield "its placeholders differ"
    if note in ("comment", "string") and english.count("\n") != text.count("\n"):
        yield "its number of lines differs"
    if _links(english) != _links(text):
        yield "its links differ"
    yield from _faults_of_prose(text, avoided)
    if note != "string" and not re.search(_CHINESE, text) and re.search(r"(?:\b[a-z]{2,} ){3}", _CODE.sub("", text)):
        yield "it is still English"


def _faults_of_prose(text: str, avoided: dict[str, str]) -> Iterator[str]:
    prose = _CODE.sub("_", text)
    yield from (f"the glossary has {right} for {wrong}" for wrong, right in avoided.items() if wrong in prose)
    if found := re.search(rf"{_CHINESE}[,;:?!](?!\d)|{_CHINESE}\.(?!\w)", prose):
        yield f"{found[0]!r} needs Chinese punctuation"
    if found := re.search(r"[，。：；！？）”]\*\*(?=\w)", re.sub(r"\*\*[^*\n]*?[^，。：；！？）”*]\*\*", "", prose)):
        yield f"Markdown does not end bold text at {found[0]!r}"


def _placeholders(text: str, note: str) -> set[str]:
    """A printed table may need other widths."""
    found = _PLACEHOLDER.findall(text.replace("{{", "").replace("}}", ""))
    if note == "string":
        return {
            *(re.sub(r":[<>^]?\d+\}$", "}", each) for each in found if each[1] not in "'\""),
            *re.findall(r"%[\d.l]*[a-z]|\\.", text),
        }
    return set(found)


def _links(text: str) -> Counter[str]:
    return Counter(re.findall(r"\]\(([^)\s]+)\)", _CODE.sub(lambda each: each[0] * each[0].startswith("]"), text)))


def _avoided_terms() -> dict[str, str]:
    rows = (line.split("|")[1:-1] for line in GLOSSARY.read_text("utf-8").splitlines() if line.count("|") == 4)
    return {each: right.strip() for _, right, wrong in rows for each in re.findall(r"~~(.+?)~~", wrong)}


def version_of(page: Path) -> str:
    return hashlib.sha256(" ".join(page.read_text("utf-8").split()).encode()).hexdigest()[:12]


def faults_of_page(page: Path) -> Iterator[str]:
    """A translated page of the docs names its original, and the version of it that it follows."""
    text = page.read_text("utf-8")
    if (found := _SOURCE.search(text)) is None:
        yield "has no line `<!-- translates PAGE VERSION -->`"
    elif found[2] != (now := version_of(COURSE / found[1])):
        yield f"{found[1]} has changed. Follow it, and write {now} for {found[2]}"
    yield from _faults_of_prose(text, _avoided_terms())


def translated_pages() -> list[Path]:
    return [*COURSE.glob("README.*.md"), *sorted(set(GLOSSARY.parent.glob("*.md")) - {GLOSSARY})]
