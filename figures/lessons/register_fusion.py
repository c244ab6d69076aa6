from figures.board import Figure, figure


@figure(height=280)
def traffic(f: Figure) -> None:
    steps = ("Mul", "Mul", "Muls", "Add", "Muls", "Exp", "Adds", "Div")
    for y, is_fused in ((14, False), (154, True)):
        f.text(
            10, y, "One vector function: 2 accesses" if is_fused else "Eight calls on tensors: 19 accesses", bold=True
        )
        buffer = f.box(10, y + 14, 700, 28, "Unified Buffer", "in")
        for number, name in enumerate(steps):
            step = f.box(16 + 89 * number, y + 80, 65, 30, f"`{name}`", "V")
            sources = 2 if name in ("Mul", "Add", "Div") and number else 1
            for source in range(number == 0 if is_fused else sources):
                f.arrow((step.x + 12 + 14 * source, buffer.bottom[1]), (step.x + 12 + 14 * source, step.y))
            if is_fused and number < len(steps) - 1:
                f.arrow(step.right, (step.x + 89, step.right[1]))
            else:
                f.arrow((step.x + 52, step.y), (step.x + 52, buffer.bottom[1]))


@figure(height=250)
def barrier(f: Figure) -> None:
    x, unit = 70, 42
    for y, title, gap in (
        (14, "With a barrier in each row, nothing fills a reduction's wait", 5),
        (134, "Without it, the rows overlap", 1),
    ):
        f.text(10, y, title, bold=True)
        for row in range(3):
            start = gap * row
            f.lane(
                x,
                y + 16 + 28 * row,
                unit,
                f"row {row}",
                "V",
                [(start, start + 1, ""), (start + 1, start + 4, "waits", "empty"), (start + 4, start + 5, "")],
            )
            if gap > 1 and row:
                f.line((x + start * unit, y + 12), (x + start * unit, y + 100), look="wrong")
    f.text(x + 10 * unit + 6, 40, "`LocalMemBar`", look="wrong")
