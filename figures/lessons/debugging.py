from collections.abc import Callable

from figures.board import Figure, Tone, figure


@figure(height=170)
def deadlock(f: Figure) -> None:
    x, unit = 130, 70
    first = f.lane(x, 44, unit, "buffer 0", "out", [(0, 2, "tile 0"), (2, 8, "never given back", "memory")], 30)
    f.lane(
        x,
        80,
        unit,
        "buffer 1",
        "out",
        [(0, 2, "free", "empty"), (2, 4, "tile 1"), (4, 8, "never given back", "memory")],
        30,
    )
    waiting = f.box(x + 4 * unit, 126, 4 * unit, 30, "tile 2 waits for a free buffer, for ever", "bad")
    for tile in range(3):
        at = first[0].x + 2 * tile * unit
        f.label((at + 30, 40), "above", "`AllocTensor`", size=12, look="wrong" if tile == 2 else "")
    f.line((waiting.x, 38), waiting.at(0, 0), look="wrong", dashed=True)


@figure(height=190)
def two_orders(f: Figure) -> None:
    f.text(10, 16, "What the source suggests", bold=True)
    f.text(400, 16, "What a core may do", bold=True)
    work: list[tuple[Tone, str]] = [("MTE2", "copy in"), ("V", "`Muls`"), ("MTE3", "copy out")]
    for step, (pipe, name) in enumerate(work):
        f.lane(62, 38 + 34 * step, 88, f"`{pipe}`", pipe, [(step, step + 1, name)], 28)
        f.lane(452, 38 + 34 * step, 88, f"`{pipe}`", pipe, [(step / 8, step / 8 + 1, name)], 28)
    f.line((370, 10), (370, 180), look="faint", dashed=True)
    f.text(560, 86, "reads what has not arrived", look="wrong", size=12)
    f.text(570, 120, "stores what is not computed", look="wrong", size=12)
    for x in (62, 452):
        f.arrow((x, 156), (x + 255, 156), look="faint")
        f.label((x + 128, 156), "below", "time", look="faint")


@figure(height=200)
def symptoms(f: Figure) -> None:
    patterns: dict[str, Callable[[int], bool]] = {
        "the arithmetic": lambda at: True,
        "a core's offset": lambda at: at >= 12,
        "a tile's offset": lambda at: at % 12 >= 4,
        "the remainder": lambda at: at >= 45,
        "precision": lambda at: at * at % 13 == 3,
    }
    f.text(594, 18, "Suspect", bold=True)
    for number, (cause, is_wrong) in enumerate(patterns.items()):
        marks = ["×" * is_wrong(at) for at in range(48)]
        row = f.row(10, 36 + 32 * number, marks, ["bad" if mark else "plain" for mark in marks], (12, 22))
        f.text(594, row.whole.centre[1], cause)
        for core in range(4):
            share = f.outline(row.cell(0, 12 * core, columns=12))
            if number == 0:
                f.label(share, "above", f"core {core}", size=12)
