"""Every kind of picture reads well in a narrow window, beside the file browser."""

from pathlib import Path

from playwright.sync_api import expect

from hub_kernel_ext.course.exercise import find_exercise

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
GALLERY = [
    """%load_ext hub_kernel_ext
import numpy as np
from hub_kernel_ext import CompileError, check, compare, explore, step, tune
from helpers import ROOT, build
from view_helpers import kernels, outcome, run_twice, twice as run""",
    "run(1 << 20, 8, 4096, bad_core=7, bad_tile=3).view()",
    "run(1 << 16, 48, 128, share=1400, stride=1300).view('tiling')",
    "run(tile=16384)",
    "x = np.ones((64, 64), np.float32)\ny = 0 * x\noutcome(lambda: kernels().blocks[7](x, y).expect(y, x)).view()",
    "outcome(lambda: run().expect(np.full(3, -(2**62) + 1), np.full(3, -(2**62))))",
    "outcome(lambda: run().expect(np.full(3, -1.2345678e-5), np.full(3, -1.2345e-5)))",
    "try: build('int f(int first, int second) { return first + second + missing; }')\n"
    "except CompileError as error: error._render_traceback_()",
    "compare(single=run(1 << 18, 1, 8192, buffers=1), double_buffered=run(1 << 18, 1, 8192), wrong=run(share=8))",
    """mixed = build((ROOT / 'kernels/matmul_leaky_relu.asc').read_text()).matmul_leaky_relu
a, c = np.ones((256, 256), np.float16), np.zeros((256, 256), np.float32)
mixed[2](a, a.copy(), np.zeros(256, np.float32), c, np.zeros(16 << 20, np.uint8), 256, 256, 256).view()""",
    "%%ascendc --exercise start_here/own_slot\n" + find_exercise("start_here/own_slot").text("starter"),
    "step(run(1 << 15), core=5, at=17)",
    """explore(lambda elements_per_tile, scale, data, fast: run_twice(tile=elements_per_tile), show='memory', fast=True,
    elements_per_tile=[128, 256], scale=np.linspace(-1e-5, 1e-5, 7)[1:], data=[x, y])""",
    """%%ascendc
#include <cstdio>
int main() { for (int i = 1; i < 40; ++i) printf("%.*e ", i % 7, -1.5e-7 * i); }""",
    "%ascendc_progress",
    "run(1 << 20, 48, 2048, buffers=1).analysis()",
    "from workbench_helpers import run_mixed\nrun_mixed()[0].view('analysis')",
    "tune(run_twice, length=[1 << 16], cores=range(1, 49), tile=[64, 1024, 65536], tries=40)",
    "check(run_twice, length=range(1, 10_000), cores=[1, 8], tries=40)",
]


def test_nothing_is_cut_off_overprinted_or_broken(lab):
    lab.create("gallery.ipynb", *GALLERY)
    lab.command("notebook:run-all-cells")
    lab.wait_until_idle()
    expect(lab.page.locator(".jp-Cell:has(.ah)")).to_have_count(len(GALLERY) - 1)
    expect(lab.page.get_by_role("slider")).to_have_count(3)
    expect(lab.page.locator("#filebrowser")).to_be_visible()
    for width in (1200, 1000, 900, 800, 700):
        lab.page.set_viewport_size({"width": width, "height": 1000})
        right_edge = "document.querySelector('.jp-Notebook').getBoundingClientRect().right"
        lab.page.wait_for_function(f"Math.abs({right_edge} - {width}) < 60")
        assert lab.page.evaluate(LAYOUT_FAULTS) == [], f"at {width} px"
