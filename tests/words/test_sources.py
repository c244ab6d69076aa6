"""No sentence reaches a learner except through Babel, and each message gets the values that it names."""

import ast
import re
from string import Formatter

import pytest
from helpers import ROOT

from hub_kernel_ext.server import page_words

PACKAGE = ROOT / "hub_kernel_ext"
FILES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))
MESSAGES = {"tr": slice(1), "trn": slice(2), "trc": slice(1, 2), "tr_later": slice(1)}
TWO_WORDS = re.compile(r"(?<![\w%#./-])[A-Za-z][a-z]+[,.:;]? [a-z]{2,}(?![\w(=])")
# Their strings are C++, or the messages of other tools, to be recognised.
NOT_OUR_PROSE = {
    "backends/compiler_output.py",
    "backends/diagnostics.py",
    "backends/simulated/operators.py",
    "cli/parity/instruction_table.py",
    "operators/kernel.py",
    "runtime/signature.py",
    "toolchain/glue.py",
    "toolchain/operator_definition.py",
}
# Statements with patterns, code, stored formats, or words for programmers.
NOT_FOR_LEARNERS = re.compile(
    r"re\.compile|_KILLED =|_TRIAL =|constexpr|flex_flow|_HEADING =|_NOT_GRADED =|_ADD_CASE =|_INSTANCES ="
    r"|_USING_API ="
    r"|AttributeError\(f.module|self\.log|Float\("
)


def calls(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MESSAGES]


def untranslated(tree):
    marked = {id(argument) for call in calls(tree) for argument in call.args if isinstance(argument, ast.Constant)}
    for statement in ast.walk(tree):
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            marked.add(id(statement.value))
        elif isinstance(statement, ast.Assign | ast.Raise | ast.Expr) and NOT_FOR_LEARNERS.search(
            ast.unparse(statement)
        ):
            marked.update(map(id, ast.walk(statement)))
    texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [(node.lineno, node.value) for node in texts if id(node) not in marked and TWO_WORDS.search(node.value)]


def test_the_search_finds_a_sentence():
    assert untranslated(ast.parse('print(f"Wrote {path} to the folder.", tr("All done."))')) == [(1, " to the folder.")]


@pytest.mark.parametrize("name", [name for name in FILES if name not in NOT_OUR_PROSE])
def test_every_sentence_is_marked_for_translation(name):
    assert untranslated(ast.parse((PACKAGE / name).read_text(encoding="utf-8"))) == []


def test_each_message_is_given_the_values_that_it_names():
    faults = []
    for name in FILES:
        for call in calls(ast.parse((PACKAGE / name).read_text(encoding="utf-8"))):
            texts, given = call.args[MESSAGES[call.func.id]], {keyword.arg for keyword in call.keywords}
            assert not any(isinstance(text, ast.JoinedStr) for text in texts), (name, call.lineno)
            if call.func.id != "tr_later" and all(isinstance(text, ast.Constant) for text in texts):
                named = {field for text in texts for _, field, _, _ in Formatter().parse(text.value) if field}
                named -= {"count"} if call.func.id == "trn" else set()
                if given - {None} - named or (named - given and None not in given):
                    faults.append((name, call.lineno, named, given))
    assert faults == []


def test_the_browser_is_sent_each_text_that_it_shows():
    scripts = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "labextension/src").rglob("*.ts"))
    assert sorted(set(re.findall(r'\btr\(\s*"(.*?)"', scripts))) == sorted(page_words.TEXTS)
