from figures.board import Figure, Tone, figure


@figure(height=190)
def repeats(f: Figure) -> None:
    lanes = f.grid(72, 52, 4, 64, (10, 22), lambda row, at: "V" if row < 3 and at < 20 else "plain")
    for block in range(8):
        f.outline(lanes.cell(0, 8 * block, 4, 8))
    for row in range(3):
        f.label(lanes.cell(row, 0), "left", f"repeat {row}", size=12)
    f.measure(lanes.whole, "above", "a repeat: 256 bytes, or 64 floats", away=18)
    f.measure(lanes.cell(3, 0, columns=20), "below", "a mask of 20")
    f.measure(lanes.cell(3, 40, columns=8), "below", "a data block: 32 bytes")


@figure(height=230)
def strides(f: Figure) -> None:
    settings = [
        ("Packed: block stride 1, repeat stride 8", 1, 8, 8),
        ("Block stride 2, repeat stride 16", 2, 16, 8),
        ("Repeat stride 4, with a mask of two data blocks", 1, 4, 2),
    ]
    for number, (title, block_stride, repeat_stride, blocks) in enumerate(settings):
        y = 34 + 62 * number
        f.text(8, y - 16, title, bold=True)
        owners = {
            repeat * repeat_stride + block * block_stride: repeat
            for repeat in range(32 // repeat_stride)
            for block in range(blocks)
        }
        tones: list[Tone] = ["plain" if at not in owners else "MTE1" if owners[at] % 2 else "V" for at in range(32)]
        f.row(8, y, [owners.get(at, "") for at in range(32)], tones, (22, 24))
    f.text(
        360,
        210,
        "Each cell is a data block of 32 bytes. Its number is the repeat that takes it.",
        "middle",
        look="faint",
    )


@figure(height=180)
def column(f: Figure) -> None:
    tones: tuple[Tone, ...] = ("MTE2", "V", "MTE3")
    scales = f.grid(20, 30, 3, 1, (22, 28), lambda row, _: tones[row], lambda row, _: "abc"[row])
    blocks = f.grid(120, 30, 3, 8, (18, 28), lambda row, _: tones[row], lambda row, _: "abc"[row])
    seen = f.grid(410, 30, 3, 16, (18, 28), lambda row, _: tones[row], lambda row, _: "abc"[row])
    f.outline(seen.cell(0, 8, 3, 8))
    for grid, title in (
        (scales, "`s`"),
        (blocks, "a data block for each"),
        (seen, "as `Mul` reads it, for rows of 16"),
    ):
        f.label(grid.whole, "above", title)
    f.arrow((48, 72), (114, 72))
    f.label((81, 72), "above", "`Brcb`")
    f.arrow((270, 72), (404, 72))
    f.label((337, 72), "above", "no copy")
    f.measure(seen.whole, "below", "block stride 0: the same data block again")
    f.text(554, 162, "repeat stride 1: the next row takes the next", "middle", size=12)
