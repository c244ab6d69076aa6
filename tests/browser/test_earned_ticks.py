"""A learner goes through the lessons and breaks each kernel after a good run. No tick is left that was not earned."""

from dataclasses import dataclass, field

import pytest
from helpers import ROOT, command, sampled
from playwright.sync_api import expect


@dataclass
class Slip:
    cell: str  # words that find it
    breaks: dict[str, str]
    shows: str
    mends: dict[str, str] = field(default_factory=dict)  # for a kernel that the lesson gives broken


WRONG, UNPROVEN = "Wrong result", "Not proven"
SLIPS = {
    "01_start_here": [
        Slip("void twice(", {"twice[cores]": "twice[3]"}, WRONG),
        Slip("void twice(", {"twice[cores](x, fresh(y)": "twice[3](x, y"}, UNPROVEN),
        Slip("void twice(", {"y[i] = 2 * x[i];": "y[i] = x[i] = 0;"}, "Not fully checked"),
        Slip("void twice(", {"y[i] = 2 * x[i];": "int32_t s; y[i] = s + 2 * x[i];"}, "uninitialized"),
        Slip("void twice(", {"__global__ __vector__": "__aicore__"}, "no longer defines"),
        Slip("void twice(", {"__vector__ void": "__vector__ viod"}, "The build failed"),
    ],
    "02_vector_add": [
        Slip("void add_tile(", {"DataCopy(zGm, c, count);": "/* lost */"}, WRONG),
        Slip("void add_tile(", {"fresh(z), x": "z, x", "DataCopy(zGm, c, count);": "/* lost */"}, UNPROVEN),
        Slip("void add(", {"fresh(zs), {": "zs, {", "at < share;": "at < share - tile;"}, UNPROVEN),
        Slip("void add(", {"zQueue.FreeTensor(z);": "/* lost */"}, "deadlock"),
    ],
    "03_tiling": [
        Slip("void naive(", {"i < tiles;": "i + 1 < tiles;"}, WRONG),
        Slip("void naive(", {"void naive(__gm__": "void naive2(__gm__"}, "no longer defines"),
        Slip("void clamp(", {"(tiling.length + blocks - 1) / blocks": "tiling.length / (blocks + 1)"}, WRONG),
    ],
    "04_debugging": [
        Slip(
            "(inQueue, 2, TILE",
            {"twice[cores](x, fresh(z), length)": "twice[cores](x, z, length // 2)"},
            UNPROVEN,
            {"--expect local-out-of-bounds": "--timeout 30", "2, TILE);": "2, TILE * 4);"},
        ),
        Slip(
            "128 * cores",
            {"inQueue.EnQue(in);": "/* lost */", "in = inQueue.DeQue<float>();": "/* gone */"},
            "missing-sync",
            {"out, TILE);\n  }": "out, TILE); outQueue.FreeTensor(out); }"},
        ),
        Slip(
            "void no_queues(",
            {"PipeBarrier<PIPE_ALL>(); Muls": "/* lost */ Muls"},
            "missing-sync",
            {
                "--expect missing-sync": "--timeout 30",
                "fresh(small))": "fresh(small)).expect(small, 2 * x[:64])",
                "Muls(tile, tile, 2.0f, 64);": "PipeBarrier<PIPE_ALL>(); Muls(tile, tile, 2.0f, 64);",
                "DataCopy(zGm": "PipeBarrier<PIPE_ALL>(); DataCopy(zGm",
            },
        ),
        Slip(
            "--expect mismatch",
            {"2.0f": "3.0f"},
            WRONG,
            {"--expect mismatch": "--timeout 30", "(x, share)": "(x + start, share)"},
        ),
    ],
    "10_clamp_operator": [
        Slip("first/op_kernel/clamp.cpp", {"i < t.length;": "i + 1 < t.length;"}, "unwritten-output"),
        Slip("np.ones(65536", {"i < share / t.tile;": "i + 1 < share / t.tile;"}, "unwritten-output"),
        Slip("np.arange(5000, dtype", {"tiles.Copy(to, slot, count);": "/* lost */"}, "unwritten-output"),
    ],
}
# In each lesson, an exercise and a slip in its solution.
ANSWERS = {
    "01_start_here": ("start_here/row_sums", {"GetBlockNum()": "GetBlockNum() + 1"}),
    "02_vector_add": ("vector_add/subtract", {"Sub(z, x, y": "Sub(z, y, x"}),
    "03_tiling": ("tiling/last_tile", {"at < end;": "at + 1 < end;"}),
    "04_debugging": ("debugging/hang", {"at < length;": "at + TILE < length;"}),
    "10_clamp_operator": ("clamp_operator/lost_tail", {"at < last;": "at + 1 < last;"}),
}


def edit_and_run(lab, cell, changes):
    for old, new in changes.items():
        lab.replace(cell, old, new)
    lab.run(cell)
    return cell.locator(".jp-OutputArea")


def expect_one_tick(output, words):
    expect(output.locator(".ah .head")).to_have_count(1)
    expect(output.locator(".ah .head")).to_contain_text(f"✓ {words}")


def expect_no_tick(output, words):
    expect(output).to_contain_text(words)
    assert "✓" not in output.inner_text()
    assert output.locator(".ah.good").count() == 0
    assert output.locator(".ah .head").count() <= 1


@pytest.mark.parametrize("lesson", sampled(SLIPS, ["01_start_here"]))
def test_a_broken_kernel_loses_its_tick(lab, lesson):
    assert command("init", lab.folder / lesson).returncode == 0
    lab.open(f"{lesson}/{lesson}.ipynb")
    lab.command("notebook:run-all-cells")
    lab.wait_until_idle()

    for slip in SLIPS[lesson]:
        cell = lab.cell(slip.cell)
        source = lab.source_of(cell)
        expect_one_tick(edit_and_run(lab, cell, slip.mends), "Correct")
        expect_no_tick(edit_and_run(lab, cell, slip.breaks), slip.shows)
        lab.replace(cell, lab.source_of(cell), source)

    exercise, breaks = ANSWERS[lesson]
    cell = lab.cell(f"--exercise {exercise}")
    solution = (ROOT / "lessons" / exercise / "solution.asc").read_text()
    expect_one_tick(edit_and_run(lab, cell, {lab.source_of(cell).partition("\n")[2]: solution}), "Passed")
    expect_no_tick(edit_and_run(lab, cell, breaks), "Not yet")

    if lesson == "10_clamp_operator":
        # After the exercises, the name is still the project's, and it follows an edit of the project.
        call, kernel = lab.cell("y = clamp(n"), lab.cell("It shows how a kernel keeps data")
        edit_and_run(lab, kernel, {})
        expect_one_tick(edit_and_run(lab, call, {"%ascendc_op scratch/clamp": "# as it was left"}), "Correct")
        edit_and_run(lab, kernel, {"t.intMin": "t.intMin + 1"})
        expect_no_tick(edit_and_run(lab, call, {}), WRONG)
