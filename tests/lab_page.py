"""JupyterLab as a learner handles it."""

import nbformat

CURSOR = """() => {
    const content = jupyterapp.shell.currentWidget.content, editor = content.activeCell?.editor ?? content.editor;
    const line = editor?.hasFocus() ? editor.getLine(editor.getCursorPosition().line) : null;
    return [content.activeCellIndex ?? null, line];
}"""


class Lab:
    def __init__(self, page, url, token, folder):
        self.page, self.folder = page, folder
        self._url, self._token = url, token

    def open(self, name):
        self.page.goto(f"{self._url}lab/tree/{name}?reset&token={self._token}")
        self.wait_until_idle()

    def create(self, name, *sources):
        """Opens a new notebook of these code cells."""
        kernel = {"name": "python3", "display_name": "Python 3"}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), self.folder / name)
        self.open(name)

    def wait_until_idle(self):
        # A round trip, since the status indicator can miss the first "idle" of a busy machine and never change.
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"() => {kernel}?.connectionStatus == 'connected'")
        self.page.evaluate(f"async () => {{ await {kernel}.requestExecute({{code: '', silent: true}}).done }}")

    def command(self, name, **arguments):
        self.page.evaluate("async given => { await jupyterapp.commands.execute(...given) }", [name, arguments])

    def session(self, call):
        """Calls a method of the notebook's session, such as `restartKernel()`."""
        self.page.evaluate(f"async () => {{ await jupyterapp.shell.currentWidget.sessionContext.{call} }}")

    def cell(self, text):
        """The first code cell whose source holds `text`, scrolled into view."""
        index = self.page.evaluate(
            """text => jupyterapp.shell.currentWidget.content.widgets.findIndex(
                cell => cell.model.type == "code" && cell.model.sharedModel.getSource().includes(text))""",
            text,
        )
        assert index >= 0, f"No cell holds {text!r}."
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.locator(".jp-InputPrompt").scroll_into_view_if_needed()
        return cell

    def source_of(self, cell):
        cell.locator(".jp-InputPrompt").click()
        return self.page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.getSource()")

    def replace(self, cell, old, new):
        """Selects `old` in the cell's editor and types over it."""
        cell.locator(".cm-content").click(position={"x": 5, "y": 5})
        self.page.evaluate(
            """old => {
                const editor = jupyterapp.shell.currentWidget.content.activeCell.editor;
                const at = editor.model.sharedModel.getSource().indexOf(old);
                if (at < 0) throw new Error(`The cell does not hold ${old}`);
                editor.setSelection({start: editor.getPositionAt(at), end: editor.getPositionAt(at + old.length)});
            }""",
            old,
        )
        self.page.keyboard.insert_text(new)

    def run(self, cell):
        prompt = cell.locator(".jp-InputPrompt")
        prompt.click()
        self.page.keyboard.press("Shift+Enter")
        self.wait_until_idle()

    def select(self, index):
        self.page.evaluate("index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index }", index)

    def run_at(self, *indices):
        for index in indices:
            self.select(index)
            self.command("notebook:run-cell")

    def wait_for_cursor(self, index, text):
        """Until the keyboard would type in a line with this text, in this cell or, for None, in a file."""
        matches = f"([index, text]) => (found => found[0] == index && found[1]?.includes(text))(({CURSOR})())"
        self.page.wait_for_function(matches, arg=[index, text])

    def reopen(self, name):
        """Saves, ends the kernel and loads the page again."""
        self.command("docmanager:save")
        self.session("shutdown()")
        self.open(name)
