"""Translates text that cannot ask for it: the comments of a source, and sentences that others have filled in."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from string import Formatter

Translate = Callable[[str], str]

_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_CPP = re.compile(
    rf"(?P<kept>^%.*|^[ \t]*#[ \t]*include[^/\n]*)|(?P<string>{_QUOTED})"
    r"|(?P<lines>//.*(?:\n[ \t]*//.*)*)|/\*(?P<inner>.*?)\*/",
    re.M,
)
_PYTHON = re.compile(rf'(?P<kept>^[%!].*)|(?P<string>"""(?s:.*?)"""|{_QUOTED})|(?P<lines>#.*(?:\n[ \t]*#.*)*)', re.M)
_COMMENT = re.compile(r"([ \t]*(?://+|#+) ?)(.*)")
_WORD = re.compile(r"(?<![\w%\\])[A-Za-z][a-z]+(?![\w(])")
_CODE = re.compile(r"(?:file:|namespace\b|noqa|fmt:|clang-format)|.*(?:[(=].*;|[{}])$")
_PHRASE = re.compile(r"[a-z]{2}[:,]? +\S|\S +[A-Za-z][a-z]{2}|^[a-z]{3,}: *$")


def with_comments(source: str, translate: Translate, *, is_python: bool = False, strings: bool = False) -> str:
    """Neighbouring lines of comment are one message. With `strings`, so is each literal that holds a phrase."""

    def replaced(found: re.Match[str]) -> str:
        if found.lastgroup == "lines":
            return _comment_lines(found[0], translate)
        if found.lastgroup == "inner" and _WORD.search(found["inner"]) and not found["inner"].endswith("="):
            return f"/* {translate(found['inner'].strip())} */"
        if found.lastgroup == "string" and strings:
            quote = '"""' if found[0].startswith('"""') else found[0][0]
            text = found[0][len(quote) : -len(quote)]
            if _PHRASE.search(re.sub(r"\{.*?\}", "{}", text)):
                return f"{quote}{translate(text)}{quote}"
        return found[0]

    return (_PYTHON if is_python else _CPP).sub(replaced, source)


def _comment_lines(text: str, translate: Translate) -> str:
    lines: list[str] = []
    for is_prose, group in groupby(
        _COMMENT.findall(text), lambda each: bool(_WORD.search(each[1]) and not _CODE.match(each[1]))
    ):
        marks, words = zip(*group, strict=True)
        new = translate("\n".join(words)).split("\n") if is_prose else words
        # Lessons and findings count lines, so no translation may move one.
        lines += map(str.__add__, marks, new if len(new) == len(words) else words)
    return "\n".join(lines)


def refilled(text: str, templates: Iterable[str], translate: Translate) -> str:
    """If `text` was made from one of these templates, that template's translation with the same values."""
    for template in templates:
        parts = list(Formatter().parse(template))
        pattern = "".join(re.escape(words) + (f"(?P<{name}>.*?)" if name else "") for words, name, _, _ in parts)
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return translate(template).format_map(found.groupdict())
    return text


def messages_of(work: Callable[[Translate], object]) -> list[str]:
    """What the work asks to have translated. A translator is given these, so none can be forgotten."""
    asked: dict[str, str] = {}
    work(lambda text: asked.setdefault(text, text))
    return list(asked)
