from figures.board import Figure, Tone, figure


def _split(f: Figure, y: float, shares: list[list[tuple[int, Tone]]], rest: int = 0) -> None:
    """Each share is its pieces, as a number of elements and a tone."""
    x, unit = 20.0, 680 / (sum(size for pieces in shares for size, _ in pieces) + rest)
    for core, pieces in enumerate(shares):
        boxes = []
        for size, tone in pieces:
            boxes.append(f.box(x, y, size * unit, 30, str(size), tone, corner=0))
            x += size * unit
        f.measure(f.outline(boxes[0].joined(boxes[-1])), "above", f"core {core}")
    if rest:
        f.box(x, y, rest * unit, 30, str(rest), "bad", corner=0)


@figure(height=160)
def lost_tails(f: Figure) -> None:
    f.text(20, 16, "35 elements, 3 cores, tiles of 4: both divisions round down", bold=True)
    _split(f, 62, [[(4, "in"), (4, "in"), (3, "bad")]] * 3, rest=2)
    f.arrow((204, 118), (204, 94), look="wrong")
    f.text(204, 136, "`11 / 4` is 2 tiles, so each core drops 3", "middle", look="wrong", width=200)
    f.arrow((680, 118), (680, 94), look="wrong")
    f.text(700, 136, "`35 / 3` is 11, so nobody owns the last 2", "end", look="wrong", width=200)


@figure(height=212)
def data_blocks(f: Figure) -> None:
    f.text(10, 16, "A copy of 25 floats", bold=True)
    ways: list[tuple[str, int, Tone, Tone, str]] = [
        ("`DataCopy`, 25", 56, "bad", "plain", "moves only 24"),
        ("`DataCopy`, 32", 102, "in", "bad", "overruns by 7"),
        ("`DataCopyPad`", 148, "in", "plain", "moves 25"),
    ]
    for call, y, last, beyond, outcome in ways:
        tones: list[Tone] = ["in"] * 24
        row = f.row(130, y, [""] * 32, [*tones, last, *[beyond] * 7], (14, 26))
        for block in range(4):
            f.outline(row.cell(0, 8 * block, columns=8))
        f.label(row.whole, "left", call)
        f.label(row.whole, "right", outcome, look="wrong" if "bad" in (last, beyond) else "")
    f.measure(row.cell(0, 0, columns=8), "below", "32 bytes")
    f.line((480, 44), (480, 184), dashed=True)
    f.label((480, 46), "above", "the end of the data", size=12)


@figure(height=130)
def rounded_up(f: Figure) -> None:
    f.text(20, 16, "The same 35 elements, with the share rounded up to 12", bold=True)
    full: list[tuple[int, Tone]] = [(4, "in")] * 3
    _split(f, 62, [full, full, [*full[:2], (3, "out")]])
    f.text(700, 110, "the end of the data cuts the last tile short", "end")
