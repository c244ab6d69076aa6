"""The lessons' drawings."""

import re
from xml.etree import ElementTree

import nbformat
import pytest
from helpers import ROOT, command

from figures.board import Figure
from figures.board.canvas import DoesNotFit
from figures.collection import drawings, path_of, svg_of
from hub_kernel_ext.base.language import languages
from hub_kernel_ext.base.rewording import messages_of

FOLDER = ROOT / "notebooks/figures"
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def shown_in(path):
    prose = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")
    return re.findall(r"!\[.{20,}?\]\(figures/(\w+)\.svg\)", prose)


def texts_of(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_the_stored_figures_are_those_of_their_sources():
    stored = {path: path.read_text() for path in FOLDER.parent.glob("**/figures/*.svg")}
    drawn = {path_of(each, name): svg_of(each, name) for each in drawings() for name in languages()}
    assert [name for name in stored | drawn if stored.get(name) != drawn.get(name)] == [], "run `make outputs`"


def test_every_notebook_has_a_figure_and_every_figure_a_place_and_a_description():
    assert [path.name for path in NOTEBOOKS if not shown_in(path)] == []
    assert {name for path in NOTEBOOKS for name in shown_in(path)} == {each.name for each in drawings()}


def test_a_workspace_has_them(tmp_path):
    command("init", tmp_path)
    assert {path.name for path in tmp_path.glob("figures/*")} == {path.name for path in FOLDER.iterdir()}


def test_every_word_outside_code_can_be_translated():
    for drawing in drawings():
        root = ElementTree.fromstring(drawing.svg(dict.fromkeys(messages_of(drawing.svg), "文").__getitem__))
        words = [each.text or "" for each in root.iter("{http://www.w3.org/2000/svg}tspan") if not each.get("class")]
        assert [each for each in words if re.search("[A-Za-z]{2}", each)] == [], drawing.name


def test_a_label_is_wrapped_at_spaces_and_between_chinese_characters_and_stays_text():
    figure = Figure(200, 200, str)
    figure.text(4, 40, "one `a < b`, two three", width=84)
    figure.text(4, 120, "搬入数据，然后计算", width=110)
    assert texts_of(figure.svg()) == ["one a < b,", "two three", "搬入数据，", "然后计算"]


@pytest.mark.parametrize(
    "draw",
    [
        lambda f: f.box(10, 10, 40, 20, "too many words for it"),
        lambda f: f.box(190, 10, 40, 20),
        lambda f: [f.text(10, 20, "one label"), f.text(30, 24, "another")],
    ],
)
def test_what_does_not_fit_is_refused(draw):
    with pytest.raises(DoesNotFit):
        draw(Figure(200, 100, str))
