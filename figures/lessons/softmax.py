import math

from figures.board import Bar, Figure, figure


@figure(height=260)
def stable(f: Figure) -> None:
    scores = [101, 103, 100, 102]
    powers = [math.exp(each - max(scores)) for each in scores]
    rows = [
        f.row(160, 12, scores, "in", (64, 28)),
        f.row(160, 80, [each - max(scores) for each in scores], "plain", (64, 28)),
        f.row(160, 148, [f"{each:.2f}" for each in powers], "plain", (64, 28)),
        f.row(160, 216, [f"{each / sum(powers):.2f}" for each in powers], "out", (64, 28)),
    ]
    for row, name in zip(rows, ("scores", "at most 0", "at most 1", "add up to 1"), strict=True):
        f.label(row.whole, "left", name)
    for above, below, call in zip(rows, rows[1:], ("Adds", "Exp", "Muls"), strict=False):
        f.arrow(above.whole.bottom, below.whole.top)
        f.label((above.whole.bottom[0], below.whole.y - 20), "left", f"`{call}`")
    for row, call, value, use in (
        (rows[0], "ReduceMax", "103", "subtract"),
        (rows[2], "ReduceSum", f"{sum(powers):.2f}", "divide"),
    ):
        number = f.box(560, row.whole.y, 64, 28, value, "V")
        f.arrow(row.whole.right, number.left)
        f.text(488, number.y + 4, f"`{call}`", "middle", size=12)
        corner = (number.bottom[0], number.y + 48)
        f.arrow(number.bottom, corner, (row.whole.bottom[0] + 6, corner[1]), look="faint")
        f.label(corner, "right", use)


@figure(height=200)
def get_value(f: Figure) -> None:
    x, unit = 50, 55
    f.text(10, 16, "One row at a time: each `GetValue` stops both units in turn", bold=True)
    f.lane(
        x,
        34,
        unit,
        "`S`",
        "S",
        [(0, 2, "waits", "empty"), (2, 3.5, "`GetValue`"), (3.5, 8.5, "waits", "empty"), (8.5, 10, "`GetValue`")],
    )
    idle: list[Bar] = [(2, 3.5, "idle", "empty"), (8.5, 10, "idle", "empty")]
    f.lane(
        x,
        62,
        unit,
        "`V`",
        "V",
        [
            (0, 2, "`ReduceMax`"),
            (3.5, 5, "`Adds`"),
            (5, 6.5, "`Exp`"),
            (6.5, 8.5, "`ReduceSum`"),
            (10, 12, "`Muls`"),
            *idle,
        ],
    )
    f.text(10, 120, "Many rows at a time: the maxima and the sums stay in the UB", bold=True)
    f.lane(x, 138, unit, "`S`", "S", [(0, 2, "issues it all")])
    f.lane(
        x,
        166,
        unit,
        "`V`",
        "V",
        [
            (0, 2.4, "all maxima"),
            (2.4, 4.8, "subtract"),
            (4.8, 7.2, "`Exp`"),
            (7.2, 9.6, "all sums"),
            (9.6, 12, "divide"),
        ],
    )
