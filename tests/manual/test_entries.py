"""The manual and the headers say the same: nothing is left out, and nothing is made up."""

import re
from collections import defaultdict

import pytest

from ascendc_sim import api_table, chips
from ascendc_sim.manual import entries
from ascendc_sim.manual.declarations import declared
from hub_kernel_ext import catalogue
from hub_kernel_ext.backends.manual import forms, page_of
from hub_kernel_ext.backends.manual.topics import Topic, topics_like

TOPICS = [Topic(name) for name, each in declared().items() if each.area]
COUNTS_SOMETHING = re.compile(r"(?i)(count|len|length|size|stride|offset|gap|bytes|times?|num)$")
INTEGER = re.compile(r"(const )?(u?int\d*_t|size_t|int)[&*]?")
NO_UNIT = {"Reserved: leave it as it is.", "Only other chips read it."}
NOT_A_COUNT = re.compile(
    r"Part of the library's own plan|Added after scaling|Only for checking|Receives how many times|The axis, from"
)


def test_every_call_and_every_type_that_one_takes_has_an_entry():
    needed = api_table.needing_entries()
    assert {"AscendC::Add", "AscendC::TQueBind::EnQue", "AscendC::DataCopyExtParams", "AscendC::RoundMode"} <= needed
    assert {"AscendC::Matmul::SetTail", "ops::OpParamDef::DataType", "AscendC::SoftMaxTilingFunc"} <= needed
    assert sorted(needed - {topic.name for topic in TOPICS}) == []


def test_every_entry_is_about_something_that_the_headers_declare():
    used = {(topic.declaration.area, entries.key_of(topic.declaration.area, topic.name)[0]) for topic in TOPICS}
    assert [
        (area, key) for area in entries.area_names() for key in entries.written(area) if (area, key) not in used
    ] == []


def test_no_name_has_two_entries():
    keys = [
        f"{group.scope}::{name}"
        for area in entries.area_names()
        for group in entries.area(area).group
        for name, _ in entries.by_name(group.entries)
    ]
    assert sorted({key for key in keys if keys.count(key) > 1}) == []


def test_every_parameter_is_described():
    lacking = {
        topic.name: names
        for topic in TOPICS
        if (names := [each.name for each in forms.parameters_of(topic) if not (each.meaning or each.type)])
    }
    assert lacking == {}


def test_every_described_parameter_and_form_exists():
    names, texts, layers = defaultdict(set), defaultdict(str), {}
    for topic in TOPICS:
        spelled = [f"{forms.template_head(f.template)} {forms.declaration_of(topic, f)}" for f in forms.forms_of(topic)]
        for layer in topic.entry.layers:
            layers[id(layer)] = topic.name, layer
            names[id(layer)] |= {"*", *(each.name for each in forms.parameters_of(topic))}
            texts[id(layer)] += "\n".join(spelled)
    made_up = {
        name: extra
        for key, (name, layer) in layers.items()
        if (
            extra := [
                *(layer.meanings().keys() - names[key]),
                *(each for each in layer.forms if each not in texts[key]),
            ]
        )
    }
    assert made_up == {}


def test_a_number_that_counts_something_has_a_unit():
    lacking = [
        f"{topic.name}: {each.name}"
        for topic in TOPICS
        for each in forms.parameters_of(topic)
        if INTEGER.fullmatch(each.variable.type) and COUNTS_SOMETHING.search(each.name) and each.meaning
        if not (each.meaning.unit or each.meaning.text in NO_UNIT or NOT_A_COUNT.match(each.meaning.text))
    ]
    assert lacking == []


def test_the_units_are_the_catalogues():
    used = {each.meaning.unit for topic in TOPICS for each in forms.parameters_of(topic) if each.meaning}
    assert {f"unit-{unit}" for unit in used - {""}} == {term for term in catalogue.terms() if term.startswith("unit-")}


def test_every_summary_is_there_and_every_reference_leads_somewhere():
    assert [topic.name for topic in TOPICS if not topic.entry.first("summary").endswith(".")] == []
    assert [name for topic in TOPICS for name in topic.entry.gathered("see") if not topics_like(name)] == []


@pytest.mark.parametrize("family", [each for each in chips.families() if each.models], ids=lambda each: each.name)
def test_every_list_of_dtypes_is_on_its_calls_page(family):
    soc = family.models[0].names[0]
    for key, listed in [*family.design.dtypes.single.items(), *family.design.dtypes.pairs.items()]:
        text = page_of(key.replace("Reg_", "Reg::").partition("_")[0], soc=soc).markdown
        assert ", ".join(listed.split()) in text or "does not have this call" in text, key
