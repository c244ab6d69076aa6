from figures.board import Figure, Tone, figure

_CORES: tuple[Tone, ...] = ("MTE2", "V", "MTE1", "M")


@figure(height=170)
def pattern(f: Figure) -> None:
    for x, title, before, after in (
        (20, "`4 × 5 × 6 × 7`, over axes 1 and 2", ["A 4", "R 5", "R 6", "A 7"], [("A 4", 1), ("R 30", 2), ("A 7", 1)]),
        (440, "`8 × 2048`, over axis 0", ["", "R 8", "A 2048"], [("A 1", 1), ("R 8", 1), ("A 2048", 1)]),
    ):
        f.text(x, 16, title, bold=True)
        f.row(x, 34, before, list(map(_tone, before)), (80, 30))
        for name, axes in after:
            box = f.box(x, 94, 80 * axes, 30, name, _tone(name), corner=0)
            f.arrow((box.top[0], 68), box.top, look="faint")
            x += 80 * axes
    f.key(20, 150, {"in": "A: kept", "out": "R: reduced"})
    f.text(680, 150, "Both have the pattern `ARA`", "end")


def _tone(axis: str) -> Tone:
    return "in" if axis.startswith("A") else "out" if axis else "empty"


@figure(height=270)
def cuts(f: Figure) -> None:
    f.text(170, 16, "Many outputs: cut the kept axis", "middle", bold=True)
    f.grid(26, 40, 3, 16, (18, 18), lambda _, at: _CORES[at // 4])
    sums = f.grid(26, 130, 1, 16, (18, 18), lambda _, at: _CORES[at // 4])
    for core in range(4):
        part = sums.cell(0, 4 * core, columns=4)
        f.arrow((part.top[0], 96), part.top)
    f.label(sums.whole, "below", "`groupR` is 1: each output has one owner", width=300)

    f.line((350, 10), (350, 260), look="faint", dashed=True)
    f.text(540, 16, "Few outputs: cut the reduced axis", "middle", bold=True)
    tall = f.grid(390, 40, 12, 3, (18, 16), lambda row, _: _CORES[row // 3])
    slots = f.grid(530, 96, 4, 3, (18, 18), lambda row, _: _CORES[row])
    for core in range(4):
        f.arrow(tall.cell(3 * core, 0, 3, 3).right, slots.cell(core, 0).left)
    f.label(slots.whole, "above", "workspace")
    f.arrow(slots.whole.right, f.grid(656, 123, 1, 3, (18, 18), _CORES[0]).whole.left)
    f.label((620, 132), "above", "`SyncAll`", size=12)
    f.text(540, 252, "`groupR` is 4: four cores share each output", "middle")
    f.text(170, 252, "A colour is a core", "middle", look="faint")
