from figures.board import Figure, Tone, figure


@figure(height=230)
def two_phases(f: Figure) -> None:
    first = f.box(10, 50, 220, 76, "checks the arguments, runs the tiling function, picks the kernels", "S")
    gap = f.box(280, 50, 160, 76, "allocate the workspace")
    second = f.box(490, 50, 220, 76, "queues the kernels, and returns at once", "S")
    f.label(first, "above", "First phase\n`aclnnXxxGetWorkspaceSize`", bold=True)
    f.label(gap, "above", "You", bold=True)
    f.label(second, "above", "Second phase\n`aclnnXxx`", bold=True)
    f.arrow(first.right, gap.left)
    f.label((255, 88), "above", "`size`", size=12)
    f.arrow(gap.right, second.left)
    f.arrow(first.bottom, (first.bottom[0], 152), (540, 152), (540, 126))
    f.label((330, 152), "below", "`executor`: the plan, for one launch")
    stream = f.box(490, 186, 220, 34, "the stream, on the device", "V")
    f.arrow((650, 126), (650, stream.y))


@figure(height=150)
def view(f: Figure) -> None:
    tones: tuple[Tone, Tone] = ("in", "out")
    memory = f.grid(20, 56, 1, 6, (44, 30), lambda _, at: tones[at // 3], lambda _, at: -1 - at)
    f.label(memory.whole, "above", "Device memory", bold=True)
    f.measure(memory.cell(0, 0, columns=3), "below", "3 elements")
    seen = f.grid(480, 46, 3, 2, (44, 30), lambda _, at: tones[at], lambda row, at: -1 - row - 3 * at)
    f.text(524, 14, "The `aclTensor`", "middle", bold=True)
    f.arrow((300, 71), (466, 71))
    f.label((383, 71), "above", "`shape {3, 2}`")
    f.label((383, 71), "below", "`strides {1, 3}`")
    f.arrow((500, 36), (550, 36), look="faint")
    f.text(560, 34, "3 further", size=12)
    f.arrow((580, 60), (580, 122), look="faint")
    f.label((580, seen.whole.centre[1]), "right", "1 further", size=12)


@figure(height=230)
def lifetimes(f: Figure) -> None:
    x, unit = 140, 57
    f.lane(
        x,
        14,
        unit,
        "the host",
        "S",
        [
            (0, 2, "describe"),
            (2, 4, "first phase"),
            (4, 6, "second phase"),
            (6, 10, "`aclrtSynchronizeStream`", "empty"),
        ],
        28,
    )
    f.lane(x, 48, unit, "the stream", "V", [(6.6, 10, "the kernel runs")], 28)
    f.text(10, 104, "Must be alive", bold=True)
    f.lane(x, 122, unit, "descriptions", "in", [(0, 6, "until the second phase has returned")])
    f.lane(x, 154, unit, "the executor", "in", [(4, 6, "one launch")])
    f.lane(x, 186, unit, "device memory", "out", [(0, 10, "until the stream has finished, and so must the workspace")])
    for at in (6, 10):
        f.line((x + at * unit, 42), (x + at * unit, 186), look="faint", dashed=True)
