from figures.board import Figure, Tone, figure


@figure(height=190)
def formats(f: Figure) -> None:
    for number, (name, exponent, fraction) in enumerate((("float", 8, 23), ("bfloat16_t", 8, 7), ("half", 5, 10))):
        y, x = 16 + 46 * number, 110
        f.label((x, y + 15), "left", f"`{name}`")
        fields: list[tuple[int, Tone]] = [(1, "S"), (exponent, "MTE3"), (fraction, "MTE2")]
        for bits, tone in fields:
            x += int(f.box(x, y, 18 * bits, 30, str(bits), tone, corner=0).width)
    f.text(410, 77, "the range of a float, in coarse steps", look="faint")
    f.text(410, 123, "finer steps, but it ends at 65504", look="faint")
    f.key(110, 168, {"S": "sign", "MTE3": "exponent bits: the range", "MTE2": "fraction bits: the precision"})


@figure(height=130)
def gaps(f: Figure) -> None:
    def place(value: int) -> float:
        return 40 + 58 * (value - 2043)

    f.arrow((16, 70), (710, 70), look="faint")
    for value in range(2043, 2055):
        if value <= 2048 or value % 2 == 0:
            f.box(place(value) - 5, 65, 10, 10, tone="V", corner=5)
            f.text(place(value), 90, str(value), "middle")
        else:
            f.text(place(value), 90, str(value), "middle", look="faint", size=11)
    for tie, result in ((2049, 2048), (2051, 2052)):
        f.arrow((place(tie), 68), (place(tie), 42), (place(result), 42), (place(result), 62), look="wrong")
    f.text(place(2050), 24, "a tie goes to the neighbour whose last bit is even", "middle", look="wrong")
    f.text(place(2045), 116, "steps of 1", "middle", look="faint")
    f.text(place(2052), 116, "steps of 2", "middle", look="faint")


@figure(height=150)
def narrow_and_wide(f: Figure) -> None:
    f.box(120, 10, 480, 130, title="Unified Buffer", tone="frame")
    stages = [
        f.box(10, 70, 70, 30, "`half`", "memory"),
        f.box(134, 70, 70, 30, "`half`", "in"),
        f.box(275, 50, 170, 70, "`float`: all of the arithmetic", "V"),
        f.box(516, 70, 70, 30, "`half`", "out"),
        f.box(640, 70, 70, 30, "`half`", "memory"),
    ]
    for start, end, call in zip(stages, stages[1:], ("", "`Cast`", "`Cast`", ""), strict=False):
        f.arrow(start.right, end.left)
        f.label(((start.right[0] + end.x) / 2, 85), "above", call)
    for stage in (stages[0], stages[-1]):
        f.label(stage, "below", "global memory", size=12, look="faint")
