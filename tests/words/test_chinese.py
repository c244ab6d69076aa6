"""Choosing the Chinese edition, and working in it."""

import json
import os
import re

import nbformat
import pytest
from class_helpers import mark, write
from exercise_helpers import grade, solution_of
from helpers import ROOT, build, cell, command
from rich.cells import cell_len

from hub_kernel_ext import CompileError, HubError

FIRST, SECOND = "01_start_here.ipynb", "02_vector_add.ipynb"
ENGLISH_SENTENCE = re.compile(r"(?:\b[A-Za-z][a-z]+ ){3}[a-z]+\b")


def run(*arguments, cwd=None, **variables):
    unset = ("ASCENDC_HUB_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG", "ASCENDC_HUB_WORKSPACE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return command(*arguments, cwd=cwd, env=environment | {"PYTHONUTF8": "1"} | variables)


def is_chinese(text):
    return re.search(r"[\u4e00-\u9fff]{4}", text) is not None


def language_of(notebook):
    return "zh" if "学完本课" in nbformat.read(notebook, 4).cells[0].source else "en"


@pytest.fixture
def chinese(monkeypatch, workspace):
    monkeypatch.setenv("ASCENDC_HUB_LANG", "zh")


@pytest.mark.parametrize(
    ("options", "variables", "language"),
    [
        ([], {"LANG": "zh_CN.UTF-8"}, "zh"),
        ([], {"LANG": "zh_CN.UTF-8", "LC_ALL": "de_DE.UTF-8"}, "en"),
        ([], {"ASCENDC_HUB_LANG": "zh-CN"}, "zh"),
        (["--lang", "en"], {"ASCENDC_HUB_LANG": "zh", "LANG": "zh_CN.UTF-8"}, "en"),
    ],
)
def test_a_new_workspace_takes_a_language_and_keeps_it(tmp_path, options, variables, language):
    assert run("init", tmp_path, *options, **variables).stdout.isascii() == (language == "en")
    other = {"LANG": "en_US.UTF-8" if language == "zh" else "zh_CN.UTF-8"}
    run("init", tmp_path, **other)
    assert language_of(tmp_path / FIRST) == language
    assert is_chinese(run("progress", cwd=tmp_path / "kernels", **other).stdout) == (language == "zh")


def test_a_workspace_of_the_first_release_stays_english(tmp_path):
    write(tmp_path / ".ascendc-hub/handout.json", json.dumps({"version": 1, "entries": {}}))
    run("init", tmp_path, LANG="zh_CN.UTF-8")
    assert language_of(tmp_path / FIRST) == "en"


def test_an_unknown_language_is_refused(tmp_path):
    assert "en, zh" in run("init", tmp_path, "--lang", "fr").stderr
    assert not list(tmp_path.iterdir())


def test_a_switch_keeps_progress_and_edited_notebooks(tmp_path):
    run("init", tmp_path)
    run("grade", "start_here/roll_call", ROOT / "lessons/start_here/roll_call/solution.asc", cwd=tmp_path)
    notebook = nbformat.read(tmp_path / FIRST, 4)
    notebook.cells[-1].source += "\nMy note."
    nbformat.write(notebook, tmp_path / FIRST)
    edited = (tmp_path / FIRST).read_bytes()

    for language in ("zh", "en", "zh"):
        run("init", tmp_path, "--lang", language)
        assert language_of(tmp_path / SECOND) == language
        assert (tmp_path / FIRST).read_bytes() == edited
        assert "[x] start_here/roll_call" in run("progress", cwd=tmp_path).stdout
    assert sorted(path.name for path in tmp_path.glob("01*")) == [FIRST, "01_start_here.zh.ipynb"]
    for path in tmp_path.glob("*.ipynb"):
        assert all((tmp_path / name).is_file() for name in re.findall(r"\((figures/[\w.]+)\)", path.read_text()))


def test_a_class_can_mix_languages_and_a_chinese_starter_is_no_attempt(tmp_path, monkeypatch):
    name = "start_here/row_sums"
    for learner, folder in (("ada", ROOT / "notebooks"), ("梅", ROOT / "notebooks/zh")):
        notebook = nbformat.read(folder / FIRST, 4)
        notebook.cells = [each for each in notebook.cells if "--exercise " in each.source.partition("\n")[0]]
        notebook.cells[0].source = f"%%ascendc --exercise start_here/roll_call\n{solution_of('start_here/roll_call')}"
        write(tmp_path / learner / FIRST, nbformat.writes(notebook))
    assert is_chinese(notebook.cells[-1].source)
    monkeypatch.setenv("ASCENDC_HUB_LANG", "zh")
    rows = mark(tmp_path)
    assert [(row["passed"], row["attempted"], row[name]) for row in rows.values()] == [("1", "1", "")] * 2
    page = re.sub(r"<style>.*?</style>|<[^>]*>", "\n", (tmp_path / "marks.html").read_text(), flags=re.DOTALL)
    assert ENGLISH_SENTENCE.findall(page) == []


def test_a_verdict_has_its_requirement_hints_and_solution_in_chinese(chinese):
    name = "start_here/roll_call"
    wrong = grade(name, solution_of(name, ("GetBlockNum()", "GetBlockIdx()")))
    assert is_chinese(wrong.message) and "`core 0 of" in wrong.message
    for verdict in (wrong, grade("tiling/leaky", solution_of("tiling/leaky"))):
        text = re.sub(r"<style>.*?</style>|<[^>]*>", "\n", verdict._repr_mimebundle_()["text/html"], flags=re.DOTALL)
        assert ENGLISH_SENTENCE.findall(text) == []


def test_a_report_has_the_same_kinds_keys_and_status(tmp_path):
    (source := tmp_path / "wrong.asc").write_text("int main() { oops; }")
    reports = []
    for language in ("en", "zh"):
        status = run("run", source, "--report", tmp_path / "r.json", ASCENDC_HUB_LANG=language).returncode
        report = json.loads((tmp_path / "r.json").read_text())
        assert "undeclared identifier 'oops'" in report["findings"][0].pop("message")
        reports.append((status, report))
    assert reports[0] == reports[1]


@pytest.mark.parametrize(
    "arguments", [["--help"], ["op", "test", "--help"], ["nothing"], ["run"], ["run", "x", "--oops"], ["explain"]]
)
def test_the_command_speaks_chinese_in_boxes_that_line_up(arguments):
    result = run(*arguments, ASCENDC_HUB_LANG="zh", COLUMNS="90")
    text = result.stdout + result.stderr
    assert is_chinese(text)
    assert re.findall(r"Usage|Options|Missing|No such|Show this", text) + ENGLISH_SENTENCE.findall(text) == []
    assert len({cell_len(line) for line in text.splitlines() if line.startswith(("│", "╭", "╰"))}) <= 1


def test_the_manual_wraps_by_columns_and_no_line_starts_with_a_closing_mark():
    lines = run("explain", "DataCopyPad", ASCENDC_HUB_LANG="zh").stdout.splitlines()
    assert max(cell_len(line) for line in lines if is_chinese(line)) <= 88
    assert [line for line in lines if line.lstrip().startswith(tuple("，。、：；）"))] == []


def test_a_value_gets_spaces_only_if_it_is_not_chinese_and_keeps_its_own(chinese, workspace):
    with pytest.raises(HubError, match="我的 作业"):
        cell("int a;", "-I '我的 作业'")
    source = (ROOT / "lessons/tiling/any_size/starter.asc").read_text()
    assert re.findall(r"[\u4e00-\u9fff，。] [\u4e00-\u9fff，。]", repr(grade("tiling/any_size", source))) == []


@pytest.mark.parametrize(
    ("line", "typed", "plain"),
    [
        ("int a = 1；", "；", ";"),
        ("int f（int a）;", "（", "("),
        ("const char* text = “你好”;", "“", '"'),
        ("int a【2】;", "【", "["),
        ("float a = 1。5f; // 注释，没问题。", "。", "."),
        ("#include <cstdint》", "》", ">"),
    ],
)
def test_full_width_punctuation_in_code_is_named(line, typed, plain):
    with pytest.raises(CompileError) as failure:
        build(f'// 注释，没问题。\nconst char* fine = "你好，世界";\n{line}\nint more;')
    (finding,) = failure.value.findings
    assert (finding.line, finding.place.text[finding.place.column - 1]) == (4, typed)
    assert f"`{typed}` is a full-width" in finding.message and f"`{plain}`" in finding.message


def test_it_is_not_blamed_for_another_mistake():
    with pytest.raises(CompileError) as failure:
        build('/* 注释，\n没问题。 */ const char* fine = "你好，世界";\n#if 0\n不用，也行\n#endif\nint a = oops;')
    assert "oops" in failure.value.findings[0].message


@pytest.mark.parametrize("line", ["--run “k[1]()”，--soc x", "－－soc Ascend950", '--run "max（1）"'])
def test_full_width_punctuation_on_the_magics_line_is_named(line):
    with pytest.raises(HubError, match="full-width"):
        cell("int a;", line)
