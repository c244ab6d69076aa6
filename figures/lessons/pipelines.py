from figures.board import Figure, figure


@figure(height=270)
def double_buffering(f: Figure) -> None:
    x, unit = 130, 47
    f.text(12, 18, "One buffer: a load waits until the tile before it has been read", bold=True)
    f.lane(x, 36, unit, "load, `MTE2`", "MTE2", [(3 * tile, 3 * tile + 2, f"{tile}") for tile in range(4)])
    f.lane(x, 64, unit, "compute, `V`", "V", [(3 * tile + 2, 3 * tile + 3, f"{tile}") for tile in range(4)])

    f.text(12, 122, "Two buffers: the next tile arrives meanwhile", bold=True)
    f.lane(x, 140, unit, "load, `MTE2`", "MTE2", [(2 * tile, 2 * tile + 2, f"{tile}") for tile in range(4)])
    f.lane(x, 168, unit, "compute, `V`", "V", [(2 * tile + 2, 2 * tile + 3, f"{tile}") for tile in range(4)])
    f.box(x + 9 * unit, 140, 3 * unit, 52, "time saved", "empty")

    f.arrow((x, 214), (x + 12 * unit, 214), look="faint")
    f.label((x + 6 * unit, 214), "below", "time", look="faint")
    f.key(x, 252, {"MTE2": "a tile on its way in", "V": "the vector unit at work"})
