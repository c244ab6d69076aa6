"""What the chips' descriptions say of a call: whether each has it, and with which dtypes."""

from collections import defaultdict
from collections.abc import Iterator

from ascendc_sim import chips
from ascendc_sim.chips import Family
from ascendc_sim.manual import entries
from hub_kernel_ext.backends.chips import simulated_chip
from hub_kernel_ext.backends.manual.topics import Topic
from hub_kernel_ext.base.words import commas, sentences, tr, translated


def families_for(soc: str | None) -> list[Family]:
    if soc is None:
        return [family for family in chips.families() if family.models]
    family = chips.family_of(soc)
    return [family if family and family.models else simulated_chip(soc).family]


def chip_rows(topic: Topic, soc: str | None) -> list[tuple[str, str]]:
    """Chips that agree share a row. There is none for a call that every chip has, with any dtype."""
    agreeing = defaultdict(list)
    for family in families_for(soc):
        agreeing[sentences(*_facts(topic, family))].append(family.name)
    return [(commas(names), said or tr("Has it.")) for said, names in agreeing.items()] if any(agreeing) else []


def is_absent(topic: Topic, family: Family) -> bool:
    return bool(_names(topic) & set(family.design.calls.absent))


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
    stems = filter(None, [topic.entry.first("dtypes"), _own_name(topic), topic.entry.first("same_as")])
    for stem in stems if _names(topic) else ():
        if said := [*_dtypes(stem, design.dtypes.single, ""), *_dtypes(stem, design.dtypes.pairs, tr("As dst(src)"))]:
            yield from said
            break
    if _names(topic) & set(design.calls.unlisted):
        yield tr("The vendor's manual does not list it for this chip, though it builds.")
    if f"{topic.word}()" in design.calls.absent:
        yield tr("Does not have the form without arguments.")


def _dtypes(stem: str, table: dict[str, str], plain: str) -> Iterator[str]:
    for key in sorted(table):
        if key == stem or key.startswith(f"{stem}_"):
            part = key.removeprefix(stem).removeprefix("_")
            label = translated(entries.shared().dtype_parts[part]) if part else plain
            dtypes = commas(table[key].split())
            yield tr("{label}: {dtypes}.", label=label, dtypes=dtypes) if label else tr("{dtypes}.", dtypes=dtypes)
