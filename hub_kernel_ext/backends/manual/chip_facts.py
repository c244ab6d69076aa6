"""What the chips' descriptions say of a call: whether each has it, and with which dtypes."""

from collections import defaultdict
from collections.abc import Iterator

from ascendc_sim import chips
from ascendc_sim.chips import Family
from ascendc_sim.chips.description import DTypes
from ascendc_sim.manual import entries
from ascendc_sim.manual.declarations import Declaration, Form, is_on
from hub_kernel_ext.backends.manual.topics import Topic
from hub_kernel_ext.base.words import commas, sentences, tr, translated


def families_for(soc: str | None) -> list[Family]:
    """This chip's family, or all that the simulator has if it is none of them."""
    simulated = [family for family in chips.families() if family.models]
    return [family for family in simulated if soc and family is chips.family_of(soc)] or simulated


def chip_rows(topic: Topic, soc: str | None) -> list[tuple[str, str]]:
    """Chips that agree share a row. There is none for a call that every chip has, with any dtype."""
    agreeing = defaultdict(list)
    for family in families_for(soc):
        agreeing[sentences(*_facts(topic, family))].append(family.name)
    return [(commas(names), said or tr("Has it.")) for said, names in agreeing.items()] if any(agreeing) else []


def is_absent(topic: Topic, family: Family) -> bool:
    return not is_on(family.architecture, topic.declaration) or bool(_names(topic) & set(family.design.calls.absent))


def chips_of_form(declared: Form | Declaration) -> str:
    """Empty for what every chip's headers declare."""
    for family in chips.families():
        if family.architecture == declared.only_on:
            return tr("Only on {chip}: `--soc {soc}`.", chip=family.name, soc=family.soc)
        if family.architecture == declared.not_on:
            return tr("Not on {chip}.", chip=family.name)
    return ""


def _names(topic: Topic) -> set[str]:
    """In a description, AscendC::Reg::Add would be Reg_Add."""
    if topic.declaration.kind not in ("function", "class") or not topic.name.startswith("AscendC::"):
        return set()
    return {_own_name(topic), topic.entry.first("same_as")} - {""}


def _own_name(topic: Topic) -> str:
    return topic.name.removeprefix("AscendC::").replace("::", "_")


def _facts(topic: Topic, family: Family) -> Iterator[str]:
    if is_absent(topic, family):
        yield tr("Does not have it.")
        return
    design = family.design
    for table, plain in ((design.dtypes.single, ""), (design.dtypes.pairs, tr("As dst(src)"))):
        for key, part in _keys(topic, design.dtypes).items():
            if key in table:
                label = translated(entries.shared().dtype_parts[part]) if part else plain
                dtypes = commas(table[key].split())
                yield tr("{label}: {dtypes}.", label=label, dtypes=dtypes) if label else tr("{dtypes}.", dtypes=dtypes)
    if _names(topic) & set(design.calls.unlisted):
        yield tr("The vendor's manual does not list it for this chip, though it builds.")
    if any(f"{name}()" in design.calls.absent for name in _names(topic)):
        yield tr("Does not have the form without arguments.")


def _keys(topic: Topic, dtypes: DTypes) -> dict[str, str]:
    """Its lists in dtypes.toml, each with the form or the operand that it is for."""
    if stated := topic.entry.first("dtypes"):
        return {stated: ""}
    keys = sorted({*dtypes.single, *dtypes.pairs})
    for name in (_own_name(topic), topic.entry.first("same_as")) if _names(topic) else ():
        if own := {key: key[len(name) + 1 :] for key in keys if f"{key}_".startswith(f"{name}_")}:
            return own
    return {}
