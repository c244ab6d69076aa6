from figures.board import Box, Figure, Tone, figure


@figure(height=330)
def hand_over(f: Figure) -> None:
    f.box(12, 10, 696, 150, tone="frame", title="Block 1 of a `__mix__(1, 2)` kernel")
    cube = f.box(28, 62, 170, 82, "Cube core\n`GetBlockIdx()` is 1", "M")
    vectors = [
        f.box(
            318 + 194 * sub, 62, 182, 82, f"Vector core\n`GetBlockIdx()` is {2 + sub}\n`GetSubBlockIdx()` is {sub}", "V"
        )
        for sub in range(2)
    ]
    f.arrow(cube.right, vectors[0].left, dashed=True)
    f.line((292, cube.right[1]), (292, 44), (vectors[1].top[0], 44), dashed=True)
    f.arrow((vectors[1].top[0], 44), vectors[1].top, dashed=True)
    f.text(244, 84, "2. The flag", "middle", width=90, height=36)

    f.box(12, 214, 696, 104, tone="memory")
    f.text(26, 300, "Global memory", bold=True)
    upper, lower = f.box(210, 230, 150, 36, "rows 0 to 7", "out"), f.box(210, 266, 150, 36, "rows 8 to 15", "out")
    f.arrow(cube.bottom, (cube.bottom[0], 214))
    f.label((cube.bottom[0], 187), "right", "1. `Fixpipe` stores the sums")
    f.arrow((vectors[0].bottom[0], 214), vectors[0].bottom)
    f.arrow((vectors[1].bottom[0], 214), vectors[1].bottom)
    f.text(506, 187, "3. Each loads its half", "middle", width=180)
    f.arrow((cube.bottom[0], 214), (cube.bottom[0], 266), upper.at(0, 1), look="faint")
    for half, core in zip((upper, lower), vectors, strict=True):
        f.line(half.right, (core.bottom[0], half.right[1]), (core.bottom[0], 214), look="faint")


@figure(height=262)
def pipe(f: Figure) -> None:
    x, unit = 190, 56
    f.text(12, 18, "The cube core", bold=True)
    issued = f.lane(x, 32, unit, "scalar unit, `S`", "S", [(0, 0.5, "")])
    f.label(issued[0], "right", "has issued everything, the flag too", look="faint")
    (product,) = f.lane(x, 60, unit, "multiply, `M`", "M", [(0.5, 3.5, "`Mmad`")])
    (store,) = f.lane(x, 88, unit, "store, `FIX`", "FIX", [(3.5, 6.5, "`Fixpipe`")])

    f.text(12, 150, "A vector core's load", bold=True)
    (early,) = f.lane(x, 166, unit, "flag on `PIPE_M`", "bad", [(3.5, 6, "`DataCopy`")])
    (timely,) = f.lane(x, 214, unit, "flag on `PIPE_FIX`", "MTE2", [(6.5, 9, "`DataCopy`")])
    f.arrow(product.at(1, 1), early.at(0, 0), look="wrong", dashed=True)
    f.arrow(store.at(1, 1), timely.at(0, 0), dashed=True)
    f.label(early, "left", "reads too early", look="wrong")
    f.label(timely, "left", "reads what was stored")


def _two_blocks(f: Figure, x: float, title: str, meaning: str) -> list[tuple[Box, Box, Box]]:
    f.text(x + 108, 18, title, "middle", bold=True)
    f.text(x + 108, 186, meaning, "middle", width=212, height=54, down=0)
    blocks = []
    for left in (x, x + 112):
        f.box(left, 36, 104, 140, tone="frame")
        cube = f.box(left + 32, 52, 40, 30, tone="M")
        blocks.append((cube, f.box(left + 12, 128, 26, 30, tone="V"), f.box(left + 66, 128, 26, 30, tone="V")))
    return blocks


def _meeting(f: Figure, first: Box, last: Box) -> None:
    around = first.joined(last).grown(7)
    f.line(*(around.at(*corner) for corner in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))), dashed=True)


@figure(height=266)
def modes(f: Figure) -> None:
    first, second = _two_blocks(f, 12, "Mode 0", "All cube cores meet, or all vector cores do")
    _meeting(f, first[0], second[0])
    _meeting(f, first[1], second[2])
    for _, left, right in _two_blocks(f, 252, "Mode 1", "The two vector cores of a block meet"):
        _meeting(f, left, right)
    blocks = _two_blocks(f, 492, "Mode 2", "The cube core signals both vector cores, or both signal it")
    for side, vector in enumerate(blocks[0][1:]):
        f.arrow(blocks[0][0].at(0.25 + side / 2, 1), vector.top, dashed=True)
    for side, vector in enumerate(blocks[1][1:]):
        f.arrow(vector.top, blocks[1][0].at(0.25 + side / 2, 1), dashed=True)
    f.key(12, 250, {"M": "cube core", "V": "vector core", "frame": "block"})


@figure(height=226)
def scales(f: Figure) -> None:
    sums = [[120, -40, 8], [-16, 60, 200], [4, 0, -72], [32, 10, 24]]
    of_tokens, of_channels, cell = [0.5, 0.1, 2, 1], [0.1, 0.5, 0.25], (52, 28)
    picked = (1, 2)

    def tone(usual: Tone, row: int, column: int) -> Tone:
        return "V" if (row, column) == picked else usual

    left = f.grid(190, 78, 4, 3, cell, lambda *at: tone("plain", *at), lambda row, column: sums[row][column])
    tokens = f.grid(126, 78, 4, 1, cell, lambda row, _: tone("in", row, 2), lambda row, _: of_tokens[row])
    channels = f.grid(190, 38, 1, 3, cell, lambda _, column: tone("in", 1, column), lambda _, at: of_channels[at])
    f.label(tokens.whole, "left", "`xScale`: one for each token", width=108)
    f.label(channels.whole, "above", "`wScale`: one for each channel")
    f.label(left.whole, "below", "sums, in int32")

    def scaled(row: int, column: int) -> str:
        return f"{sums[row][column] * of_tokens[row] * of_channels[column]:g}"

    right = f.grid(540, 78, 4, 3, cell, lambda *at: tone("out", *at), scaled)
    f.label(right.whole, "below", "`y`, in bfloat16")
    start = left.cell(*picked).right
    f.arrow((start[0] + 8, start[1]), (right.whole.x - 8, start[1]))
    f.label((443, start[1]), "above", "200 × 0.1 × 0.25 = 5")


def _three_tiles(f: Figure, y: float, slots: str, period: float) -> tuple[list[Box], list[Box], list[Box]]:
    def lane(row: int, name: str, tone: Tone, start: float, end: float, labels: str = "012") -> list[Box]:
        bars = [(tile * period + start, tile * period + end, label) for tile, label in enumerate(labels)]
        return f.lane(176, y + row * 32, 29, name, tone, bars, height=22)

    products = lane(0, "cube: multiply", "M", 0, 3)
    stores = lane(1, "cube: fill the slot", "FIX", 3, 4, slots)
    loads = lane(2, "vector: load the slot", "MTE2", 4, 5.5, slots)
    lane(3, "vector: scale, store", "V", 5.5, 7)
    return products, stores, loads


@figure(height=340)
def ring(f: Figure) -> None:
    f.text(12, 18, "One slot: the next tile waits until the last has been loaded", bold=True)
    products, _, loads = _three_tiles(f, 36, "AAA", 5.5)
    for load, product in zip(loads, products[1:], strict=False):
        f.arrow(load.at(1, 0), product.at(0, 1), dashed=True)
        f.label((load.right[0], load.y - 18), "right", "`FREE`")

    f.text(12, 190, "Two slots: tile 2 needs slot A again, which has long been free", bold=True)
    products, stores, loads = _three_tiles(f, 208, "ABA", 4)
    bend = products[2].at(0.12, 1)[0], loads[0].y - 5
    f.arrow(loads[0].at(1, 0), (loads[0].right[0], bend[1]), bend, products[2].at(0.12, 1), dashed=True)
    f.label((bend[0], stores[1].centre[1]), "right", "`FREE`")
    f.box(176 + 15 * 29, 208, 3 * 29, 118, "time saved", "empty")
