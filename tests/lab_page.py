"""JupyterLab as a learner handles it."""


class Lab:
    def __init__(self, page, url, token, folder):
        self.page, self.folder = page, folder
        self._url, self._token = url, token

    def open(self, name):
        self.page.goto(f"{self._url}lab/tree/{name}?reset&token={self._token}")
        self.wait_until_idle()

    def wait_until_idle(self):
        # A round trip, since the status indicator can miss the first "idle" of a busy machine and never change.
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"() => {kernel}?.connectionStatus == 'connected'")
        self.page.evaluate(f"async () => {{ await {kernel}.requestExecute({{code: '', silent: true}}).done }}")

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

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

    def reopen(self, name):
        """Saves, ends the kernel and loads the page again."""
        self.command("docmanager:save")
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.open(name)
