from collections.abc import Callable

from figures.board import Figure, Grid, Tone, figure


@figure(height=350)
def layouts(f: Figure) -> None:
    def fractals(x: float, y: float, shape: tuple[int, int], tone: Tone, order: Callable[[int, int], int]) -> Grid:
        return f.grid(x, y, *shape, (44, 34), tone, order, size=14)

    f.text(12, 18, "Each square is a fractal, and its number is its place in memory", bold=True)
    x1 = fractals(90, 72, (2, 3), "MTE2", lambda row, column: 2 * column + row).whole
    x0 = fractals(500, 72, (2, 3), "MTE1", lambda row, column: 3 * row + column).whole
    f.label(x1, "above", "`x` in L1: NZ")
    f.label(x0, "above", "`x` in L0A: ZZ")
    f.measure(x1, "left", "`m` = 32")
    f.measure(x1, "below", "`k` = 48")
    for row, taken in enumerate(("`LoadData` takes 0, 2, 4", "`LoadData` takes 1, 3, 5")):
        y = x1.y + 26 + 34 * row
        f.arrow((x1.right[0] + 12, y), (x0.x - 12, y))
        f.text(361, y - 12, taken, "middle")

    w1 = fractals(90, 236, (2, 3), "MTE2", lambda row, column: 2 * column + row).whole
    w0 = fractals(522, 219, (3, 2), "MTE1", lambda row, column: 2 * row + column).whole
    f.label(w1, "above", "`w` in L1: NZ")
    f.label(w0, "above", "`w.T` in L0B: ZN")
    f.measure(w1, "left", "`n` = 32")
    f.measure(w1, "below", "`k` = 48")
    f.measure(w0, "right", "`k` = 48")
    f.arrow((w1.right[0] + 12, 270), (x0.x - 12, 270))
    f.text(361, 256, "`LoadData` takes 0 to 5", "middle")
    f.text(361, 280, "The same bytes in the same order", "middle", width=240, look="faint", down=0)


@figure(height=345)
def blocking(f: Figure) -> None:
    x, wt, y = (
        f.box(*place, tone="frame", corner=0)
        for place in ((90, 200, 160, 120), (280, 20, 270, 160), (280, 200, 270, 120))
    )
    f.label(x.at(0.5, 0), "above", "`x`", bold=True)
    f.label(wt, "left", "`w.T`", bold=True)
    f.label(y.at(1, 0.85), "right", "`y`", bold=True)
    parts = f.grid(y.x, y.y, 3, 3, (90, 40), lambda row, column: "M" if row == column == 1 else "frame")
    f.text(*parts.cell(1, 1).centre, "128 × 256", "middle", size=12)
    rows = f.grid(x.x, 240, 1, 4, (40, 40), lambda _, at: "MTE2" if at == 1 else "plain")
    columns = f.grid(370, wt.y, 4, 1, (90, 40), lambda at, _: "MTE2" if at == 1 else "plain")
    f.box(rows.cell(0, 1).x + 10, 240, 10, 40, tone="MTE1", corner=0)
    f.box(370, columns.cell(1, 0).y + 10, 90, 10, tone="MTE1", corner=0)
    f.measure(rows.whole, "left", "128 rows")
    f.arrow(x.at(0, 1.1), x.at(1, 1.1), look="faint")
    f.label(x.at(1, 1.1), "right", "K", look="faint")
    f.arrow((562, wt.y), (562, 180), look="faint")
    f.label((562, 170), "right", "K", look="faint")
    f.arrow(rows.whole.right, parts.cell(1, 1).left)
    f.arrow(columns.whole.bottom, parts.cell(1, 1).top)
    meanings: dict[Tone, str] = {
        "M": "A part stays in L0C for all of K",
        "MTE2": "A slab, 256 deep, is one copy into L1",
        "MTE1": "A slice, 64 deep, is one `Mmad`",
    }
    for at, (tone, meaning) in enumerate(meanings.items()):
        f.label(f.box(16, 26 + 44 * at, 16, 16, tone=tone, corner=2), "right", meaning, width=170)


@figure(height=400)
def ping_pong(f: Figure) -> None:
    x, unit, slabs, copy = 66, 22, 3, 4

    def lanes(y: float, title: str, in_l1: int, in_l0: int) -> None:
        """Plays slabs of two slices. Each list holds the times at which a pipe finishes its jobs."""
        copied: list[float] = []
        loaded: list[float] = []
        multiplied: list[float] = []
        for slab in range(slabs):
            freed = loaded[2 * (slab - in_l1) + 1] if slab >= in_l1 else 0
            copied.append(max([freed, *copied]) + copy)
            for _ in range(2):
                freed = multiplied[-in_l0] if len(multiplied) >= in_l0 else 0
                loaded.append(max(freed, copied[-1], *loaded) + 1.5)
                multiplied.append(max(loaded[-1:] + multiplied) + 2)
        f.text(12, y, title, bold=True)
        f.lane(x, y + 16, unit, "`MTE2`", "MTE2", [(end - copy, end, "ABC"[at]) for at, end in enumerate(copied)])
        names = [f"{slab}{half}" for slab in "ABC" for half in (1, 2)]
        f.lane(x, y + 44, unit, "`MTE1`", "MTE1", [(end - 1.5, end, names[at]) for at, end in enumerate(loaded)])
        f.lane(x, y + 72, unit, "`M`", "M", [(end - 2, end, names[at]) for at, end in enumerate(multiplied)])

    lanes(18, "One buffer at each level: slab B waits until all of A has left L1", 1, 1)
    lanes(142, "Two in L1: the slabs arrive early, but `MTE1` and the cube take turns", 2, 1)
    lanes(266, "Two in L1 and two in L0: the cube never waits after the first slice", 2, 2)
    f.arrow((x, 376), (x + 29 * unit, 376), look="faint")
    f.label((x + 14.5 * unit, 374), "below", "time", look="faint")


@figure(height=255)
def decoding(f: Figure) -> None:
    def cores(y: float, title: str, width: int) -> Grid:
        f.text(12, y, title, bold=True)
        floor = y + 80
        for core in range(24):
            if share := max(0, min(width, 4096 - core * width)):
                f.box(26 + 28 * core, floor - share / 4, 24, share / 4, tone="MTE2", corner=0)
        return f.grid(24, floor + 3, 1, 24, (28, 20), "frame", lambda _, core: core, size=11)

    wide = cores(18, "4096 rows of `w`, in parts of 256: 16 cores read", 256).cell(0, 16, 1, 8)
    f.box(wide.x + 2, wide.y - 67, wide.width - 4, 64, "8 cores have no part", "empty")
    cores(144, "In parts of 176: all 24 read, and finish sooner", 176)


@figure(height=180)
def scales(f: Figure) -> None:
    cell, sums = (52, 32), ((40, -8, 12), (16, 20, -4))
    channels, tokens = (0.5, 0.25, 2), (1, 10)
    scaled = [[each * scale for each, scale in zip(row, channels, strict=True)] for row in sums]

    first = f.grid(16, 76, 2, 3, cell, "M", lambda row, column: sums[row][column]).whole
    second = f.grid(252, 76, 2, 3, cell, "FIX", lambda row, column: f"{scaled[row][column]:g}").whole
    third = f.grid(548, 76, 2, 3, cell, "V", lambda row, column: f"{scaled[row][column] * tokens[row]:g}").whole
    across = f.row(252, 36, [f"× {each}" for each in channels], "in", cell).whole
    down = f.grid(488, 76, 2, 1, cell, "in", lambda row, _: f"× {tokens[row]}").whole
    f.label(across, "above", "A scale for each channel", width=220)
    f.label(down, "above", "A scale for each token", width=180)
    f.arrow(first.grown(8).right, second.grown(8).left)
    f.arrow(second.grown(8).right, down.grown(8).left)
    f.label(first, "below", "int32 sums in L0C", width=170)
    f.label(second, "below", "`Fixpipe` scales columns", width=220)
    f.label(down.joined(third), "below", "The vector cores scale rows", width=220)
