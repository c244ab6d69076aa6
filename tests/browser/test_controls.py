"""A control and its picture never disagree in silence."""

from playwright.sync_api import expect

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
