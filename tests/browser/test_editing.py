"""Tab and Shift+Tab at a real keyboard."""

from editor_cells import in_class
from playwright.sync_api import expect


def test_tab_completes_a_member_and_shift_tab_explains_the_call(course):
    course.create("editing.ipynb", in_class("// 搬运 🚀\n    HERE"))
    page, cell = course.page, course.cell("HERE")
    # The first answer may be a cold cache's.
    page.evaluate(
        """async () => {
            const code = jupyterapp.shell.currentWidget.content.widgets[0].model.sharedModel.getSource();
            const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const ask = () => kernel.requestComplete({code, cursor_pos: code.indexOf("HERE")});
            while ((await ask()).content.metadata.ascendc_hub);
        }"""
    )
    course.replace(cell, "HERE", "queue.")
    page.keyboard.press("Tab")
    offered = page.locator(".jp-Completer-item")
    expect(offered.filter(has_text="AllocTensor")).to_be_visible()
    expect(offered.filter(has_text="queue_")).to_have_count(0)
    page.keyboard.type("EnQ")
    expect(offered.first).to_contain_text("EnQue")
    page.keyboard.press("Enter")
    course.wait_for_cursor(0, "    queue.EnQue")
    page.keyboard.type("(")
    page.set_viewport_size({"width": 700, "height": 700})
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".jp-Tooltip")).to_contain_text("Argument 1 of EnQue")
    expect(page.locator(".jp-Tooltip")).to_be_visible()
