from figures.board import Figure, Tone, figure


@figure(height=210)
def pipes(f: Figure) -> None:
    scalar = f.box(10, 30, 130, 140, "`S` runs your loop, issues each instruction, and goes on", "S")
    f.text(345, 16, "issued, and waiting their turn", "middle", look="faint")
    f.text(620, 16, "all at work at once", "middle", look="faint")
    work: list[tuple[Tone, str, str]] = [
        ("MTE2", "DataCopy", "copies in"),
        ("V", "Exp", "computes"),
        ("MTE3", "DataCopy", "copies out"),
    ]
    for number, (pipe, call, job) in enumerate(work):
        y = 30 + 50 * number
        waiting = f.row(195, y + 5, [f"`{call}` {5 - number - at}" for at in range(3)], pipe, (100, 30))
        unit = f.box(530, y, 180, 40, f"`{pipe}` {job} tile {2 - number}", pipe)
        f.arrow((scalar.right[0], y + 20), waiting.whole.left)
        f.arrow(waiting.whole.right, unit.left)
    f.text(360, 194, "A pipe keeps its own order. Between pipes there is none, until you ask for it.", "middle")


@figure(height=190)
def flags(f: Figure) -> None:
    x, unit = 80, 200
    (load,) = f.lane(x, 30, unit, "`MTE2`", "MTE2", [(0, 1, "`DataCopy`")], 28)
    held, exp = f.lane(x, 84, unit, "`V`", "V", [(0, 1.1, "`WaitFlag<MTE2_V>`", "empty"), (1.1, 2, "`Exp`")], 28)
    stopped, _ = f.lane(
        x, 138, unit, "`MTE3`", "MTE3", [(0, 2.1, "`WaitFlag<V_MTE3>`", "empty"), (2.1, 3.1, "`DataCopy`")], 28
    )
    for done, waiting, event in ((load, held, "MTE2_V"), (exp, stopped, "V_MTE3")):
        corner = (waiting.right[0], done.right[1])
        f.arrow(done.right, corner, waiting.at(1, 0))
        f.label(corner, "right", f"`SetFlag<{event}>`")


@figure(height=270)
def double_buffering(f: Figure) -> None:
    x, unit = 130, 47
    f.text(12, 18, "One buffer: a load waits until the tile before it has been read", bold=True)
    f.lane(x, 36, unit, "load, `MTE2`", "MTE2", [(3 * tile, 3 * tile + 2, f"{tile}") for tile in range(4)])
    f.lane(x, 64, unit, "compute, `V`", "V", [(3 * tile + 2, 3 * tile + 3, f"{tile}") for tile in range(4)])

    f.text(12, 122, "Two buffers: the next tile arrives meanwhile", bold=True)
    f.lane(x, 140, unit, "load, `MTE2`", "MTE2", [(2 * tile, 2 * tile + 2, f"{tile}") for tile in range(4)])
    f.lane(x, 168, unit, "compute, `V`", "V", [(2 * tile + 2, 2 * tile + 3, f"{tile}") for tile in range(4)])
    f.box(x + 9 * unit, 140, 3 * unit, 52, "time saved", "empty")

    f.arrow((x, 214), (x + 12 * unit, 214), look="faint")
    f.label((x + 6 * unit, 214), "below", "time", look="faint")
    f.key(x, 252, {"MTE2": "a tile on its way in", "V": "the vector unit at work"})


@figure(height=190)
def bandwidth(f: Figure) -> None:
    x, unit = 130, 47
    loads = [[(3 * tile + core, 3 * tile + core + 1) for tile in range(4)] for core in range(3)]
    for core, own in enumerate(loads):
        f.lane(x, 14 + 30 * core, unit, f"core {core}", "MTE2", [(start, end, "") for start, end in own])
        for _, end in own[: 3 + (core == 0)]:
            f.box(x + end * unit, 14 + 30 * core, 2 * unit, 24, tone="V", corner=2)
    f.lane(x, 118, unit, "global memory", "memory", [(at, at + 1, str(at % 3)) for at in range(12)])
    f.key(x, 168, {"MTE2": "loads", "V": "computes", "memory": "serves this core, and never rests"})
