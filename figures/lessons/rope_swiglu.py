import math

from figures.board import Figure, Point, Tone, figure

_PAIRS: list[Tone] = ["in", "out", "V", "M"]


@figure(height=215)
def turning(f: Figure) -> None:
    def dial(centre: Point, degrees: float) -> None:
        def at(angle: float, radius: float = 50) -> Point:
            return centre[0] + radius * math.cos(math.radians(angle)), centre[1] - radius * math.sin(
                math.radians(angle)
            )

        f.line(*(at(each) for each in range(0, 361, 10)), look="faint")
        f.arrow(centre, at(20), look="faint", dashed=True)
        f.line(*(at(20 + degrees * step / 12, 22) for step in range(13)))
        f.arrow(centre, at(20 + degrees))

    f.text(12, 18, "A head of 8 elements is 4 pairs. At position 3, each turns by 3 times its own angle", bold=True)
    for pair, step in enumerate((56, 28, 14, 7)):
        x = 96 + 176 * pair
        f.box(x - 45, 40, 90, 24, f"`(a{pair}, b{pair})`", _PAIRS[pair], size=12)
        dial((x, 124), 3 * step)
        f.text(x, 194, f"3 × {step}°", "middle")


@figure(height=230)
def lookup(f: Figure) -> None:
    positions = [4, 0, 2]
    f.text(12, 18, "Three tokens, of three different texts", bold=True)
    shades: dict[int, Tone] = dict(zip(positions, _PAIRS, strict=False))
    listed = f.grid(40, 84, 3, 1, (60, 28), lambda row, _: _PAIRS[row], lambda row, _: positions[row])
    f.label(listed.whole, "above", "`positions`")
    table = f.grid(
        240,
        56,
        5,
        2,
        (104, 28),
        lambda row, _: shades.get(row, "plain"),
        lambda row, at: f"`{('cos', 'sin')[at]}({row} * θ)`",
    )
    f.label(table.whole, "above", "`table`")
    for token, position in enumerate(positions):
        f.arrow(listed.cell(token, 0).right, table.cell(position, 0).left)
    f.text(165, 208, "the scalar unit picks a row", "middle", size=12, look="faint")
    heads = f.grid(560, 84, 3, 2, (70, 28), "V", lambda row, at: f"`{'ab'[at]}`")
    f.label(heads.whole, "above", "the last token's heads", width=170)
    for head in range(3):
        f.arrow(table.cell(2, 1).right, heads.cell(head, 0).left)
    f.text(570, 208, "a repeat stride of 0 gives it to every head", "middle", size=12, look="faint")


@figure(height=346)
def banks(f: Figure) -> None:
    def picture(y: float, title: str, rows: list[str], first: tuple[int, int], second: tuple[int, int]) -> None:
        def holds(row: int, group: int) -> str:
            return {first: "a", second: "b"}.get((row, group // 8), "")

        tones: dict[str, Tone] = {"a": "in", "b": "out", "": "plain"}
        f.text(12, y, title, bold=True)
        grid = f.grid(150, y + 38, len(rows), 16, (34, 24), lambda *at: tones[holds(*at)], holds)
        for group in range(16):
            f.label(grid.cell(0, group), "above", str(group), size=11, look="faint")
        f.text(140, y + 26, "bank group", "end", size=12, look="faint")
        for row, name in enumerate(rows):
            f.text(140, y + 50 + 24 * row, name, "end", size=12)
        if first[1] == second[1]:
            f.outline(grid.cell(0, 0, len(rows), 8), "wrong")
            f.label(grid.cell(len(rows) - 1, 0, 1, 8), "below", "two reads in each group: two cycles", look="wrong")
        else:
            f.label(grid.whole, "below", "one read in each group: one cycle")

    addresses = ["from byte 0", "from byte 512", "from byte 1024"]
    picture(18, "One repeat of `Mul(y, a, b)`, with `b` 1024 bytes after `a`", addresses, (0, 0), (2, 0))
    picture(190, "With `b` 256 bytes further on", addresses, (0, 0), (2, 1))


@figure(height=250)
def layouts(f: Figure) -> None:
    halves, pairs = [(part, at) for part in "ab" for at in range(4)], [(part, at) for at in range(4) for part in "ab"]
    rows = [
        f.row(130, y, [f"`{part}{at}`" for part, at in order], [_PAIRS[at] for _, at in order], (48, 28))
        for y, order in ((16, pairs), (104, halves), (192, pairs))
    ]
    for row, name in zip(rows, ("interleaved", "halves", "interleaved"), strict=True):
        f.label(row.whole, "left", name, bold=True)
    for at, element in enumerate(pairs):
        middle = rows[1].cell(0, halves.index(element))
        f.arrow(rows[0].cell(0, at).bottom, middle.top, dashed=element[0] == "b")
        f.arrow(middle.bottom, rows[2].cell(0, at).top, look="faint")
        f.label(rows[2].cell(0, at), "below", str(4 * halves.index(element)), size=12)
    f.text(125, 233, "byte offset", "end", size=12)
    f.text(530, 74, "two `GatherMask`s, each reading 32 floats a cycle", width=180)
    f.text(530, 162, "one `Gather`, writing 5 floats a cycle", width=150)


@figure(height=200)
def gate_and_up(f: Figure) -> None:
    element, left = 21, 150
    for y, name in ((44, "one copy"), (134, "two copies")):
        f.text(left - 12, y + 14, name, "end", bold=True)
        for block in range(4):
            f.line((left + 8 * element * block, y - 12), (left + 8 * element * block, y + 40), look="faint")
    for block in range(4):
        f.text(left + 8 * element * block, 20, f"{32 * block}", "middle", size=12, look="faint")
    f.text(left - 22, 20, "byte in UB", "end", size=12, look="faint")
    f.box(left, 44, 10 * element, 28, "10 gates, as float", "in", corner=0)
    up = f.box(left + 10 * element, 44, 10 * element, 28, "10 ups, as float", "out", corner=0)
    f.arrow((up.x, 102), up.at(0, 1), look="wrong")
    f.text(up.x + 8, 100, "byte 40: no instruction can start here", look="wrong")
    f.box(left, 134, 10 * element, 28, "10 gates, as float", "in", corner=0)
    f.box(left + 16 * element, 134, 10 * element, 28, "10 ups, as float", "out", corner=0)
    f.text(left + 16 * element, 186, "each copy starts on a boundary", "middle", look="faint")
