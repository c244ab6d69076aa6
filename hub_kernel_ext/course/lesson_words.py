"""A lesson's translation. `lessons/<lesson>/zh.po` has its prose, comments, figures and exercises."""

import ast
import gettext
from collections.abc import Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.base.language import language
from hub_kernel_ext.base.po_files import translations_in
from hub_kernel_ext.base.rewording import Translate
from hub_kernel_ext.course.manifest import Manifest


def translator(lesson_folder: Path) -> Translate:
    """Into the learner's language."""
    found = _loaded(lesson_folder / f"{language()}.po")
    return lambda text: found.gettext(text) if text else text


@cache
def _loaded(path: Path) -> gettext.NullTranslations:
    return translations_in([path])


class Words(NamedTuple):
    title: str
    task: str
    hints: list[str]
    why: str


def words_of(manifest: Manifest, translate: Translate) -> Words:
    title, task, *hints, why = (
        translate(each.strip()) for each in (manifest.title, manifest.task, *manifest.hints, manifest.why)
    )
    return Words(title, task, hints, why)


def requirements_in(reference: Path) -> Iterator[str]:
    """What its `answer.require` calls say, as templates. An f-string's values are `{a}`, `{b}` and so on."""
    for node in ast.walk(ast.parse(reference.read_bytes())):
        match node:
            case ast.Call(func=ast.Attribute(attr="require"), args=[_, ast.JoinedStr() | ast.Constant() as message]):
                names = (f"{{{chr(number)}}}" for number in count(ord("a")))
                parts = message.values if isinstance(message, ast.JoinedStr) else [message]
                yield "".join(
                    _escaped(str(each.value)) if isinstance(each, ast.Constant) else next(names) for each in parts
                )


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
