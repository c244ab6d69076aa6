"""The course panel."""

import os
import subprocess
import sys

from helpers import ROOT
from playwright.sync_api import expect

from hub_kernel_ext.course.exercise import all_exercises, exercise_cell, notebook_of

EXERCISES = all_exercises()


def opened(lab):
    lab.page.get_by_role("tab", name="Course", exact=True).click()
    return lab.page.get_by_role("region", name="Course", exact=True)


def expect_exercise_open(lab, exercise):
    expect(lab.page.locator(".lm-TabBar-tab.jp-mod-current")).to_contain_text(notebook_of(exercise.lesson).name)
    line = lab.page.locator(".jp-mod-active .cm-focused .cm-line", has_text=f"--exercise {exercise.id}")
    expect(line).to_be_in_viewport()


def test_it_follows_passes_and_opens_exercises(course):
    first, second, third = EXERCISES[:3]
    progress = course.folder / ".ascendc-hub/progress.json"
    course.create("own.ipynb", exercise_cell(first, first.text("solution")), "import time; time.sleep(600)")
    panel = opened(course)
    expect(panel).to_contain_text(f"0 of {len(EXERCISES)} exercises passed.")
    course.run_at(0)
    expect(panel.get_by_role("button", name=f"Passed {first.manifest.title}")).to_be_visible()

    course.select(1)
    course.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    command = [sys.executable, "-m", "hub_kernel_ext.cli", "grade", second.id, second.file("solution")]
    subprocess.run(command, cwd=course.folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    expect(panel).to_contain_text("2 of ")

    course.session("shutdown()")
    course.command("ascendc-hub:show-course")
    expect(panel.get_by_role("button", name=f"Next: {third.manifest.title}")).to_be_focused()
    course.page.keyboard.press("Enter")
    expect_exercise_open(course, third)

    far = EXERCISES[len(EXERCISES) // 2]
    panel.get_by_title(far.id, exact=True).click()
    expect_exercise_open(course, far)

    progress.write_text("{")
    expect(panel).to_contain_text("progress.json was damaged")
    expect(panel).to_contain_text("0 of ")
    course.page.route("**/ascendc-hub/course*", lambda route: route.abort())
    expect(panel).to_contain_text("The server does not answer")


def test_the_progress_needs_signing_in(course, course_server):
    url, token, _ = course_server
    assert url.endswith("/user/ada/")
    assert course.page.request.get(f"{url}ascendc-hub/course").status == 403
    assert course.page.request.get(f"{url}ascendc-hub/course?token={token}").json()["next"]


def test_a_plain_jupyterlab_says_what_it_lacks(lab):
    lab.create("plain.ipynb", "")
    expect(opened(lab)).to_contain_text("This panel needs a JupyterLab started by ascendc-hub lab.")
