from itertools import pairwise

from figures.board import Box, Figure, Tone, figure


def _chain(f: Figure, y: float, steps: list[tuple[str, str, Tone]]) -> list[Box]:
    boxes = [f.box(48 + 134 * at, y, 112, 62, name, tone) for at, (name, _, tone) in enumerate(steps)]
    for box, (_, lessons, _) in zip(boxes, steps, strict=True):
        f.label(box, "below", lessons, size=12, bold=True)
    for before, after in pairwise(boxes):
        f.arrow(before.right, after.left)
    return boxes


@figure(height=356)
def decoder_layer(f: Figure) -> None:
    norm: tuple[str, str, Tone] = ("residual add and RMSNorm", "this lesson", "V")
    upper = _chain(
        f,
        46,
        [
            norm,
            ("Matmul: queries, keys and values", "lessons 23, 24", "M"),
            ("rotary embedding", "lesson 22", "V"),
            ("attention", "lesson 25", "MTE1"),
            ("Matmul: output", "lessons 23, 24", "M"),
        ],
    )
    lower = _chain(
        f,
        192,
        [
            norm,
            ("Matmul: gate and up", "lessons 23, 24", "M"),
            ("SwiGLU", "lesson 22", "V"),
            ("Matmul: down", "lessons 23, 24", "M"),
        ],
    )
    f.text(upper[0].top[0] + 10, 20, "from the layer before: one row for each token", look="faint")
    f.arrow((upper[0].top[0], 12), upper[0].top)
    f.arrow(upper[4].right, (710, 77), (710, 160), (lower[0].top[0], 160), lower[0].top)
    f.arrow(upper[0].left, (20, 77), (20, 223), lower[0].left, dashed=True)
    f.text(26, 160, "residual", size=12, look="faint")
    f.arrow(lower[3].right, (600, 223))
    f.text(606, 223, "to the next layer, with the residual", look="faint")
    experts = lower[1].joined(lower[3])
    f.measure(experts, "below", "lesson 26: many of these, and each token picks a few", width=420, away=24)
    f.key(48, 338, {"V": "vector cores", "M": "cube cores", "MTE1": "both"})


@figure(height=220)
def levels(f: Figure) -> None:
    rows = [[0.31, -1.27, 0.052, 0.8, -0.449], [0.31, -1.27, 0.052, 50.8, -0.449]]
    for y, values, title in zip((44, 148), rows, ("A token", "A token with an outlier"), strict=True):
        peak = max(values, key=abs)
        scale = abs(peak) / 127
        f.text(12, y - 24, title, bold=True)
        floats = f.row(12, y, values, ["MTE2" if each == peak else "in" for each in values], (56, 28))
        whole = [round(each / scale) for each in values]
        ints = f.row(468, y, whole, ["MTE3" if each == peak else "out" for each in values], (48, 28))
        f.arrow(floats.whole.grown(6).right, ints.whole.grown(6).left)
        f.text(380, y, "divide, and round", "middle", size=12)
        f.text(380, y + 30, f"`scale = {abs(peak)} / 127`", "middle", size=12)
        f.text(380, y + 47, f"`= {scale:g}`", "middle", size=12)
        f.label(floats.whole, "below", "`y`, in float", look="faint", size=12)
        f.label(ints.whole, "below", "`q`, in int8", look="faint", size=12)


@figure(height=230)
def rounding(f: Figure) -> None:
    def at(value: float) -> float:
        return 60 + (value - 101) * 600

    for y, title in ((74, "Rounded once"), (186, "Rounded to half first, whose values are 1/16 apart here")):
        f.text(12, y - 56, title, bold=True)
        f.line((at(101), y), (at(102), y))
        for value in (101, 101.5, 102):
            f.line((at(value), y - 7), (at(value), y + 7))
        f.label((at(101), y + 4), "below", "101")
        f.label((at(102), y + 4), "below", "102")
        f.box(at(101.475) - 4, y - 4, 8, 8, tone="MTE2", corner=4)
        f.text(at(101.475) - 4, y + 18, "101.475", "end")
    f.arrow((at(101.475), 68), (at(101.475), 46), (at(101), 46), (at(101), 64))
    f.text(at(101.5) + 2, 92, "101.5", look="faint")
    for step in range(1, 16):
        f.line((at(101 + step / 16), 182), (at(101 + step / 16), 190), look="faint")
    f.arrow((at(101.475), 180), (at(101.475), 160), (at(101.5), 160), (at(101.5), 178), look="wrong")
    f.arrow((at(101.5) + 3, 178), (at(101.54), 160), (at(102), 160), (at(102), 176), look="wrong")
    f.text(at(101.5) + 2, 204, "101.5 is a tie, and goes to the even side", look="wrong", size=12)


@figure(height=290)
def early_load(f: Figure) -> None:
    x, unit = 110, 49
    f.text(12, 18, "The next load stands after `GetValue`", bold=True)
    f.lane(x, 36, unit, "scalar, `S`", "S", [(0, 5, "waits in `GetValue`"), (5, 10, "waits in `GetValue`")])
    f.lane(x, 64, unit, "load, `MTE2`", "MTE2", [(0, 2, "row 0"), (5, 7, "row 1"), (10, 12, "row 2")])
    work = [(2, 5, "reduce row 0"), (5, 6, "scale"), (7, 10, "reduce row 1"), (10, 11, "scale")]
    f.lane(x, 92, unit, "compute, `V`", "V", work)
    f.box(x + 6 * unit, 92, unit, 24, "idle", "bad", size=12, corner=2)
    f.box(x + 11 * unit, 92, unit, 24, "idle", "bad", size=12, corner=2)

    f.text(12, 150, "The next load stands before it", bold=True)
    waits = [(start, end, "waits in `GetValue`") for start, end in ((0, 5), (5, 9), (9, 12))]
    f.lane(x, 168, unit, "scalar, `S`", "S", waits)
    f.lane(x, 196, unit, "load, `MTE2`", "MTE2", [(0, 2, "row 0"), (2, 4, "row 1"), (5, 7, "row 2"), (9, 11, "row 3")])
    work = [*work[:2], (6, 9, "reduce row 1"), (9, 10, "scale"), (10, 12, "reduce row 2")]
    f.lane(x, 224, unit, "compute, `V`", "V", work)
    f.arrow((x, 262), (x + 12 * unit, 262), look="faint")
    f.label((x + 6 * unit, 262), "below", "time", look="faint")


@figure(height=236)
def fold(f: Figure) -> None:
    f.text(12, 18, "A row of 448 floats. Each box is one repeat of 64", bold=True)
    parts = list("abcdefg")
    for y in (38, 90, 142):
        kept = (len(parts) + 1) // 2
        tones: list[Tone] = ["in" if at < kept else "out" for at in range(len(parts))]
        row = f.row(12, y, [f"`{each}`" for each in parts], tones, (72, 26))
        moved = len(parts) - kept
        start, end = row.cell(0, kept, columns=moved).bottom, row.cell(0, 0, columns=moved).bottom
        f.arrow(start, (start[0], y + 37), (end[0], y + 37), (end[0], y + 51))
        f.text(530, y + 13, f"`row[:{64 * moved}] += row[{64 * kept}:]`", size=12)
        parts = ["+".join(parts[at::kept]) for at in range(kept)]
    last = f.box(12, 194, 72, 26, "`a+…+g`", "in", size=12, corner=0)
    f.arrow(last.right, f.box(150, 194, 110, 26, "one number", "V", size=12).left)
    f.text(530, 207, "`WholeReduceSum`", size=12)
