from itertools import accumulate

from figures.board import Box, Figure, Tone, figure
from figures.board.canvas import Look

# One example runs through the figures: four tokens, which choose two of four experts each.
TOKENS = "ABCD"
CHOSEN = [2, 0, 0, 3, 2, 3, 0, 2]
ORDER = sorted(range(8), key=CHOSEN.__getitem__)
ROWS = [ORDER.index(pair) for pair in range(8)]
EXPERT_TONES: list[Tone] = ["in", "V", "out", "MTE1"]


def _tones(experts: list[int]) -> list[Tone]:
    return [EXPERT_TONES[expert] for expert in experts]


@figure(height=330)
def layer(f: Figure) -> None:
    top, high = 62, 28
    experts = sorted(CHOSEN)
    before, after = (
        f.grid(x, top, 8, 1, (44, high), lambda row, _: _tones(experts)[row], lambda row, _: TOKENS[ORDER[row] // 2])
        for x in (226, 496)
    )
    for token, name in enumerate(TOKENS):
        y = top + 14 + 2 * high * token
        source, result = f.box(86, y, 44, high, name, "memory"), f.box(656, y, 44, high, name, "memory")
        pairs = [2 * token, 2 * token + 1]
        choices = [CHOSEN[pair] for pair in pairs]
        f.row(18, y + 2, choices, _tones(choices), (26, 24))
        for pair in pairs:
            look: Look = "" if token == 0 else "faint"
            f.arrow(source.right, before.cell(ROWS[pair], 0).left, look=look)
            f.arrow(
                after.cell(ROWS[pair], 0).right, result.at(0, 0.25 if CHOSEN[pair] == min(choices) else 0.75), look=look
            )
    for expert in sorted(set(experts)):
        rows = before.cell(experts.index(expert), 0, experts.count(expert))
        network = f.box(318, rows.y + 6, 130, rows.height - 12, f"expert {expert}", EXPERT_TONES[expert])
        f.arrow(rows.right, network.left)
        f.arrow(network.right, (after.whole.x, network.right[1]))
    for x, step, width in [
        (48, "1. choose", 88),
        (178, "2. sort and scatter", 150),
        (383, "3. multiply each group", 220),
        (608, "4. weigh and add", 190),
    ]:
        f.text(x, 28, step, "middle", width=width, bold=True)
    f.text(108, 300, "tokens", "middle", look="faint")
    f.text(383, 306, "No token chose expert 1, so it has no rows.", "middle", look="faint")


@figure(height=300)
def top_k(f: Figure) -> None:
    scores = [3, 7, 1, 4, 2, 0, 9, 5, 6, 1, 7, 2, 4, 3, 0, 5]
    left, step, cell = 122, 148, (33, 24)

    def records(x: float, y: float, experts: list[int], best: int) -> Box:
        drawn = f.grid(
            x,
            y,
            2,
            len(experts),
            cell,
            lambda row, at: "out" if at < best else "plain" if row == 0 else "frame",
            lambda row, at: experts[at] if row else scores[experts[at]],
        )
        return drawn.whole

    def ranked(experts: list[int]) -> list[int]:
        return sorted(experts, key=lambda expert: -scores[expert])

    groups = [list(range(first, first + 4)) for first in range(0, 16, 4)]
    merged = records(left + 158, 216, ranked([each for group in groups for each in ranked(group)[:2]]), 2)
    for number, group in enumerate(groups):
        x = left + number * step
        given, listed = records(x, 16, group, 0), records(x, 108, ranked(group), 2)
        f.arrow(given.bottom, listed.top)
        f.arrow(listed.at(0.25, 1), merged.at(0.2 + 0.2 * number, 0))
    f.text(left - 10, 28, "score", "end", look="faint")
    f.text(left - 10, 52, "expert", "end", look="faint")
    f.text(14, 86, "`Sort32`", bold=True)
    f.text(14, 186, "`MrgSort`", bold=True)
    f.label(Box(merged.x, merged.y, 2 * cell[0], merged.height), "below", "the top 2")
    f.label(merged, "left", "Only the best 2 of each list can be in the top 2.", width=210, look="faint")
    f.label(merged, "right", "Experts 1 and 10 tie. The earlier wins.", width=155, look="faint")


@figure(height=290)
def two_sorts(f: Figure) -> None:
    left, cell = 250, (48, 26)
    experts = sorted(CHOSEN)
    f.text(left - 10, 22, "pair", "end", look="faint")
    for pair in range(8):
        f.text(left + (pair + 0.5) * cell[0], 22, str(pair), "middle", look="faint")
    given = f.row(left, 36, CHOSEN, _tones(CHOSEN), cell)
    order = f.row(left, 122, ORDER, _tones(experts), cell)
    rows = f.row(left, 248, ROWS, _tones(CHOSEN), cell)
    for pair, row in enumerate(ROWS):
        f.arrow(given.cell(0, pair).bottom, order.cell(0, row).top, look="" if pair == 0 else "faint")
        f.arrow(order.cell(0, row).bottom, rows.cell(0, pair).top, look="" if pair == 0 else "faint")
    f.label(given.whole, "left", "`chosen`: each pair's expert")
    f.label(order.whole, "left", "`order`: each row's pair")
    f.label(rows.whole, "left", "`rows`: each pair's row")
    f.text(left - 10, 92, "Sort the pairs by expert.", "end", bold=True)
    f.text(left - 10, 198, "Sort the rows by pair.", "end", bold=True)


@figure(height=270)
def dealing(f: Figure) -> None:
    parts = [1, 0, 6, 2]
    dealt = [expert for expert, count in enumerate(parts) for _ in range(count)]
    f.text(12, 28, "The experts have 1, 0, 6 and 2 parts:", width=290)
    f.row(310, 16, range(9), _tones(dealt), (42, 24))
    for x, title, owner in [
        (76, "Deal out the experts", [expert % 3 for expert in dealt]),
        (470, "Deal out the parts", [part % 3 for part in range(9)]),
    ]:
        f.text(x, 84, title, bold=True)
        for core in range(3):
            own = [part for part in range(9) if owner[part] == core]
            bars = [(at, at + 1, str(part), EXPERT_TONES[dealt[part]]) for at, part in enumerate(own)]
            f.lane(x, 104 + 30 * core, 42, f"core {core}", "plain", bars)
        longest = max(map(owner.count, range(3)))
        f.measure(Box(x, 164, 42 * longest, 24), "below", "the kernel's time")
    f.key(76, 250, {EXPERT_TONES[expert]: f"expert {expert}" for expert in (0, 2, 3)})


@figure(height=290)
def counting(f: Figure) -> None:
    shares = [CHOSEN[:4], CHOSEN[4:]]
    counts = [[share.count(expert) for expert in range(4)] for share in shares]
    ends = list(accumulate(map(sum, zip(*counts, strict=True))))
    starts = [[ends[e] - sum(later[e] for later in counts[block:]) for e in range(4)] for block in range(2)]
    cell = (34, 28)
    for block, share in enumerate(shares):
        own = f.row(78, 62 + 28 * block, share, _tones(share), cell)
        f.label(own.whole, "left", f"block {block}")
    table = f.grid(310, 62, 2, 4, cell, lambda _, e: EXPERT_TONES[e], lambda block, e: counts[block][e])
    first = f.grid(556, 62, 2, 4, cell, lambda _, e: EXPERT_TONES[e], lambda block, e: starts[block][e])
    f.text(146, 32, "the experts of its pairs", "middle", width=190, bold=True)
    f.text(378, 32, "its count for each expert", "middle", width=210, bold=True)
    f.text(624, 32, "its first row for each", "middle", width=180, bold=True)
    f.arrow((222, 90), (302, 90))
    f.arrow((454, 90), (548, 90))
    f.label((262, 90), "above", "count", width=80)
    f.label((501, 90), "above", "add up", width=90)
    f.label(table.whole, "below", "Add down each column, then go on to the next.", width=200, look="faint")

    left, wide = 78, 76
    laid = f.row(left, 206, [f"block {pair // 4}" for pair in ORDER], _tones(sorted(CHOSEN)), (wide, 28))
    f.label(laid.whole, "left", "owner")
    f.text(left - 5, 250, "row", "end", look="faint")
    for row in range(8):
        f.text(left + (row + 0.5) * wide, 250, str(row), "middle", look="faint")
    f.outline(first.cell(1, 2).grown(2))
    f.arrow(first.cell(1, 2).bottom, (first.cell(1, 2).bottom[0], 184), (left + 4.5 * wide, 184), laid.cell(0, 4).top)
    f.outline(laid.cell(0, 4, 1, 2).grown(3))
