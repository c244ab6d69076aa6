from figures.board import Figure, figure


@figure(height=270)
def chip(f: Figure) -> None:
    host = f.box(10, 10, 130, 250, title="Host", tone="frame")
    arrays = f.box(22, 42, 106, 50, "NumPy arrays", "memory")
    python = f.box(22, 150, 106, 70, "Python, on the CPU")

    f.box(220, 10, 490, 250, title="Device: the NPU", tone="frame")
    memory = f.box(232, 42, 466, 50, "Global memory, which all cores share", "memory")
    for x, name in ((232, "AI Core 0"), (382, "AI Core 1"), (558, "AI Core 23")):
        core = f.box(x, 122, 140, 126, title=name)
        f.box(x + 8, 150, 124, 26, "cube core", "M")
        f.box(x + 8, 184, 124, 26, "vector core", "V")
        f.box(x + 8, 214, 124, 26, "vector core", "V")
        f.arrow((core.top[0], memory.bottom[1]), core.top, both=True)
    f.text(540, 185, "…", "middle", size=18)

    f.arrow(arrays.right, memory.left, both=True)
    f.label((host.right[0] + 40, 67), "above", "copies")
    f.arrow(python.right, (232, 185))
    f.label((host.right[0] + 40, 185), "above", "launches")


@figure(height=200)
def shares(f: Figure) -> None:
    x = f.grid(56, 26, 1, 16, (40, 26), "in", lambda _, at: at)
    y = f.grid(56, 148, 1, 16, (40, 26), "out", lambda _, at: 2 * at)
    f.label(x.whole, "left", "`x`")
    f.label(y.whole, "left", "`y`")
    for block in range(4):
        share = f.outline(x.cell(0, 4 * block, columns=4))
        core = f.box(share.x + 6, 78, 148, 44, f"`GetBlockIdx() = {block}`\n`first = {4 * block}`", "S", size=12)
        f.arrow(share.bottom, core.top)
        f.arrow(core.bottom, f.outline(y.cell(0, 4 * block, columns=4)).top)
    f.text(376, 188, "Four blocks run the same function, each on a share of four elements", "middle", look="faint")
