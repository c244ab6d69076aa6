"""A learner's first hour in Chinese, from the command that `make lab HUB_LANG=zh` runs to the marks."""

import re
import shutil

from helpers import command
from playwright.sync_api import expect

LESSON = "01_start_here.ipynb"
ENGLISH_SENTENCE = re.compile(r"(?:\b[A-Za-z][a-z]+,? ){2}[a-z]{2,}\b")
# JupyterLab's language pack lacks a few of JupyterLab's own sentences.
OURS = ".jp-Notebook, .ah-course"
# All text and tooltips, but for code, of which only the comments are ours to translate.
WORDS = """selector => {
    const page = document.createElement("div");
    page.append(...[...document.querySelectorAll(selector)].map(each => each.cloneNode(true)));
    page.querySelectorAll("style, script, code").forEach(each => each.remove());
    page.querySelectorAll(".cm-line, pre, .code").forEach(each => {
        if (!each.closest(".jp-RenderedText")) each.textContent = /(?:\\/\\/|# ).*/.exec(each.textContent)?.[0] ?? "";
    });
    const tips = [...page.querySelectorAll(".ah [title], .ah-course [aria-label], img[alt]")];
    page.querySelectorAll("*").forEach(each => each.append("\\n"));
    return [page.textContent, ...tips.map(each => each.title || each.ariaLabel || each.alt)].join("\\n");
}"""


def test_a_lesson_a_mistake_a_hint_a_pass_and_a_marking_have_no_english_sentence(chinese_course, tmp_path, monkeypatch):
    lab = chinese_course
    lab.open(LESSON)
    expect(lab.page.get_by_role("menuitem", name="文件")).to_be_visible()
    lab.page.get_by_role("tab", name="课程", exact=True).click()
    lab.command("notebook:run-all-cells")
    expect(lab.cell("twice_wrong")).to_contain_text("改法")
    exercise = lab.cell("--exercise start_here/roll_call")
    expect(exercise).to_contain_text("还没通过")
    exercise.locator("summary", has_text="提示").first.click()
    english = ENGLISH_SENTENCE.findall(lab.page.evaluate(WORDS, OURS))

    lab.replace(exercise, "0, 8", "AscendC::GetBlockIdx()，AscendC::GetBlockNum()")
    lab.run(exercise)
    expect(exercise).to_contain_text("全角")
    lab.replace(exercise, "，", ", ")
    lab.run(exercise)
    expect(exercise).to_contain_text("参考答案")
    expect(lab.page.locator(".ah-course .ah-passed")).to_have_count(1)
    english += ENGLISH_SENTENCE.findall(lab.page.evaluate(WORDS, OURS))

    lab.command("docmanager:save")
    (tmp_path / "作业/梅").mkdir(parents=True)
    shutil.copy(lab.folder / LESSON, tmp_path / "作业/梅")
    monkeypatch.delenv("ASCENDC_HUB_LANG")
    marked = command("mark", tmp_path / "作业", cwd=lab.folder)
    page = lab.page.context.new_page()
    page.goto((tmp_path / "作业/marks.html").as_uri())
    expect(page.locator(".passed")).to_have_text("通过")
    english += ENGLISH_SENTENCE.findall(page.evaluate(WORDS, "body") + marked.stdout + marked.stderr)
    assert english == []
