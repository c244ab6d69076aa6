"""The catalogue covers every code, its examples do what they say, and the docs page is made from it."""

import re
from string import Formatter

import numpy as np
import pytest
from helpers import ROOT, cell, command, kinds, launch

from hub_kernel_ext import CompileError, catalogue
from hub_kernel_ext.catalogue import pages

CODES = {f"{kind}.{case}" for kind in catalogue.kinds() for case in catalogue.entry(kind)["cases"]}


def test_every_code_in_the_sources_has_words():
    pattern = re.compile(rf"""["':]((?:{"|".join(catalogue.kinds())})\.[a-z0-9-]+)["' ]""")
    made = re.compile(r'(?:Finding|refuse|make_finding)\("([a-z-]+\.[a-z0-9-]+)"|ascendc:([a-z-]+\.[a-z0-9-]+)')
    folders = (ROOT / name for name in ("ascendc_sim", "hub_kernel_ext", "kernels"))
    paths = (path for folder in folders for path in folder.rglob("*") if path.suffix in (".h", ".cpp", ".def", ".py"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    used = {*pattern.findall(text), *(first or second for first, second in made.findall(text))}
    assert len(used) > 100
    assert used - CODES == set()


def test_every_case_has_its_three_parts_as_valid_templates():
    for code in CODES:
        kind, case = code.split(".")
        words = catalogue.entry(kind)["cases"][case]
        assert set(words) - {"severity"} == {"message", "device", "fix"}, code
        names = [name for template in words.values() for _, name, _, _ in Formatter().parse(template)]
        assert all(name is None or name.isidentifier() for name in names), code


def kinds_of_example(entry, which):
    arrays = {"x": np.ones(256, np.float32), "y": np.zeros(256, np.float32)}
    try:
        return kinds(launch(lambda: cell(entry[which], entry.get("options", ""), **arrays)))
    except CompileError as error:
        return kinds(error)


@pytest.mark.parametrize("kind", catalogue.kinds())
def test_the_wrong_example_gives_the_finding_and_the_right_one_is_clean(kind):
    entry = catalogue.entry(kind)
    on_the_simulator = "misaligned" if kind == "device-error" else kind
    assert set(kinds_of_example(entry, "wrong")) == {on_the_simulator}
    assert kinds_of_example(entry, "right") == []


def test_the_docs_page_is_up_to_date():
    written = (ROOT / "docs/findings.md").read_text(encoding="utf-8")
    assert written == pages.manual(), "run: ascendc-hub explain --markdown > docs/findings.md"


def test_explain_gives_the_account_and_both_examples():
    result = command("explain", "missing-sync")
    assert result.returncode == 0
    assert "Program order means nothing" in " ".join(result.stdout.split())
    assert result.stdout.count("Abs(tile, tile, 256)") == 2
    assert "SetFlag<HardEvent::MTE2_V>" in result.stdout


def test_explain_lists_the_kinds_and_suggests_one_for_a_slip():
    listed = command("explain").stdout
    assert all(kind in listed for kind in catalogue.kinds())
    result = command("explain", "uninitialised")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Did you mean uninitialized?" in result.stderr
