"""What a compile error says of a call that fits none of its forms. It is terms and names, to be worded later."""

from collections import defaultdict

from hub_kernel_ext.backends.manual import forms
from hub_kernel_ext.backends.manual.topics import Topic, topic_of
from hub_kernel_ext.records.finding import Phrase, Value, phrase

_MOST_FORMS, _MOST_STRUCTS = 6, 1


def with_forms(text: Value, called: str, line: str, architecture: str) -> Phrase | None:
    """None if the manual does not have the call. `line` is the learner's, and tells which forms come first."""
    topic = topic_of(called)
    if topic is None or topic.field or not (overloads := forms.forms_of(topic, architecture)):
        return None
    named = [each for each in forms.structs_of(topic) if each.word in line]
    overloads.sort(key=lambda form: not any(each.word in one.type for each in named for one in form.parameters))
    declarations = (forms.declaration_of(topic, each, forms.name_in_a_call(topic, each)) for each in overloads)
    spelled = list(dict.fromkeys(declarations))
    shown = spelled[:_MOST_FORMS] + ["..."] * (len(spelled) > _MOST_FORMS)
    said = phrase("with-candidates", text=text, signatures="".join(f"\n  {each}" for each in shown))
    structs = named or forms.structs_of(topic)
    if units := _units(topic, " ".join(shown), structs[:_MOST_STRUCTS]):
        said = phrase("with-units", text=said, units=units)
    return phrase("with-help", text=said, name=topic.title)


def _units(topic: Topic, shown: str, structs: list[Topic]) -> list[Phrase]:
    names = defaultdict(list)
    for owner in [topic, *structs]:
        for each in forms.parameters_of(owner):
            if each.meaning and each.meaning.unit and (owner != topic or f" {each.name}" in shown):
                names[each.meaning.unit].append(f"`{each.name}`")
    return [phrase("in-unit", names="/".join(each), unit=phrase(f"unit-{unit}")) for unit, each in names.items()]
