"""Looks up what a person typed, which may lack its class, have the wrong case, or not be in the manual."""

import re
from dataclasses import replace
from difflib import get_close_matches

from ascendc_sim import coverage
from hub_kernel_ext.backends.chips import DEFAULT_SOC, simulated_chip
from hub_kernel_ext.backends.manual.layout import Section
from hub_kernel_ext.backends.manual.pages import Page, page_about
from hub_kernel_ext.backends.manual.topics import known_words, members_of, topic_of, topics_like
from hub_kernel_ext.base.words import commas, tr

_MOST_SUGGESTIONS = 3
_CONSTANT = re.compile(r"(?!ASC_)[A-Z][A-Z\d]*_\w+")  # those with that prefix are the simulator's own


def page_for(text: str, soc: str | None) -> Page | None:
    """That of the likeliest meaning, which names the others."""
    family = simulated_chip(soc or DEFAULT_SOC).family
    topics = topics_like(text)
    # CANN may have this very name, while we have one that differs only in its case.
    name = _parts(text)[-1]
    is_missing = name in family.design.not_simulated | family.design.of_other_chips
    if not topics or (is_missing and name not in (*known_words(), *(each.word for each in topics))):
        return None
    page = page_about(topics[0], soc)
    if others := [f"`{title}`" for title in dict.fromkeys(each.title for each in topics) if title != page.title]:
        namesakes = Section("", [tr("Others of this name: {names}.", names=commas(others))])
        return replace(page, sections=(*page.sections, namesakes))
    return page


def why_missing(text: str, soc: str | None) -> str:
    """Empty unless the name is known to exist."""
    family, name = simulated_chip(soc or DEFAULT_SOC).family, _parts(text)[-1]
    if name in family.design.not_simulated:
        return tr("CANN has `{name}`, but the simulator does not, so the manual has no page for it.", name=name)
    if other := coverage.family_with_name(name, family):
        return tr("`{name}` belongs to {chip}, and the manual has no page for it.", name=name, chip=other.name)
    if name in family.design.of_other_chips:
        return tr("`{name}` does not exist on {chip}: it belongs to other chips.", name=name, chip=family.name)
    if _CONSTANT.fullmatch(name) and coverage.is_declared(name) and name not in known_words():
        return tr("The simulator has `{name}`, but the manual has no page for it.", name=name)
    return ""


def near_misses(text: str) -> list[str]:
    """Among the members of its class, if it names one."""
    *scope, name = _parts(text)
    if scope and (owner := topic_of(scope[-1])):
        members = [each.word for each in members_of(owner)] + [each.name for each in owner.declaration.fields]
        if close := _closest(name, members):
            return [f"{owner.title}::{each}" for each in close]
    return _closest(name, known_words())


def _closest(name: str, words: list[str]) -> list[str]:
    spellings = {word.lower(): word for word in words}
    return [spellings[each] for each in get_close_matches(name.lower(), spellings, _MOST_SUGGESTIONS, cutoff=0.75)]


def _parts(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"<.*>|\(.*", "", text)) or [""]
