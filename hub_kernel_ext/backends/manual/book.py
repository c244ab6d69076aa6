"""The manual as the pages of docs/api/. `python -m hub_kernel_ext.backends.manual.book FOLDER` writes them."""

import re
import sys
from collections import defaultdict
from pathlib import Path

from ascendc_sim.manual import entries
from ascendc_sim.manual.declarations import declared
from hub_kernel_ext.backends.manual.pages import page_about
from hub_kernel_ext.backends.manual.topics import Topic
from hub_kernel_ext.base.words import commas, tr, translated


def files() -> dict[str, str]:
    """By name. README.md lists the others."""
    areas = _topics_by_area()
    links = {topic.title: f"{area}.md#{_anchor(topic.title)}" for area, topics in areas.items() for topic in topics}
    pages, contents = {}, []
    for area, topics in areas.items():
        title = translated(entries.area(area).title)
        index = commas(f"[`{each.title}`]({links[each.title]})" for each in topics)
        bodies = [_linked(page_about(each, stands_alone=False).markdown, each, links) for each in topics]
        pages[f"{area}.md"] = "\n".join([_opening(title), f"{index}\n", *bodies])
        contents.append(f"| [{title}]({area}.md) | {len(topics)} |\n")
    overview = [_opening(tr("The API manual")), tr("| Area | Entries |"), "|---|---|", "".join(contents)]
    return {**pages, "README.md": "\n".join(overview)}


def _topics_by_area() -> dict[str, list[Topic]]:
    """In the order in which the entries are written."""
    found = defaultdict(list)
    for name, declaration in declared().items():
        if key := declaration.area and entries.key_of(declaration.area, name):
            found[declaration.area].append((list(entries.written(declaration.area)).index(key[0]), name))
    return {area: [Topic(name) for _, name in sorted(found[area])] for area in entries.area_names()}


def _opening(title: str) -> str:
    origin = tr("Generated from ascendc_sim/manual by `make outputs`.")
    return f"# {title}\n\n<!-- {origin} -->\n"


def _anchor(title: str) -> str:
    return re.sub(r"[^\w-]", "", title.lower())


def _linked(markdown: str, topic: Topic, links: dict[str, str]) -> str:
    def link(match: re.Match[str]) -> str:
        is_other = match[1] in links and match[1] != topic.title
        return f"[{match[0]}]({links[match[1]]})" if is_other else match[0]

    return re.sub(r"```.*?```|`([^`\n]*)`", link, markdown, flags=re.DOTALL)


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
