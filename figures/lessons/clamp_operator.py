from figures.board import Figure, figure


@figure(height=290)
def call(f: Figure) -> None:
    caller = f.box(10, 10, 190, 32, "`clamp(x, min=3)`")
    f.box(10, 64, 300, 216, title="`op_host`, on the CPU", tone="frame")
    steps = [
        f.box(24, 94, 272, 42, "The definition: may the caller pass this?", "S"),
        f.box(24, 156, 272, 42, "Inference: what output is needed?", "S"),
        f.box(24, 218, 272, 48, "The tiling function: how is this call to be done?", "S"),
    ]
    f.arrow((50, caller.bottom[1]), (50, 94))
    f.arrow(steps[0].bottom, steps[1].top)
    f.arrow(steps[1].bottom, steps[2].top)

    f.box(490, 64, 220, 216, title="`op_kernel`, on the NPU", tone="frame")
    choices = {
        "tiling key": "which kernel runs",
        "block count": "on how many cores",
        "tiling data": "`length`, `share`, `min`",
        "workspace size": "its spare memory",
    }
    f.line(steps[2].right, (330, steps[2].right[1]), (330, 112))
    f.line((330, 242), (330, 250))
    for number, (choice, effect) in enumerate(choices.items()):
        target = f.box(502, 94 + 46 * number, 196, 36, effect, "V")
        f.arrow((330, target.left[1]), target.left)
        f.label((410, target.left[1] + 3), "above", choice)


@figure(height=210)
def slots(f: Figure) -> None:
    for y, is_shared in ((14, True), (116, False)):
        system = f.box(10, y + 50, 190, 30, "the libraries' 16 MiB", "memory", corner=0)
        own = f.row(200, y + 50, [""] * 4, ["bad", "empty", "empty", "empty"] if is_shared else "out", (126, 30))
        f.text(
            system.x,
            y + 14,
            "One slot for all: a race" if is_shared else "A slot for each core",
            bold=True,
            look="wrong" if is_shared else "",
            width=200,
        )
        for core in range(4):
            box = f.box(228 + 126 * core, y, 70, 26, f"core {core}", "V")
            if is_shared and core:
                f.line(box.bottom, (box.bottom[0], y + 35), (own.cell(0, 0).top[0], y + 35), look="wrong")
            else:
                f.arrow(box.bottom, own.cell(0, core).top, look="wrong" if is_shared else "")
