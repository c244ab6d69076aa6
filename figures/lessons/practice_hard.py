from figures.board import Figure, Tone, figure


@figure(height=270)
def owners(f: Figure) -> None:
    index, source, sums = (2, 0, 2, 1), (5, 3, 4, 7), (3, 7, 9)
    cores: tuple[Tone, Tone] = ("in", "out")

    def draw(x: float, title: str, verdict: str, sources: list[Tone], results: list[Tone]) -> None:
        f.text(x + 165, 18, title, "middle", width=330, bold=True)
        indices = f.grid(x + 20, 66, 4, 1, (56, 30), "plain", lambda row, _: index[row])
        terms = f.grid(x + 76, 66, 4, 1, (56, 30), lambda row, _: sources[row], lambda row, _: source[row])
        y = f.grid(x + 250, 81, 3, 1, (56, 30), lambda row, _: results[row], lambda row, _: sums[row])
        for grid, name in ((indices, "`index`"), (terms, "`source`"), (y, "`y`")):
            f.label(grid.whole, "above", name)
        for row, target in enumerate(index):
            tip = y.cell(target, 0).at(0, 0.5 if target != 2 else 0.25 + row / 4)
            f.arrow(terms.cell(row, 0).right, tip, look="wrong" if results[target] == "bad" else "")
        f.text(x + 165, 212, verdict, "middle", width=320)

    by_input = [cores[row // 2] for row in range(4)]
    draw(15, "Share out the input", "Equal work, but the stores must be atomic", by_input, [*cores, "bad"])
    by_output = [cores[row // 2] for row in range(3)]
    verdict = "Plain stores, but each core reads every index"
    draw(375, "Share out the output", verdict, [by_output[each] for each in index], by_output)
    f.line((360, 10), (360, 230), look="faint", dashed=True)
    f.key(35, 252, {"in": "core 0", "out": "core 1", "bad": "written by both"})


@figure(height=215)
def windows(f: Figure) -> None:
    padded = ["-inf", 4, 1, 2, 8, 3, 5, 6, "-inf"]
    tones: list[Tone] = ["empty", "memory", "memory", "memory", "MTE2", "memory", "memory", "memory", "empty"]
    x = f.row(135, 66, padded, tones, (50, 30))
    f.label(x.whole, "left", "`x`")
    f.measure(x.cell(0, 1, columns=4), "above", "core 0 loads these")
    f.measure(x.cell(0, 4, columns=4), "above", "core 1 loads these", away=26)
    results = [
        f.box(185 + 100 * at, 146, 50, 30, str(value), "in" if at < 2 else "out")
        for at, value in enumerate((4, 8, 8, 6))
    ]
    for at, result in enumerate(results):
        for offset in range(3):
            f.line(x.cell(0, 2 * at + offset).bottom, result.at(0.25 + offset / 4, 0), look="faint")
    f.label((135, 161), "left", "`y`")
    f.label(results[0].joined(results[1]), "below", "core 0 stores these", size=12)
    f.label(results[2].joined(results[3]), "below", "core 1 stores these", size=12)
