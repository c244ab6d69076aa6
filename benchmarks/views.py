"""A slider move and the drawing of a result, against an edit."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from IPython.display import display
from IPython.utils.capture import capture_output

from benchmarks.harness import Ratio, edit_to_result, medians, shell
from hub_kernel_ext import Kernel, Run, explore


def ratios() -> Iterator[Ratio]:
    edit_to_result()

    def run_add(tile: int) -> Run:
        x = np.arange(65536, dtype=np.float32)
        y, z = x / 3, np.zeros_like(x)
        add: Kernel = shell().user_ns["add"]  # each edit replaces it
        return add[8](x, y, z, {"length": x.size, "tile": tile}).expect(z, x + y)

    tiles = [256, 1024, 4096]
    view, positions, run = explore(run_add, tile=tiles), cycle(reversed(tiles)), run_add(4096)
    with capture_output():
        display(view)

    def move() -> None:
        with capture_output() as captured:
            view.controls["tile"].value = next(positions)
        assert captured.outputs[0].data["text/plain"].startswith("Correct")

    edit, slider, drawing = medians(edit_to_result, move, run._repr_mimebundle_)
    yield Ratio("Slider move, to its redrawn picture", slider, "changed kernel cell", edit, 1 / 2)
    yield Ratio("Drawing all views of a run", drawing, "changed kernel cell", edit)
