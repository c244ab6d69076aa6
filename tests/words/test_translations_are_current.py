"""The Chinese edition says all that the English says today."""

from functools import partial

import pytest
from babel.messages.catalog import Catalog
from helpers import ROOT

from hub_kernel_ext.base.language import speaking
from hub_kernel_ext.base.rewording import messages_of, with_comments
from hub_kernel_ext.course.editions import edition_of
from hub_kernel_ext.course.notebooks import read_notebook
from translations.extraction import templates
from translations.faults import faults_of, faults_of_page, read, translated_pages

ADVICE = "run `make translations`"


def test_every_message_has_a_sound_translation_of_its_present_english():
    found = templates("zh")
    assert sum(map(len, found.values())) > 7000
    faults = [f"{path}: {fault}" for path, template in found.items() for fault in faults_of(template, read(path))]
    assert faults == [], ADVICE


def test_the_translated_pages_follow_their_originals():
    assert [page.name for page in translated_pages()] == ["README.zh-CN.md", "class.md", "npu.md"]
    assert [fault for page in translated_pages() for fault in faults_of_page(page)] == [], ADVICE


@pytest.mark.parametrize("original", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_stored_notebook_is_its_original_in_chinese(original):
    with speaking("zh"):
        fresh = edition_of(original)
    stored = read_notebook(original.parent / "zh" / original.name)
    assert [cell.source for cell in stored.cells] == [cell.source for cell in fresh.cells], "run `make outputs`"
    for english, chinese in zip(read_notebook(original).cells, stored.cells, strict=True):
        if english.cell_type == "code":
            assert english.source.count("\n") == chinese.source.count("\n")
            assert bool(english.outputs) == bool(chinese.outputs)


@pytest.mark.parametrize(
    ("english", "note", "stored", "fault"),
    [
        ("Wrote {path}.", "", {}, "has no translation"),
        ("Wrote {path}.", "", {"Saved {path}.": "已保存 {path}。"}, "is no longer in the English"),
        ("Wrote {path}.", "", {"Wrote {path}.": "已写入 {file}。"}, "placeholders differ"),
        ("{size:byte} left", "", {"{size:byte} left": "还剩 {size}"}, "placeholders differ"),
        ("one\ntwo", "comment", {"one\ntwo": "一二"}, "number of lines"),
        ("[Next](b.ipynb)", "prose", {"[Next](b.ipynb)": "[下一课](c.ipynb)"}, "links differ"),
        ("The simulator", "", {"The simulator": "模拟器"}, "glossary has"),
        ("Yes, go", "", {"Yes, go": "好, 继续"}, "Chinese punctuation"),
        ("**Look:** here", "prose", {"**Look:** here": "**看一看：**这里"}, "bold"),
        ("it is not done yet", "", {"it is not done yet": "it is not done yet"}, "still English"),
    ],
)
def test_a_faulty_translation_is_named(english, note, stored, fault):
    template, translation = Catalog("zh"), Catalog("zh")
    template.add(english, auto_comments=[note])
    for text, chinese in stored.items():
        translation.add(text, chinese)
    assert fault in "".join(faults_of(template, translation))


def test_a_page_whose_english_has_changed_is_named(tmp_path):
    (page := tmp_path / "page.md").write_text("你好。\n<!-- translates README.md 0123456789ab -->")
    assert "README.md has changed" in "".join(faults_of_page(page))


@pytest.mark.parametrize(
    "literal, is_asked",
    [
        ("two words", True),
        ("scores: ", True),
        ("refused:", True),
        ("float16", False),
        ("x:", False),
        ("{rows}:", False),
    ],
)
def test_a_cells_phrases_and_labels_are_translated_and_its_names_are_not(literal, is_asked):
    asked = messages_of(partial(with_comments, f'print("{literal}")', is_python=True, strings=True))
    assert asked == [literal] * is_asked
