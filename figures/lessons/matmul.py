from figures.board import Figure, Tone, figure


@figure(height=320)
def parts(f: Figure) -> None:
    a = f.grid(60, 176, 4, 4, (32, 32), lambda row, at: "plain" if row != 1 else "MTE2" if at == 1 else "in")
    b = f.grid(216, 24, 4, 4, (64, 32), lambda row, at: "plain" if at != 2 else "MTE2" if row == 1 else "in")
    c = f.grid(
        216,
        176,
        4,
        4,
        (64, 32),
        lambda row, at: "MTE3" if (row, at) == (1, 2) else "plain",
        lambda row, at: (4 * row + at) % 8,
    )
    f.label(a.whole, "above", "`a`: m × k")
    f.label(b.whole, "left", "`b`: k × n")
    f.arrow(a.cell(1, 3).right, c.cell(1, 0).left)
    f.arrow(b.cell(3, 2).bottom, c.cell(0, 2).top)
    f.text(490, 72, "One `Mmad` multiplies a base block of each, and adds to the sums", width=220)
    f.line((486, 72), b.cell(1, 2).right, look="faint")
    f.text(
        490, 236, "A part of `c` needs whole rows of `a` and whole columns of `b`. Its number is its core's.", width=220
    )


@figure(height=230)
def memories(f: Figure) -> None:
    memory = f.box(10, 20, 80, 190, "Global memory", "memory")
    f.box(150, 10, 560, 156, title="A cube core", tone="frame")
    first = f.box(164, 44, 80, 108, "`L1`\n512 KB", "in")
    cube = f.box(470, 66, 70, 64, "cube\n`Mmad`", "M")
    for y, name in ((44, "L0A"), (106, "L0B")):
        operand = f.box(344, y, 80, 46, f"`{name}`\n64 KB", "in")
        f.arrow((244, y + 23), operand.left)
        f.arrow(operand.right, cube.at(0, 0.25 if y == 44 else 0.75))
    sums = f.box(604, 66, 92, 64, "`L0C`\n128 KB", "out")
    f.arrow((90, 98), first.left)
    f.box(96, 62, 48, 26, "`MTE2`", "MTE2", size=12)
    f.box(268, 85, 52, 26, "`MTE1`", "MTE1", size=12)
    f.arrow(cube.right, sums.left, both=True)
    f.label((572, 98), "above", "sums", size=12)
    f.arrow(sums.bottom, (sums.bottom[0], 192), (memory.right[0], 192))
    f.box(344, 179, 130, 26, "`FIX`: `Fixpipe`", "FIX", size=12)


@figure(height=250)
def fractals(f: Figure) -> None:
    tones: tuple[Tone, ...] = ("MTE2", "V", "MTE3", "M")

    def tone(element: int) -> Tone:
        return tones[element // 8 + element % 4 // 2 * 2]

    matrix = f.grid(20, 36, 4, 4, (38, 34), lambda row, at: tone(4 * row + at), lambda row, at: 4 * row + at)
    for row, column in ((0, 0), (2, 0), (0, 2), (2, 2)):
        f.outline(matrix.cell(row, column, 2, 2))
    f.label(matrix.whole, "above", "Four fractals", bold=True)
    by_fractal = sorted(range(16), key=lambda element: tones.index(tone(element)))
    for y, order, title in (
        (36, range(16), "ND in memory: row after row"),
        (138, by_fractal, "NZ in memory: fractal after fractal"),
    ):
        stored = f.row(230, y, order, list(map(tone, order)), (30, 34))
        f.label(stored.whole, "above", title, bold=True)
    f.measure(stored.cell(0, 0, columns=4), "below", "in one piece")
    f.text(
        360,
        226,
        "The fractals go down and then across, like an N. The elements in each go across and then down, like a Z.",
        "middle",
        look="faint",
    )
