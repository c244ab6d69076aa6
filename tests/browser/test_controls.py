"""A control and its picture never disagree in silence."""

import re

import pytest
from playwright.sync_api import expect
from workbench_helpers import SOURCE, line_of

SETUP = """import numpy as np
from hub_kernel_ext import explore, step
from view_helpers import run_twice"""
EXPLORE = "view = explore(run_twice, cores=[1, 2, 3, 4, 5, 6, 7], show='tiling')\nview"
ENDLESS = """%%ascendc
#include "kernel_operator.h"
__global__ __vector__ void spin(__gm__ int32_t* y, int32_t endless) {
  for (volatile int32_t again = endless; again;) {}
  y[0] = 1;
}"""


def move(cell, key="ArrowRight"):
    cell.get_by_role("slider").first.press(key)


def shows(cell, text):
    expect(cell.locator(".ah .head")).to_contain_text(text)


@pytest.mark.exhaustive
def test_controls_outlive_the_page_and_say_when_their_kernel_has_ended(lab):
    name = "reload.ipynb"
    lab.create(name, SETUP, EXPLORE, "display(view)", "step(run_twice())")
    lab.command("notebook:run-all-cells")
    exploring, again, stepping = lab.cell("explore("), lab.cell("display("), lab.cell("step(run")
    shows(stepping, "Step 1 ")
    lab.command("docmanager:save")
    move(exploring)
    shows(again, "twice[2]")

    lab.open(name)  # the saved picture is a move behind
    shows(exploring, "twice[2]")
    move(again)
    shows(exploring, "twice[3]")
    shows(again, "twice[3]")
    stepping.get_by_role("button", name="Next").click()
    shows(stepping, "Step 2 ")

    lab.command("docmanager:save")
    lab.command("application:close")
    expect(lab.page.locator(".jp-Notebook")).to_have_count(0)
    lab.command("docmanager:open", path=name)
    move(exploring)
    shows(exploring, "twice[4]")

    lab.run(exploring)
    shows(exploring, "twice[1]")
    move(again)
    shows(again, "twice[5]")
    shows(exploring, "twice[1]")

    lab.session("restartKernel()")
    for cell in (exploring, again, stepping):
        expect(cell.get_by_text("These controls are dead: their kernel has ended")).to_be_visible()
        expect(cell.get_by_role("slider")).to_have_count(0)
    shows(again, "twice[5]")

    lab.run(lab.cell("import run_twice"))
    lab.run(exploring)
    move(exploring)
    shows(exploring, "twice[2]")
    expect(exploring).not_to_contain_text("dead")
    lab.session("shutdown()")
    expect(exploring.get_by_text("These controls are dead")).to_be_visible()
    shows(exploring, "twice[2]")


def test_a_picture_is_not_current_while_its_setting_waits_or_runs(lab):
    busy = "import os, time\nwhile not os.path.exists('go on'): time.sleep(0.05)"
    explore = "y = np.zeros(1, np.int32)\nexplore(lambda endless: spin[1](y, endless).expect(y, 1), endless=[0, 1])"
    lab.create("slow.ipynb", SETUP + "\n%load_ext hub_kernel_ext", ENDLESS, explore, busy)
    for source in ("%load_ext", "void spin", "explore(lambda"):
        lab.run(lab.cell(source))
    exploring = lab.cell("explore(lambda")
    shows(exploring, "Correct")
    move(exploring)
    shows(exploring, "No result yet")
    lab.command("notebook:interrupt-kernel")
    shows(exploring, "Interrupted")

    lab.cell("go on").locator(".jp-InputPrompt").click()
    lab.page.keyboard.press("Shift+Enter")
    move(exploring, "ArrowLeft")
    picture = exploring.locator(".jp-OutputArea-output").last
    expect(picture).to_have_css("filter", "grayscale(1) opacity(0.55)")
    (lab.folder / "go on").touch()
    shows(exploring, "Correct")
    expect(picture).to_have_css("filter", "none")


def test_the_stepper_jumps_and_the_profile_leads_to_its_lines(lab):
    setup = "%load_ext hub_kernel_ext\nfrom hub_kernel_ext import step\nfrom workbench_helpers import *"
    launch = "x = matrix(512, 7168)\nrun = rows[1](x, np.zeros(x.shape, np.float32), *x.shape, 1, 7168, -1)"
    lab.create("large.ipynb", setup, f"%%ascendc\n{SOURCE}", launch, "step(run)", "run.analysis()")
    lab.run_at(0, 1, 2, 3, 4)
    stepper = lab.cell("step(run)")
    stepper.get_by_label("go to tile").fill("400")
    stepper.get_by_label("go to tile").press("Enter")
    expect(stepper).to_contain_text("Step 4802 of 6145: DataCopyPad")
    lines = stepper.get_by_label("go to", exact=True)
    for number in (4807, 4819):
        expect(lines).to_have_value(re.compile("next.visit"))
        lines.select_option(index=8)
        expect(stepper).to_contain_text(f"Step {number} of 6145: Muls")
    stepper.get_by_label("shape").fill("56, 128")
    stepper.get_by_label("shape").press("Enter")
    expect(stepper).to_contain_text("is float32[56, 128]")
    lab.cell("run.analysis()").get_by_role("link", name=str(line_of("widen")), exact=True).click()
    lab.wait_for_cursor(1, "// widen")
