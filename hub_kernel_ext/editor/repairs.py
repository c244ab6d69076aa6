"""Edits with which clang understands more of a source that is being typed. None adds or removes a line."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from hub_kernel_ext.editor.cursor import Cursor
from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, joined, split_list

_TYPE_PARAMETER = ("typename", "class")


def closed_brackets(cursor: Cursor) -> Iterator[Edit]:
    """An open bracket would swallow the rest of a class, where its members are usually declared."""
    counts = Counter(token.text for token in cursor.code)
    if launch := cursor.open_launch:
        yield Edit(launch.start, launch.end, "  (")
    closers = "]" * (counts["["] - counts["]"]) + ")" * (counts["("] - counts[")"])
    end = _end_of_statement(cursor)
    unclosed = counts["{"] - counts["}"]
    if unclosed > 0 and any(call.bracket == "{" for call in cursor.calls()[:1]):
        closers, unclosed = "}" + closers, unclosed - 1
    if closers:
        yield Edit(end, end, f" {closers};")
    yield from _closed_braces(cursor, end, unclosed)


def _end_of_statement(cursor: Cursor) -> int:
    """As far as the cursor's line shows it."""
    line, end, depth = cursor.text.count("\n", 0, cursor.offset) + 1, cursor.offset, 0
    for token in (each for each in cursor.code if each.line == line and each.end > cursor.offset):
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or (depth == 0 and token.text == ";"):
            break
        end = token.end
    return end


def _closed_braces(cursor: Cursor, end: int, unclosed: int) -> Iterator[Edit]:
    """Indentation tells which they are."""
    lines = cursor.text.split("\n")

    def indent(token: Token) -> int:
        line = lines[token.line - 1]
        return len(line) - len(line.lstrip())

    code, open_indents, statement = cursor.code, list[int](), 0
    for at, token in enumerate(each for each in code if each.start < cursor.offset):
        if token.text == "{":
            open_indents.append(min(indent(token), indent(code[statement])))
        elif token.text == "}" and open_indents:
            open_indents.pop()
        if token.text in (";", "{", "}", ":"):
            statement = at + 1
    for token in (token for before, token in pairwise(code) if token.start >= end and token.line > before.line):
        is_label = token.text in ("public", "private", "protected")
        while unclosed > 0 and open_indents and indent(token) <= open_indents[-1]:
            if is_label and len(open_indents) == 1:
                break
            if open_indents.pop() == indent(token) and token.text == "}":
                break
            yield Edit(token.start, token.start, ";}")
            unclosed -= 1
    if unclosed > 0:
        yield Edit(len(cursor.text), len(cursor.text), "\n" + ";}" * unclosed + ";")


def without_templates(cursor: Cursor) -> Iterator[Edit]:
    """Makes the templates around the cursor plain code, in which `auto x = queue.DeQue<T>()` has a type."""
    before = [token for token in cursor.code if token.start < cursor.offset]
    heads: list[list[Token]] = []  # of the statement, since its last `;` or `}`
    enclosing: list[list[list[Token]]] = []
    for at, token in enumerate(before):
        if token.text == "template" and [each.text for each in before[at + 1 : at + 2]] == ["<"]:
            heads.append(_template_head(before, at))
        elif token.text in ("{", "}", ";"):
            enclosing = [*enclosing, heads] if token.text == "{" else enclosing[: -1 if token.text == "}" else None]
            heads = []
    for head in filter(None, (head for heads in enclosing for head in heads)):
        stand_ins = " ".join(map(_stand_in, split_list(head[2:-1])))
        yield Edit(head[0].start, head[0].end, stand_ins + " template <>" * _is_member_of_template(before, head))
        yield from (Edit(token.start, token.end, " ") for token in head[1:])


def _template_head(tokens: list[Token], start: int) -> list[Token]:
    depth = 0
    for at in range(start + 1, len(tokens)):
        depth += (tokens[at].text == "<") - (tokens[at].text == ">")
        if depth == 0:
            return tokens[start : at + 1]
        if tokens[at].text in (";", "{"):
            break
    return []


def _is_member_of_template(tokens: list[Token], head: list[Token]) -> bool:
    """As in `void Kernel<T>::Compute() {`."""
    texts = (token.text for token in tokens if token.start >= head[-1].end)
    return "> ::" in " ".join(texts).partition("(")[0].partition("{")[0]


def _stand_in(parameter: list[Token]) -> str:
    texts = [token.text for token in parameter]
    declared = parameter[: texts.index("=")] if "=" in texts else parameter
    if not declared:
        return ""
    if texts[0] in _TYPE_PARAMETER:
        # An empty struct keeps the parameter's name in signatures.
        return f"using {joined(parameter[1:])};" if "=" in texts else f"struct {declared[-1].text} {{}};"
    constant = f"static constexpr {joined(parameter)}"
    return constant + (";" if "=" in texts else "{};")
