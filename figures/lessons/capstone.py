from itertools import pairwise

from figures.board import Figure, Tone, figure


@figure(height=250)
def loop(f: Figure) -> None:
    token = f.box(10, 76, 60, 44, "a token", "in")
    f.box(92, 44, 468, 108, title="A layer, four times over", tone="frame")
    steps: list[tuple[str, Tone]] = [
        ("norm", "V"),
        ("linear", "M"),
        ("rotary", "V"),
        ("attention", "V"),
        ("linear", "M"),
    ]
    first = [f.box(102 + 92 * at, 74, 80, 28, f"`{name}`", tone, size=12) for at, (name, tone) in enumerate(steps)]
    steps = [("norm", "V"), ("linear", "M"), ("swiglu", "V"), ("linear", "M")]
    second = [f.box(194 + 92 * at, 116, 80, 28, f"`{name}`", tone, size=12) for at, (name, tone) in enumerate(steps)]
    for start, end in (*pairwise(first), *pairwise(second)):
        f.arrow(start.right, end.left)
    f.arrow(first[-1].bottom, (first[-1].bottom[0], 109), (170, 109), (170, 130), second[0].left, look="faint")
    f.arrow((70, 88), first[0].left)
    head, logits = (
        f.box(580, 108, 130, 44, "the head: one more `linear`", "M"),
        f.box(580, 180, 130, 40, "logits", "out"),
    )
    f.arrow(second[-1].right, head.left)
    f.arrow(head.bottom, logits.top)
    f.arrow(logits.left, (token.bottom[0], logits.left[1]), token.bottom)
    f.label((320, 200), "below", "the best one is the next token")
    cache = f.box(470, 4, 240, 28, "the cache of keys and values", "memory")
    f.arrow(cache.left, (446, cache.left[1]), (446, first[3].y), both=True)


@figure(height=220)
def lead(f: Figure) -> None:
    for x, title, heights in (
        (30, "A wide lead: the same token", (60, 130, 40, 90)),
        (390, "A narrow lead: either token", (60, 112, 40, 106)),
    ):
        f.text(x + 140, 16, title, "middle", bold=True)
        for at, height in enumerate(heights):
            bar = f.box(x + 62 * at, 180 - height, 44, height, tone="out" if at % 2 else "memory", corner=0)
            f.line((bar.top[0], bar.y - 9), (bar.top[0], bar.y + 9), look="wrong")
            for end in (-9, 9):
                f.line((bar.top[0] - 6, bar.y + end), (bar.top[0] + 6, bar.y + end), look="wrong")
        for height in heights[1::2]:
            f.line((x + 62, 180 - height), (x + 244, 180 - height), look="faint", dashed=True)
        f.label((x + 244, 180 - (heights[1] + heights[3]) / 2), "right", "lead")
    f.text(360, 202, "A bar is a logit, and the mark at its top is the drift", "middle", look="faint")


@figure(height=140)
def time(f: Figure) -> None:
    for y, name, work in (
        (20, "a small model", (0.3, 0.6, 0.3, 0.4, 0.6, 0.3, 0.9)),
        (62, "a wide model", (0.3, 3.5, 0.3, 9.5)),
    ):
        at = 0.0
        f.label((125, y + 14), "left", name)
        for length in work:
            f.box(130 + 32 * at, y, 32, 28, tone="S", corner=0)
            f.box(130 + 32 * (at + 1), y, 32 * length, 28, tone="MTE2" if length > 0.5 else "V", corner=0)
            at += 1 + length
    f.key(130, 118, {"S": "a launch starts", "MTE2": "weights are read", "V": "other work"})
