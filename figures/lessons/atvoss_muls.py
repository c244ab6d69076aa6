from figures.board import Figure, figure


@figure(height=250)
def layers(f: Figure) -> None:
    f.box(10, 10, 700, 230, title="`DeviceAdapter` picks the number of cores, and launches", tone="frame")
    f.box(30, 42, 660, 188, title="`KernelBuilder` gives each core its share")
    f.box(50, 74, 620, 146, title="`BlockBuilder` loops over the tiles, with their buffers and copies", tone="frame")
    f.box(70, 106, 580, 104, tone="plain")
    f.text(84, 158, "`Compute` is the one part that you write", bold=True, width=170)
    source, scalar = f.box(280, 120, 80, 30, "`in`", "in"), f.box(280, 166, 80, 30, "`scalar`", "S")
    product = f.box(430, 140, 36, 36, "`*`", "V", corner=18)
    f.arrow(source.right, product.at(0, 0.35))
    f.arrow(scalar.right, product.at(0, 0.65))
    f.arrow(product.right, f.box(540, 143, 80, 30, "`out`", "out").left)


@figure(height=280)
def fusion(f: Figure) -> None:
    def memory(y: float, names: dict[str, float]) -> None:
        f.box(10, y, 700, 40, tone="frame")
        f.text(16, y + 20, "global memory", size=12, look="faint", width=70)
        for name, x in names.items():
            f.box(x - 28, y + 7, 56, 26, f"`{name}`", "bad" if name in "tu" else "memory")

    f.text(10, 14, "Three kernels move seven tensors", bold=True)
    memory(28, {"x": 130, "t": 280, "y": 370, "u": 480, "z": 660})
    for x, work in ((120, "t = x * a"), (300, "u = t + y"), (500, "z = |u|")):
        f.box(x, 98, 160, 30, f"`{work}`", "V")
    for x in (130, 370):
        f.arrow((x, 61), (x, 98))
    f.arrow((650, 98), (650, 61))
    for start, end in (((260, 98), (272, 61)), ((290, 61), (318, 98)), ((446, 98), (472, 61)), ((490, 61), (518, 98))):
        f.arrow(start, end, look="wrong")

    f.text(10, 158, "One kernel moves three", bold=True)
    memory(172, {"x": 130, "y": 370, "z": 660})
    f.box(120, 242, 540, 30, "`z = |x * a + y|`, with `t` and `u` in the UB", "V")
    for x in (130, 370):
        f.arrow((x, 205), (x, 242))
    f.arrow((650, 242), (650, 205))
