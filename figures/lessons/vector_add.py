from figures.board import Figure, figure


@figure(height=270)
def journey(f: Figure) -> None:
    f.box(10, 10, 700, 64, tone="frame")
    f.text(360, 42, "Global memory", "middle", bold=True)
    source, target = f.box(40, 24, 170, 36, "`x` and `y`", "memory"), f.box(510, 24, 170, 36, "`z`", "memory")

    f.box(10, 130, 700, 130, tone="frame")
    f.text(360, 146, "One vector core", "middle", bold=True)
    loaded = f.box(40, 166, 170, 56, "a tile of `x`\na tile of `y`", "in")
    unit = f.box(285, 166, 150, 56, "vector unit\n`Add`", "V")
    result = f.box(510, 166, 170, 56, "a tile of `z`", "out")
    f.label(loaded, "below", "in the Unified Buffer", look="faint")
    f.label(result, "below", "in the Unified Buffer", look="faint")
    f.label(unit, "below", "2. Compute", bold=True)

    f.arrow(source.bottom, loaded.top)
    f.arrow(loaded.right, unit.left)
    f.arrow(unit.right, result.left)
    f.arrow(result.top, target.bottom)
    f.label(f.box(92, 88, 66, 28, "`MTE2`", "MTE2"), "right", "1. CopyIn", bold=True)
    f.label(f.box(562, 88, 66, 28, "`MTE3`", "MTE3"), "left", "3. CopyOut", bold=True)


@figure(height=150)
def queue(f: Figure) -> None:
    free = f.box(10, 40, 100, 54, "free", "empty")
    filling = f.box(226, 40, 110, 54, "`MTE2` fills it", "MTE2")
    queued = f.box(410, 40, 100, 54, "queued", "in")
    reading = f.box(584, 40, 126, 54, "the vector unit reads it", "V")
    f.text(10, 18, "The life of one buffer in an input queue", bold=True)
    for start, end, call in ((free, filling, "AllocTensor"), (filling, queued, "EnQue"), (queued, reading, "DeQue")):
        f.arrow(start.right, end.left)
        f.label(((start.right[0] + end.x) / 2, 67), "above", f"`{call}`")
    f.arrow(reading.bottom, (reading.bottom[0], 122), (free.bottom[0], 122), free.bottom)
    f.label((360, 122), "below", "`FreeTensor`")


@figure(height=200)
def shares_and_tiles(f: Figure) -> None:
    tiles = f.grid(24, 60, 1, 16, (42, 30), lambda _, at: "MTE2" if at % 4 == 1 else "in", lambda _, at: at % 4)
    f.measure(tiles.whole, "above", "`length`", away=26)
    for core in range(4):
        share = f.outline(tiles.cell(0, 4 * core, columns=4))
        f.label(share, "above", f"share of core {core}", size=12)
        buffer = f.box(share.x + 8, 134, 152, 54, tone="frame")
        held = f.box(share.x + 42, 146, 42, 30, "1", "MTE2", corner=0)
        f.label(held, "right", "its UB", width=buffer.right[0] - held.right[0] - 8, size=12)
        f.arrow(tiles.cell(0, 4 * core + 1).bottom, held.top)
    f.text(tiles.cell(0, 1).centre[0] + 8, 112, "one tile at a time", size=12, look="faint")
