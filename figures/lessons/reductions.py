from figures.board import Figure, figure


@figure(height=200)
def lanes(f: Figure) -> None:
    tiles = [[3, 1, 4, 1, 5, 9], [2, 6, 5, 3, 5, 8], [9, 7, 9]]
    for number, tile in enumerate(tiles):
        f.label(f.row(140, 14 + 34 * number, tile, "in", (40, 28)).whole, "left", f"tile {number}")
    sums = [sum(tile[lane] for tile in tiles if lane < len(tile)) for lane in range(6)]
    running = f.row(140, 156, sums, "V", (40, 28))
    f.label(running.whole, "left", "running sums")
    for lane in range(6):
        f.arrow((160 + 40 * lane, 112 if lane < 3 else 78), running.cell(0, lane).top)
    f.text(396, 96, "`Add`, lane by lane, for every tile: the quick direction", width=300)
    total = f.box(640, 156, 50, 28, str(sum(sums)), "out")
    f.arrow(running.whole.right, total.left)
    f.label((510, 170), "above", "`ReduceSum`, once")


@figure(height=270)
def across_cores(f: Figure) -> None:
    sums = (12, 7, 20, 5)
    f.text(170, 16, "Atomic addition", "middle", bold=True)
    f.text(540, 16, "A workspace and a meeting", "middle", bold=True)
    f.line((350, 10), (350, 260), look="faint", dashed=True)
    total = f.box(110, 150, 120, 34, f"`y[0]`: {sum(sums)}", "out")
    slots = f.row(380, 104, sums, "memory", (80, 28))
    for core, part in enumerate(sums):
        f.arrow(f.box(14 + 80 * core, 34, 72, 42, f"core {core}\n{part}", "V").bottom, total.at(0.2 + 0.2 * core, 0))
        f.arrow(f.box(384 + 80 * core, 34, 72, 42, f"core {core}\n{part}", "V").bottom, slots.cell(0, core).top)
    f.label(total, "below", "Each copy adds to what is there, in any order. The caller clears it first.", width=290)
    f.box(380, 142, 320, 24, "`SyncAll`: every slot is written", "S")
    adder = f.box(384, 200, 150, 42, "core 0 adds them up", "V")
    f.arrow((adder.top[0], 166), adder.top)
    f.arrow(adder.right, f.box(580, 204, 120, 34, f"`y[0]`: {sum(sums)}", "out").left)
