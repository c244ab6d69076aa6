from itertools import pairwise

from figures.board import Figure, Tone, figure


@figure(height=140)
def method(f: Figure) -> None:
    steps: dict[str, Tone] = {
        "Run, and check the result": "in",
        "Read the bottleneck": "in",
        "Near the floor?": "plain",
        "Change that one thing": "V",
    }
    boxes = [f.box(10 + 186 * number, 46, 142, 50, step, tone) for number, (step, tone) in enumerate(steps.items())]
    for start, end in pairwise(boxes):
        f.arrow(start.right, end.left)
    f.label((546, 71), "above", "no")
    f.arrow(boxes[-1].bottom, (boxes[-1].bottom[0], 124), (boxes[0].bottom[0], 124), boxes[0].bottom)
    f.arrow(boxes[2].top, (boxes[2].top[0], 20), (520, 20))
    f.label((520, 20), "right", "yes: stop", bold=True)


@figure(height=270)
def roofline(f: Figure) -> None:
    f.arrow((60, 230), (700, 230), look="faint")
    f.arrow((60, 230), (60, 14), look="faint")
    f.label((380, 232), "below", "arithmetic for each byte moved", look="faint")
    f.label((58, 30), "left", "speed", look="faint")
    f.line((60, 230), (400, 50), (690, 50))
    f.text(220, 84, "bandwidth is the limit", "middle", bold=True)
    f.text(545, 34, "compute is the limit", "middle", bold=True)
    draft, tuned, fused = (f.box(x - 6, y - 6, 12, 12, tone=tone, corner=6) for x, y, tone in _DOTS)
    f.arrow(draft.top, tuned.bottom)
    f.label(draft, "right", "a first draft: tuning moves it up")
    f.arrow(tuned.at(1, 0.2), fused.at(0, 0.8), dashed=True)
    f.label(fused, "right", "fusion or a smaller dtype moves it along the slope", width=250)


_DOTS: list[tuple[float, float, Tone]] = [(230, 212, "bad"), (230, 156, "V"), (370, 84, "MTE2")]
