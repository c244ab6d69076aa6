from figures.board import Figure, Tone, figure


@figure(height=250)
def strides(f: Figure) -> None:
    cell, top = (44, 30), 66
    f.text(12, 18, "Row 2, column 1: each input is read as if it had the shape of `y`", bold=True)
    a = f.grid(40, top, 3, 4, cell, lambda _, column: "empty" if column else "in", lambda row, _: f"`a[{row}]`")
    b = f.grid(272, top, 3, 4, cell, lambda row, _: "empty" if row else "in", lambda _, column: f"`b[{column}]`")
    y = f.grid(504, top, 3, 4, cell, "plain", lambda row, column: f"`y[{4 * row + column}]`", size=11)
    for grid, name, shape, steps in ((a, "a", "3, 1", (1, 0)), (b, "b", "4", (0, 1)), (y, "y", "3, 4", (4, 1))):
        f.label(grid.whole, "above", f"`{name}` has shape `[{shape}]`", width=200)
        f.outline(grid.cell(2, 1))
        below = f.label(grid.whole, "below", f"strides `{steps[0]}, {steps[1]}`", width=200)
        f.label(below, "below", f"`2*{steps[0]} + 1*{steps[1]} = {2 * steps[0] + steps[1]}`", width=200)
    f.key(40, 230, {"in": "in memory", "empty": "read again, with a stride of 0"})


@figure(height=290)
def axes(f: Figure) -> None:
    cell, top = (36, 28), 76

    def tone(is_step: bool) -> Tone:
        return "V" if is_step else "plain"

    f.text(12, 20, "`[3, 5]` along axis 0: `inner` is 5", bold=True, width=330)
    first = f.grid(110, top, 3, 5, cell, lambda row, _: tone(row == 1), lambda row, column: 5 * row + column)
    f.measure(first.whole, "above", "`inner`")
    x, y = first.whole.at(0, 0)
    f.arrow((x - 14, y), (x - 14, y + first.whole.height))
    f.label((x - 16, first.whole.left[1]), "left", "`length`")
    f.text(200, 232, "A step is a row, so one instruction takes it for all lanes.", "middle", width=280)

    f.text(372, 20, "`[5, 3]` along axis 1: `inner` is 1", bold=True, width=330)
    last = f.grid(490, top - 14, 5, 3, cell, lambda _, column: tone(column == 1), lambda row, column: 3 * row + column)
    f.measure(last.whole, "left", "`outer`")
    x, y = last.whole.at(0, 0)
    f.arrow((x, y - 10), (x + last.whole.width, y - 10))
    f.label((x + last.whole.width, y - 10), "right", "`length`")
    f.text(544, 232, "A step is scattered. Transpose the tile, or reduce within each row.", "middle", width=300)

    f.key(12, 272, {"V": "one step along the axis", "plain": "a number is an element's place in memory"})
