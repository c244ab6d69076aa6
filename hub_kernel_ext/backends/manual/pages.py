"""Writes the page about one topic, in the learner's language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from textwrap import dedent

from ascendc_sim.manual.declarations import Form
from ascendc_sim.manual.example_files import Example
from hub_kernel_ext import catalogue
from hub_kernel_ext.backends.manual import forms
from hub_kernel_ext.backends.manual.chip_facts import chip_rows, chips_of_form, families_for, is_absent
from hub_kernel_ext.backends.manual.forms import Parameter
from hub_kernel_ext.backends.manual.layout import Section, wrapped, wrapped_code
from hub_kernel_ext.backends.manual.topics import Topic, members_of
from hub_kernel_ext.base.rewording import with_comments
from hub_kernel_ext.base.words import commas, labelled, sentences, tr, translated

# A page shows the fields of the structs that its call takes, unless they would bury the rest.
_MOST_STRUCTS, _MOST_FIELDS = 4, 14
_MOST_FORMS_IN_VIEW, _MOST_VALUES = 6, 8


@dataclass(frozen=True)
class Page:
    title: str
    summary: str
    sections: tuple[Section, ...]

    @property
    def markdown(self) -> str:
        return "\n\n".join([f"## {self.title}", self.summary, *(each.markdown() for each in self.sections)]) + "\n"

    @property
    def text(self) -> str:
        body = "\n\n".join(each.text() for each in self.sections)
        return wrapped(labelled(self.title, self.summary)) + (f"\n{body}" if body else "")


def page_about(topic: Topic, soc: str | None = None, *, stands_alone: bool = True) -> Page:
    """A page that does not stand alone, as in the docs, leaves its structs to their own."""
    if topic.field:
        return _field_page(topic)
    sections = _sections(topic, soc, stands_alone)
    return Page(topic.title, summary_of(topic), tuple(each for each in sections if not each.is_empty))


def summary_of(topic: Topic) -> str:
    if topic.field:
        return _sentence(_field_of(topic))
    return translated(topic.entry.first("summary")).replace("{name}", topic.entry.starred)


def _introduced(topic: Topic) -> str:
    return tr("`{name}`: {summary}", name=topic.title, summary=summary_of(topic))


def _field_of(topic: Topic) -> Parameter:
    return next(each for each in forms.parameters_of(Topic(topic.name)) if each.name == topic.field)


def _field_page(topic: Topic) -> Page:
    field, owner = _field_of(topic), Topic(topic.name)
    facts = [(tr("Unit"), _unit(field)), (tr("Range"), _range(field)), (tr("Default"), field.variable.default)]
    stated = [tr("{label}: {value}", label=label, value=value) for label, value in facts if value]
    about = _introduced(owner)
    sections = [Section(code=str(field.variable) if field.variable.type else "", items=stated), Section("", [about])]
    return Page(topic.title, summary_of(topic), tuple(each for each in sections if not each.is_empty))


def _sections(topic: Topic, soc: str | None, stands_alone: bool) -> Iterator[Section]:
    entry, kind = topic.entry, topic.declaration.kind
    if len(families := families_for(soc)) == 1 and is_absent(topic, families[0]):
        lacking = tr("{chip} does not have this call.", chip=families[0].name)
        yield Section("", [sentences(lacking, chips_of_form(topic.declaration))])
    architecture = families[0].architecture if len(families) == 1 else ""
    # A tooltip opens with the forms of one chip, so that another's do not push the units out of view.
    usual = families[0].architecture if stands_alone and forms.forms_of(topic, families[0].architecture) else ""
    calls = [wrapped_code(each) for each in forms.short_forms(topic, architecture or usual)]
    if len(calls) > _MOST_FORMS_IN_VIEW and stands_alone:
        calls[_MOST_FORMS_IN_VIEW - 1 :] = ["..."]
    yield Section(code="\n".join([*_head(topic), *calls]))
    structs = forms.structs_of(topic) if stands_alone else []
    structs = [each for each in structs if 0 < len(each.declaration.fields) <= _MOST_FIELDS][:_MOST_STRUCTS]
    foreign = _names_in(forms.forms_of(topic, "")) - _names_in(forms.forms_of(topic, architecture or usual))
    own = (each for each in forms.parameters_of(topic) if kind != "function" or each.name not in foreign)
    yield _table(topic, [each for each in own if each.meaning or each.type not in structs])
    for each in structs:
        names = {field.name for field in each.declaration.fields}
        fields = _table(each, [field for field in forms.parameters_of(each) if field.name in names])
        yield fields._replace(paragraphs=[f"`{(forms.short_forms(each) or [each.word])[0]}`"])
    yield Section("", list(_facts(topic)))
    yield Section(tr("NumPy"), code=entry.first("numpy").strip(), language="python")
    yield Section(tr("Constraints"), items=[translated(each) for each in entry.gathered("rules")])
    yield Section(tr("Chips"), header=[tr("Chip"), tr("Element types")], rows=chip_rows(topic, soc))
    if kind == "class":
        members = [(f"`{each.word}`", summary_of(each)) for each in members_of(topic)]
        yield Section(tr("Members"), header=[tr("Member"), tr("Meaning")], rows=members)
    if example := topic.example:
        yield from _example(topic, example)
    if kind == "function" or (kind == "class" and topic.declaration.forms and not topic.declaration.fields):
        yield Section(tr("Forms"), code="\n".join(_labelled_forms(topic, architecture)))
    if others := [f"`{each}`" for each in entry.gathered("see") if each not in (topic.word, topic.title)]:
        yield Section("", [tr("See also {names}.", names=commas(others))])


def _names_in(overloads: Iterable[Form]) -> set[str]:
    return {each.name for form in overloads for each in (*form.template, *form.parameters)}


def _head(topic: Topic) -> Iterator[str]:
    declaration = topic.declaration
    if declaration.kind == "constant":
        yield str(declaration.fields[0])
    elif declaration.kind == "alias" and declaration.value:
        yield wrapped_code(
            f"{forms.template_head(declaration.template)} using {topic.word} = {declaration.value}".strip()
        )
    elif declaration.template and not declaration.fields:
        yield wrapped_code(f"{forms.template_head(declaration.template)} class {topic.word}")


def _table(topic: Topic, parameters: list[Parameter]) -> Section:
    first = {"enum": tr("Value"), "class": tr("Field") if topic.declaration.fields else ""}.get(topic.declaration.kind)
    header = [first or tr("Parameter"), tr("Unit"), tr("Range"), tr("Default"), tr("Meaning")]
    rows = [
        (commas(f"`{each.name}`" for each in run), _unit(run[0]), _range(run[0]), _default(run[0]), _sentence(run[0]))
        for run in forms.alike(parameters)
    ]
    return Section(header=header, rows=rows)


def _unit(parameter: Parameter) -> str:
    unit = parameter.meaning.unit if parameter.meaning else ""
    return translated(catalogue.terms()[f"unit-{unit}"]) if unit else ""


def _range(parameter: Parameter) -> str:
    return parameter.meaning.range if parameter.meaning else ""


def _default(parameter: Parameter) -> str:
    return f"`{parameter.variable.default}`" if parameter.variable.default else ""


def _sentence(parameter: Parameter) -> str:
    own, kind = translated(parameter.meaning.text) if parameter.meaning else "", parameter.type
    if kind is None:
        return own
    if own:
        return sentences(own, tr("See `{name}`.", name=kind.title))
    values = [f"`{each.name}`" for each in kind.declaration.fields if kind.declaration.kind == "enum"]
    choice = tr("One of {names}.", names=commas(values)) if 0 < len(values) <= _MOST_VALUES else ""
    return sentences(_introduced(kind), choice)


def _facts(topic: Topic) -> Iterator[str]:
    entry = topic.entry
    if returns := entry.first("returns"):
        yield tr("Returns: {what}", what=translated(returns))
    if pipe := entry.first("pipe"):
        yield tr("Pipe: {pipe}", pipe=translated(pipe))
    if other := entry.first("same_as"):
        yield tr("It does the same as `{name}`.", name=other)
    if _is_new(topic.declaration.forms):
        yield _release(topic.declaration.forms[0])


def _is_new(overloads: Iterable[Form]) -> bool:
    releases = {each.since for each in overloads}
    return len(releases) == 1 and "" not in releases


def _release(form: Form) -> str:
    since = tr("Since CANN {release}.", release=form.since)
    return sentences(since, tr("Every release has `{name}`.", name=form.instead) if form.instead else "")


def _labelled_forms(topic: Topic, architecture: str) -> Iterator[str]:
    labels = [pair for layer in topic.entry.layers for pair in layer.forms.items()]
    latest = ""
    for form in forms.forms_of(topic, architecture):
        head = forms.template_head(() if topic.declaration.kind == "class" else form.template)
        text = forms.declaration_of(topic, form)
        label = next((translated(words) for piece, words in labels if piece in f"{head} {text}"), "")
        label = sentences(label, _release(form) if form.since and not _is_new(topic.declaration.forms) else "")
        label = sentences(label, "" if architecture else chips_of_form(form))
        if label and label != latest:
            yield wrapped(label, "// ", "// ")
        latest = label
        yield from map(wrapped_code, filter(None, [head, f"{text};"]))


def _example(topic: Topic, example: Example) -> Iterator[Section]:
    paragraphs = with_comments(example.code, translated).strip("\n").split("\n\n")
    if example.kind in ("program", "operator"):
        chosen = [dedent(each) for each in paragraphs if re.search(rf"\b{topic.word}\b", each)]
        yield Section(tr("Example, from a longer one"), code="\n// ...\n".join(chosen[:2]))
        return
    tensors = [
        f"// {'Global' if each.is_global else 'Local'}Tensor<{each.dtype}> {each.name}: {list(each.shape)}"
        for each in example.declared()
    ]
    blocks = [tr("// On {count} blocks.", count=example.blocks)] * (example.blocks > 1)
    if example.threads:
        tensors = [f"// {each.dtype}* {each.name}: {list(each.shape)}" for each in example.declared()]
        blocks = [
            tr("// In a kernel launched with [{blocks}, {threads}].", blocks=example.blocks, threads=example.threads)
        ]
    yield Section(tr("Example"), code="\n".join([*tensors, *blocks, "\n\n".join(paragraphs)]))
    if example.numpy:
        yield Section(tr("The example in NumPy"), code=example.numpy.strip(), language="python")
