from figures.board import Figure, Tone, figure


@figure(height=232)
def both_then_select(f: Figure) -> None:
    x, cell = 236, (78, 26)
    values = ["2", "1e-8", "1e-6", "−5", "0.1", "1"]
    is_small = [False, True, True, False, True, False]
    far = ["3.627", "0", "1.013e-6", "−74.20", "0.1002", "1.175"]
    near = ["3.333", "1e-8", "1e-6", "−25.83", "0.1002", "1.167"]
    result = [a if small else b for a, b, small in zip(near, far, is_small, strict=True)]
    rows: list[tuple[float, str, list[str], Tone | list[Tone]]] = [
        (12, "`x`", values, "in"),
        (54, "the formula for large `x`", far, ["plain" if small else "V" for small in is_small]),
        (84, "the formula for small `x`", near, ["V" if small else "plain" for small in is_small]),
        (114, "a bit that says `x` is small", [f"{small:d}" for small in is_small], "memory"),
        (164, "`Select` keeps one of the two", result, "out"),
    ]
    for y, name, labels, tones in rows:
        f.label(f.row(x, y, labels, tones, cell).whole, "left", name, width=x - 16)
    for lane in range(len(values)):
        middle = x + (lane + 0.5) * cell[0]
        f.arrow((middle, 142), (middle, 162), look="faint")
    f.key(x, 212, {"V": "kept", "plain": "computed, and thrown away"})


@figure(height=260)
def short_rows(f: Figure) -> None:
    x, cell, lanes = 76, (26, 26), 24
    letters = "abcdefgh"

    f.text(12, 18, "Each row padded to a block: three rows fill these lanes", bold=True)
    used: list[bool] = [lane % 8 < 3 for lane in range(lanes)]
    rows = [f"{letters[lane // 8]}{lane % 8}" * used[lane] for lane in range(lanes)]
    padded = f.row(x, 36, rows, ["in" if each else "plain" for each in used], cell)
    weights = [f"w{lane % 8}" * used[lane] for lane in range(lanes)]
    below = f.row(x, 66, weights, ["V" if each else "plain" for each in used], cell)
    f.label(padded.whole, "left", "`x`")
    f.label(below.whole, "left", "`weight`")
    f.measure(below.cell(0, 0, columns=8), "below", "one block of 32 bytes")
    f.measure(below.cell(0, 11, columns=5), "below", "idle lanes", look="wrong")

    f.text(12, 152, "Rows left packed, and the weights repeated: eight rows", bold=True)
    packed = f.row(x, 170, [f"{letters[lane // 3]}{lane % 3}" for lane in range(lanes)], "in", cell)
    repeated = f.row(x, 200, [f"w{lane % 3}" for lane in range(lanes)], "V", cell)
    f.label(packed.whole, "left", "`x`")
    f.label(repeated.whole, "left", "`weight`")
    f.measure(repeated.whole, "below", "built once, and right for every tile that starts with a row")
