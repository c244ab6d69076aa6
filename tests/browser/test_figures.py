"""The lessons' drawings in JupyterLab."""

from playwright.sync_api import expect

PAPER = """async image => {
    await image.decode();
    const context = new OffscreenCanvas(20, 20).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(3, 12, 1, 1).data[0];
}"""


def test_a_figure_shows_in_a_notebook_that_was_never_run_and_follows_the_theme(course):
    course.open("00_course.ipynb")
    image = course.page.get_by_role("img", name="The foundations lead to")
    expect(image).to_have_js_property("naturalWidth", 720)
    assert image.evaluate(PAPER) > 240
    try:
        course.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(image).to_have_css("color-scheme", "dark")
        course.page.wait_for_function(f"async image => await ({PAPER})(image) < 40", arg=image.element_handle())
    finally:
        course.command("apputils:change-theme", theme="JupyterLab Light")
