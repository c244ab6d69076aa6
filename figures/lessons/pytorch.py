from figures.board import Figure, Tone, figure


@figure(height=220)
def dispatch(f: Figure) -> None:
    call = f.box(10, 80, 130, 60, "`torch.ops.`\n`torch_sip.`\n`asd_mul(x, y)`", size=12)
    schema = f.box(170, 70, 140, 80, "the schema, from `m.def`, checks the types", "S")
    f.arrow(call.right, schema.left)
    f.text(430, 12, "the tensors' dispatch key", "middle", look="faint")
    f.line((340, 50), (340, 170))
    f.line(schema.right, (340, 110))
    routes: list[tuple[str, str, Tone]] = [
        ("`PrivateUse1`", "your C++ function, from `m.impl`", "V"),
        ("`CPU`", "no kernel: an error", "bad"),
        ("`Meta`", "a fake kernel, for `torch.compile`", "in"),
    ]
    for number, (key, target, tone) in enumerate(routes):
        box = f.box(510, 28 + 60 * number, 200, 44, target, tone)
        f.arrow((340, box.left[1]), box.left)
        f.label((425, box.left[1]), "above", key)


@figure(height=240)
def host_queue(f: Figure) -> None:
    for y, title in ((16, "`stream(false)` goes past the queue"), (136, "`stream()` first empties the queue")):
        is_wrong = y < 100
        f.text(10, y, title, bold=True, look="wrong" if is_wrong else "")
        copy, launch = f.box(10, y + 18, 150, 28, "1. `contiguous()`"), f.box(10, y + 58, 150, 28, "2. your launch")
        queue = f.box(200, y + 18, 190, 28, "torch_npu's queue", "S")
        f.arrow(copy.right, queue.left)
        order: list[tuple[str, Tone]] = [("the copy", "MTE2"), ("your kernel", "bad" if is_wrong else "V")]
        names, tones = zip(*(order[::-1] if is_wrong else order), strict=True)
        stream = f.row(470, y + 38, names, tones, (120, 28))
        first, second = stream.cell(0, 0), stream.cell(0, 1)
        copied, launched = (second, first) if is_wrong else (first, second)
        f.arrow(queue.at(1, 0.2), (copied.top[0], queue.at(1, 0.2)[1]), copied.top)
        f.arrow(launch.at(1, 0.8), (launched.bottom[0], launch.at(1, 0.8)[1]), launched.bottom)
        f.label(stream.whole, "left", "stream", size=12, look="faint")
