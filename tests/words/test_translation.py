"""A made-up language, whose translation of every text has no Latin letter, shows what does not go through Babel."""

import ast
import html
import re
import subprocess
from string import Formatter

import numpy as np
import pytest
from babel.messages.pofile import read_po, write_po
from exercise_helpers import grade, solution_of
from helpers import ROOT, build, command
from view_helpers import html_of, page, twice

from ascendc_sim.chips import families
from ascendc_sim.manual import declarations
from ascendc_sim.manual.declarations import declared
from hub_kernel_ext import CompileError, HubError, Run, catalogue, compare, step
from hub_kernel_ext.backends.manual.pages import page_about, summary_of
from hub_kernel_ext.backends.manual.topics import Topic

from .test_sources import FILES, MESSAGES, PACKAGE, calls

# The names and types of the API, which no language translates.
DECLARED = " ".join(set(re.findall("[A-Za-z]+", declarations.FILE.read_text(encoding="utf-8"))))
FULL_WIDTH = {letter: letter + 0xFEE0 for letter in [*range(65, 91), *range(97, 123)]}


def made_up(template):
    parts = Formatter().parse(template)
    return "".join(
        text.translate(FULL_WIDTH).replace("{", "{{").replace("}", "}}")
        + ("" if name is None else f"{{{name}{f'!{how}' if how else ''}:{form}}}")
        for text, name, form, how in parts
    )


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "messages.pot"
    made = subprocess.run(["make", "-s", "messages", f"MESSAGES={path}"], cwd=ROOT, capture_output=True, text=True)
    assert (made.returncode, made.stderr) == (0, "")
    with open(path, "rb") as file:
        return read_po(file)


@pytest.fixture(scope="module")
def translation(messages, tmp_path_factory):
    for message in filter(lambda each: each.id, messages):
        if message.pluralizable:
            message.string = tuple(map(made_up, message.id))
        else:
            is_prose = {"account", "title", "manual", "comment"} & set(message.auto_comments)
            message.string = message.id.translate(FULL_WIDTH) if is_prose else made_up(message.id)
    messages.locale = "en"
    with open(path := tmp_path_factory.mktemp("words") / "made up.po", "wb") as file:
        write_po(file, messages)
    return path


@pytest.fixture
def foreign(translation, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LANG", str(translation))


def english_in(text, *sources):
    """The words of a text that are no name from these sources, nor a unit or a finding's kind."""
    names = " ".join([*sources, *catalogue.kinds(), "Ascend910B1 sim rtol atol µs KB MB MTE2 MTE3 UB VECIN VECOUT"])
    return set(re.findall(r"[A-Za-z]{2,}", text)) - set(re.findall(r"[A-Za-z]{2,}", names))


def shown(view):
    text = re.sub(r"<style>.*?</style>|<[^>]*>", " ", html_of(view))
    return " ".join([html.unescape(text), *page(view).tooltips()])


def test_babel_finds_every_message(messages):
    found = {message.id[0] if message.pluralizable else message.id for message in messages}
    marked = [
        call.args[MESSAGES[call.func.id]][0]
        for name in FILES
        for call in calls(ast.parse((PACKAGE / name).read_text(encoding="utf-8")))
    ]
    assert {text.value for text in marked if isinstance(text, ast.Constant)} - found == set()
    entry = catalogue.entry("misaligned")
    assert {entry["title"], entry["account"], *entry["cases"]["local"].values(), *catalogue.terms().values()} <= found


@pytest.mark.parametrize(
    "changes",
    [{}, {"bad_core": 7, "bad_tile": 3}, {"share": 600, "stride": 512}, {"share": 400, "stride": 512}, {"cut": 4000}],
    ids=["correct", "wrong", "race", "gap", "overrun"],
)
def test_a_run_is_worded_when_it_is_shown(changes, translation, monkeypatch, workspace):
    run = twice(**changes)
    saved = run.save("english.run")
    assert english_in(repr(run), *run.sources.values())
    monkeypatch.setenv("ASCENDC_HUB_LANG", str(translation))
    for each in (run, Run.load(saved)):
        assert english_in(f"{each!r} {shown(each.view())}", *run.sources.values(), "dst src") == set()


def test_the_live_views_are_translated(foreign):
    run = twice()
    assert english_in(shown(compare(run, twice(tile=64))), *run.sources.values()) == set()
    view = step(run)
    for at in range(1, 12):
        view.controls["step"].value = at
        assert english_in(shown(view._bundle), *run.sources.values()) == set()


def test_errors_are_translated(foreign):
    source = "__global__ __vector__ void k(__gm__ float* x, int n) { x[0] = n; }"
    for arguments in ((), (1, 2), (np.zeros(1), 1), (np.zeros(1, np.float32), 2**40)):
        with pytest.raises(HubError) as refusal:
            build(source).k[1](*arguments)
        assert english_in(str(refusal.value), source) == set()
    source = source.replace("x[0] = n;", "x[0] = *new float;")
    with pytest.raises(CompileError) as failure:
        build(source)
    assert english_in(str(failure.value), source) == set()


def test_a_verdict_is_translated(foreign, workspace):
    name = "vector_add/subtract"
    for source in (solution_of(name), solution_of(name, ("Sub(", "Add("))):
        assert english_in(repr(grade(name, source)), name, source, "blocks tiles") == set()


def test_the_command_is_translated(foreign):
    assert english_in(command("explain").stdout) == set()
    assert english_in(command("exercise", "nothing").stderr, "ascendc-hub nothing") == set()
    assert "Define a macro".translate(FULL_WIDTH)[:6] in command("run", "--help").stdout


def test_the_manual_is_translated(foreign):
    for topic in (Topic(name) for name, each in declared().items() if each.area):
        prose = [section._replace(code="") for section in page_about(topic).sections]
        text = " ".join([summary_of(topic), *(each.text() for each in prose)])
        names = [*topic.entry.gathered("unnamed"), *topic.entry.gathered("see"), *(each.name for each in families())]
        assert english_in(text, DECLARED, *names, "CANN") == set(), topic.name


def test_the_advice_of_a_compile_error_is_worded_when_it_is_shown(translation, monkeypatch):
    source = '#include "kernel_operator.h"\n__aicore__ void f(AscendC::LocalTensor<float> t) { AscendC::Add(t, t); }'
    with pytest.raises(CompileError) as failure:
        build(source)
    monkeypatch.setenv("ASCENDC_HUB_LANG", str(translation))
    advice = failure.value.findings[0].message.partition("\n")[2]
    assert "repeatTime" in advice
    assert english_in(advice, DECLARED) == set()


def test_a_language_without_a_translation_is_english(monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LANG", "tlh")
    assert repr(twice()).startswith("Correct")
