from figures.board import Figure, Tone, figure


@figure(height=260)
def grid(f: Figure) -> None:
    blocks = f.row(100, 14, [f"block {each}" for each in range(4)], ["plain", "MTE1", "plain", "plain"], (150, 30))
    warps = f.row(
        100, 88, [f"warp {each}" for each in range(8)], ["V" if each == 2 else "MTE1" for each in range(8)], (75, 30)
    )
    lanes = f.row(100, 162, [""] * 32, ["MTE3" if each == 5 else "V" for each in range(32)], (18.75, 26))
    for row, name in ((blocks, "the grid"), (warps, "256 threads"), (lanes, "32 lanes")):
        f.label(row.whole, "left", name, size=12)
    for part, whole in ((blocks.cell(0, 1), warps.whole), (warps.cell(0, 2), lanes.whole)):
        for side in (0, 1):
            f.line(part.at(side, 1), whole.at(side, 0), look="faint", dashed=True)
    thread = f.box(100, 214, 600, 32, "`i = blockIdx.x * blockDim.x + threadIdx.x = 1 * 256 + 69`", "out")
    f.arrow(lanes.cell(0, 5).bottom, (lanes.cell(0, 5).bottom[0], thread.y))


@figure(height=290)
def coalescing(f: Figure) -> None:
    for y, title, stride in (
        (14, "Neighbouring lanes, neighbouring elements: one cache line", 1),
        (150, "Each lane has a piece of its own: four cache lines", 4),
    ):
        f.text(10, y, title, bold=True)
        taken = {stride * lane for lane in range(8)}
        fetched = {each // 8 for each in taken}
        tones: list[Tone] = ["V" if at in taken else "bad" if at // 8 in fetched else "plain" for at in range(32)]
        memory = f.row(60, y + 84, [""] * 32, tones, (20, 22))
        lanes = f.row(60 if stride == 1 else 280, y + 18, range(8), "V", (20, 22))
        f.label(lanes.whole, "left", "lanes", size=12)
        for lane in range(8):
            f.arrow(lanes.cell(0, lane).bottom, memory.cell(0, stride * lane).top, look="faint")
        for line in range(4):
            f.outline(memory.cell(0, 8 * line, columns=8))
    f.key(60, 276, {"V": "used", "bad": "fetched with its line, and not used"})


@figure(height=220)
def banks(f: Figure) -> None:
    for x, title, pitch in ((50, "Rows as long as the banks", 8), (420, "Rows padded by one word", 9)):

        def row_at(line: int, bank: int, pitch: int = pitch) -> int | None:
            row, column = divmod(8 * line + bank, pitch)
            return row if column == 0 else None

        def tone(line: int, bank: int, pitch: int = pitch) -> Tone:
            return "plain" if row_at(line, bank, pitch) is None else "bad" if pitch == 8 else "V"

        words = f.grid(
            x, 54, 5, 8, (32, 24), tone, lambda line, bank: "" if (row := row_at(line, bank)) is None else row
        )
        f.text(words.whole.top[0], 14, title, "middle", bold=True)
        for bank in range(8):
            f.label(words.cell(0, bank), "above", str(bank), size=12, look="faint")
        f.label((x, 41), "left", "bank", size=12, look="faint")
        outcome = "a column lies in one bank: five passes" if pitch == 8 else "a column lies in five banks: one pass"
        f.label(words.whole, "below", outcome, width=280)
