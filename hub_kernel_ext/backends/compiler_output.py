"""Reads the messages of g++, clang++ and bisheng."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from hub_kernel_ext.records.finding import Place
from hub_kernel_ext.toolchain.sources import Sources

_MESSAGE = re.compile(
    r"(?:In file included from | +from )?(?P<file>.+?):(?P<line>\d+)(?::(?P<column>\d+))?[:,]"
    r"(?: (?:fatal )?(?P<level>error|warning|note): )?(?P<text>.*)"
)


@dataclass
class Printed:
    level: str
    text: str
    places: list[tuple[str, int, int]]  # its own first, then the way there from the learner's code
    notes: list[str] = field(default_factory=list)

    def place(self, sources: Sources) -> Place | None:
        return next(filter(None, (sources.place(*place) for place in self.places)), None)


def under_own_names(output: str, sources: Sources) -> str:
    """For a compiler that was given no `#line`. A staged file's lines are those of the learner's."""
    names = {sources.staged_name(index): file.name for index, file in enumerate(sources.files)}
    return re.sub(r"(?:\S*/)?(source\d+\.\w+)(?=:\d)", lambda found: names.get(found[1], found[0]), output)


def messages_in(output: str) -> Iterator[Printed]:
    message: Printed | None = None
    context: list[tuple[str, int, int]] = []
    for line in output.splitlines():
        if ": In " in line or ": At global scope" in line:
            context = []
        if not (found := _MESSAGE.match(line[:5000])):
            continue
        place = (found["file"], int(found["line"]), int(found["column"] or 0))
        if found["level"] is None:
            # g++ gives the way to an error before it, and clang in notes after it.
            context.append(place)
        elif found["level"] != "note":
            yield from filter(None, [message])
            message = Printed(found["level"], found["text"], [place, *context])
        elif message:
            message.notes.append(found["text"])
            if "in expansion of" in found["text"] or "requested here" in found["text"]:
                message.places.append(place)
    yield from filter(None, [message])
