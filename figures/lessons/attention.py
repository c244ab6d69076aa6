from figures.board import Figure, Tone, figure


@figure(height=290)
def rescaling(f: Figure) -> None:
    cell = (52, 28)
    for y, name in ((58, "scores"), (112, "weights against 3"), (196, "weights against 5")):
        f.label((150, y + 14), "left", name)
    first, second = f.row(160, 58, [1, 3, 2], "in", cell), f.row(350, 58, [5, 2, 4], "in", cell)
    f.measure(first.whole, "above", "first tile: `top` is 3")
    f.measure(second.whole, "above", "second tile: `top` rises to 5")
    old = f.row(160, 112, ["0.14", "1", "0.37"], "frame", cell)
    shrunk = f.row(160, 196, ["0.02", "0.14", "0.05"], "empty", cell)
    new = f.row(350, 196, ["1", "0.05", "0.37"], "V", cell)
    f.arrow(first.whole.bottom, old.whole.top)
    f.arrow(second.whole.bottom, new.whole.top)
    f.arrow(old.whole.bottom, shrunk.whole.top, look="faint", dashed=True)
    f.label((238, 168), "right", "× 0.135", look="faint")
    f.label(shrunk.whole, "below", "These are gone. Only their sum was kept.", width=170, size=12, look="faint")

    f.text(625, 72, "`total`", "middle", bold=True)
    before, after = f.box(590, 112, 70, 28, "1.50", "out"), f.box(535, 196, 172, 28, "0.20 + 1.42 = 1.62", "out")
    f.arrow(before.bottom, (625, after.y))
    f.label((622, 168), "left", "× 0.135")
    f.text(530, 262, "One factor mends them all: `exp(3 - 5)` = 0.135", "middle", width=360, bold=True)


@figure(height=350)
def triangle(f: Figure) -> None:
    x, y, side, tail = 110, 56, 60, 26
    edges = [0, side, 2 * side, 3 * side, 3 * side + tail]
    for row in range(4):
        for column in range(4):
            tone: Tone = "in" if column < row else "out" if column == row else "empty"
            width, height = edges[column + 1] - edges[column], edges[row + 1] - edges[row]
            f.box(x + edges[column], y + edges[row], width, height, tone=tone, corner=0)
    f.line((x, y), (x + edges[-1], y + edges[-1]), look="faint")
    for at, token in zip(edges, (0, 128, 256, 384, 440), strict=True):
        f.label((x, y + at), "left", f"{token}", size=12, look="faint")
        f.label((x + at, y), "above", f"{token}", size=11, look="faint")
    f.text(x + 100, 18, "keys", "middle", bold=True)
    f.text(40, y + 90, "queries", "middle", width=72, bold=True)
    job = f.outline(f.box(x - 2, y + 2 * side - 2, 3 * side + 4, side + 4, tone="empty", corner=0))
    f.arrow((x + 14, job.centre[1]), (x + 2 * side - 10, job.centre[1]), look="faint")
    f.text(x + 100, 294, "A job walks along one row of tiles, as far as the diagonal.", "middle", width=260, size=12)

    def score_tone(row: int, column: int) -> Tone:
        return "empty" if row > 3 else "out" if column <= row else "bad" if column > 3 else "frame"

    def score(row: int, column: int) -> str:
        return "" if row > 3 else "?" if column > 3 else str(int(column <= row))

    tile = f.grid(470, 76, 6, 6, (30, 28), score_tone, score)
    f.text(560, 18, "The mask of a ragged last tile", "middle", bold=True)
    f.measure(tile.cell(0, 0, 1, 4), "above", "real keys")
    f.measure(tile.cell(0, 4, 1, 2), "above", "padding")
    f.measure(tile.cell(0, 0, 4, 1), "left", "real queries", width=70)
    f.arrow((x + edges[-1] + 4, y + edges[-1] - 12), (462, 222), look="faint", dashed=True)
    f.text(560, 278, "Padding lies in every real query's future, so one mask hides both.", "middle", width=280, size=12)
    f.key(110, 330, {"in": "wholly seen", "out": "cut by the diagonal", "empty": "wholly hidden: skipped"})


@figure(height=250)
def one_step(f: Figure) -> None:
    for y, name in ((44, "cube core"), (125, "workspace"), (206, "two vector cores")):
        f.text(12, y, name, width=90, bold=True)
    f.box(108, 104, 600, 42, tone="frame")
    score = f.box(112, 20, 130, 48, "`Score`\n`q @ k.T`", "M")
    weigh = f.box(240, 182, 180, 48, "`Weigh`\nmask, `top`, `exp`", "V")
    blend = f.box(412, 20, 140, 48, "`Blend`\n`weights @ v`", "M")
    update = f.box(510, 182, 198, 48, "`Update`\n`blend * factor + part`", "V", size=12)
    for source, x, name, target, across in (
        (score.at(0.7, 1), 150, "`scores`, float", weigh, 0.15),
        (weigh.at(0.8, 0), 322, "`weights`, bfloat16", blend, 0.2),
        (blend.at(0.85, 1), 510, "`part`, float", update, 0.5),
    ):
        held = f.box(x, 111, 150, 28, name, "memory", size=12)
        is_down = source[1] < held.y
        f.arrow(source, (source[0], held.y if is_down else held.y + held.height))
        end = target.at(across, 0 if is_down else 1)
        f.arrow((end[0], held.y + held.height if is_down else held.y), end)
    f.arrow(weigh.right, update.left, dashed=True)
    f.label((465, 204), "above", "`factor`", size=12)


@figure(height=260)
def head_start(f: Figure) -> None:
    x, unit = 120, 58
    f.text(12, 18, "One step at a time: the cores mostly take turns", bold=True)
    cube = [(3 * n + at, 3 * n + at + 1, f"{name}{n}") for n in range(3) for at, name in ((0, "S"), (2, "B"))]
    vector = [(3 * n + at, 3 * n + at + 1, f"{name}{n}") for n in range(3) for at, name in ((1, "W"), (3, "U"))]
    f.lane(x, 36, unit, "cube core", "M", cube)
    f.lane(x, 64, unit, "vector cores", "V", vector)

    f.text(12, 122, "With a head start: each has another step to work on", bold=True)
    order = ["S0", "S1", "B0", "S2", "B1", "B2"]
    f.lane(x, 140, unit, "cube core", "M", [(at, at + 1, name) for at, name in enumerate(order)])
    order = ["W0", "W1", "U0", "W2", "U1", "U2"]
    f.lane(x, 168, unit, "vector cores", "V", [(at, at + 1, name) for at, name in enumerate(order, 1)])
    f.box(x + 7 * unit, 140, 3 * unit, 52, "time saved", "empty")
    f.arrow((x, 208), (x + 10 * unit, 208), look="faint")
    f.label((x + 9.5 * unit, 208), "below", "time", look="faint")
    f.text(x, 240, "S is `Score`, W `Weigh`, B `Blend` and U `Update`. The number is the step.", size=12)


@figure(height=300)
def pages(f: Figure) -> None:
    held: dict[int, tuple[Tone, range]] = {
        4: ("in", range(4)),
        0: ("in", range(4, 8)),
        2: ("in", range(8, 10)),
        3: ("out", range(3)),
    }
    f.text(540, 18, "The cache, in pages of 4 slots", "middle", bold=True)
    pool = []
    for number in range(6):
        tone, tokens = held.get(number, ("empty", range(0)))
        tones: list[Tone] = [tone if slot < len(tokens) else "empty" for slot in range(4)]
        pool.append(f.row(440, 38 + 36 * number, [*tokens, *"????"][:4], tones, (40, 28)).whole)
        f.label(pool[-1], "right", f"`k_cache[{number}]`", size=12)

    f.text(150, 18, "A sequence of 10 tokens", "middle", bold=True)
    first = f.grid(150, 44, 3, 1, (44, 28), "in", lambda row, _: (4, 0, 2)[row])
    f.measure(first.whole, "left", "`table[0]`")
    f.text(150, 158, "A sequence of 3 tokens", "middle", bold=True)
    second = f.grid(150, 176, 3, 1, (44, 28), lambda row, _: "empty" if row else "out", lambda row, _: "3??"[row])
    f.measure(second.whole, "left", "`table[1]`")
    for entry, number in ((first.cell(0, 0), 4), (first.cell(1, 0), 0), (first.cell(2, 0), 2), (second.cell(0, 0), 3)):
        f.arrow(entry.right, (260, entry.right[1]), (410, pool[number].left[1]), pool[number].left)
    f.text(360, 282, "A slot shows which token it holds. A ? is whatever was there before.", "middle", size=12)
