from collections.abc import Sequence

from figures.board import Figure, Tone, figure


@figure(height=180)
def levels(f: Figure) -> None:
    memory = f.box(10, 40, 100, 100, "Global memory", "memory")
    buffer = f.box(200, 40, 110, 100, "Unified Buffer", "in")
    f.box(410, 10, 300, 160, title="The vector unit of Ascend 950", tone="frame")
    registers = f.grid(424, 50, 4, 8, (16, 20), "V")
    f.label(registers.whole, "below", "32 registers of 256 bytes", size=12, width=110)
    f.arrow(registers.whole.right, f.box(600, 60, 98, 60, "`Reg::Mul`\n`Reg::Exp`").left, both=True)
    for left, right, inward, outward in (
        (memory.right[0], buffer.x, "MTE2", "MTE3"),
        (buffer.right[0], 424, "LoadAlign", "StoreAlign"),
    ):
        f.arrow((left, 70), (right, 70))
        f.arrow((right, 110), (left, 110))
        f.label((left + 48, 70), "above", f"`{inward}`")
        f.label((left + 48, 110), "below", f"`{outward}`")


@figure(height=250)
def tail(f: Figure) -> None:
    def lanes(y: float, name: str, values: Sequence[object], on: Tone, off: Tone, note: str = "") -> None:
        row = f.row(150, y, values, [on if lane < 5 else off for lane in range(8)], (36, 26))
        f.label(row.whole, "left", name)
        f.label(row.whole, "right", note)

    f.text(10, 14, "The last turn, with 5 elements left for 8 lanes", bold=True)
    lanes(34, "the mask", [1] * 5 + [0] * 3, "S", "plain", "`UpdateMask` turns on what is left")
    lanes(76, "`x` in the UB", [1, 2, 3, 4, 5, *"???"], "in", "memory")
    lanes(118, "after `LoadAlign`", [1, 2, 3, 4, 5, *"???"], "V", "memory", "a load takes every lane")
    lanes(160, "after `Mul`", [1, 4, 9, 16, 25, 0, 0, 0], "V", "plain", "a computation zeroes those that are off")
    lanes(202, "after `StoreAlign`", [1, 4, 9, 16, 25, *"···"], "out", "memory", "a store leaves them alone")
