// Brings the output of `%ascendc_progress` up to date whenever it comes into sight. No cell is run for that.
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import type { Cell } from "@jupyterlab/cells";
import { INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { KernelMessage } from "@jupyterlab/services";
import { MessageLoop } from "@lumino/messaging";
import type { Bundle } from "./outputs";
import { forEachNotebook, kernelOf, mark, onKernelChanged, onOutputsChanged, outputsOf, textOf } from "./outputs";
import { tr } from "./words";

const SAVED = tr("Saved earlier: this may not be your progress now.");
const PATIENCE_MILLISECONDS = 400;

// The notebook's folder is taken off the path, so that no file in it can pose as a module and be run.
const SHOW_PROGRESS = `exec("""
import sys
path, sys.path = sys.path, [folder for folder in sys.path if folder]
try:
    from IPython import get_ipython
    from hub_kernel_ext.notebook.course_magics import CourseMagics
    CourseMagics(get_ipython()).ascendc_progress("")
finally:
    sys.path = path
""", {})`;

// What the first release saved has no such class, and is always in English.
const isProgress = (output: Parameters<typeof textOf>[0]) =>
  textOf(output, "text/html").includes("class='as-of'") || /^\d+ of \d+ exercises passed\.$/m.test(textOf(output));
const asksForProgress = (cell: Cell) => /^%ascendc_progress\s*(#.*)?$/m.test(cell.model.sharedModel.getSource());

class Progress {
  #panel: NotebookPanel;
  #current: string | null = null; // the text that the kernel gave since the page last came into sight
  #requests = 0;
  #seen = new WeakSet();

  constructor(panel: NotebookPanel) {
    this.#panel = panel;
    onOutputsChanged(panel, () => {
      const unseen = this.#outputs().filter(({ model }) => !this.#seen.has(model));
      unseen.forEach(({ model }) => this.#seen.add(model));
      if (unseen.some(({ model }) => textOf(model) !== this.#current)) this.refresh();
      this.#paint();
    });
    onKernelChanged(panel, () => this.refresh());
  }

  #outputs() {
    return [...outputsOf(this.#panel)].filter(({ model }) => isProgress(model));
  }

  async refresh() {
    const request = ++this.#requests;
    const kernel = kernelOf(this.#panel);
    const wanted = this.#panel.isVisible && this.#outputs().some(({ cell }) => asksForProgress(cell));
    if (!kernel || !wanted) return this.#doubt();
    // Not at once: the note would move a link from under the click that brought the window to the front.
    const timer = setTimeout(() => this.#doubt(), PATIENCE_MILLISECONDS);
    let fresh: Bundle | undefined;
    const future = kernel.requestExecute({ code: SHOW_PROGRESS, silent: true, stop_on_error: false });
    future.onIOPub = (message) => {
      if (KernelMessage.isDisplayDataMsg(message) && isProgress(message.content)) fresh = message.content;
    };
    await future.done.catch(() => null);
    clearTimeout(timer);
    if (request !== this.#requests || this.#panel.isDisposed) return;
    fresh ? this.#show(fresh) : this.#doubt();
  }

  #doubt() {
    this.#current = null;
    if (!this.#panel.isDisposed) this.#paint();
  }

  #show(fresh: Bundle) {
    this.#current = textOf(fresh);
    // Looking at the page is no edit, so closing it must not ask to save.
    const { dirty } = this.#panel.context.model;
    for (const { cell, model, replace } of this.#outputs()) {
      if (asksForProgress(cell) && textOf(model) !== this.#current) replace(fresh);
    }
    this.#panel.context.model.dirty = dirty;
    this.#paint();
  }

  #paint() {
    for (const { model, node } of this.#outputs()) {
      textOf(model) === this.#current ? mark(node, "current") : mark(node, "saved", SAVED);
    }
  }
}

export const progress: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:progress",
  description: "Keeps the course's front page up to date.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(_, notebooks: INotebookTracker) {
    const pages = new WeakMap<NotebookPanel, Progress>();
    forEachNotebook(notebooks, (panel) => {
      const page = new Progress(panel);
      pages.set(panel, page);
      MessageLoop.installMessageHook(panel, (_, { type }) => {
        if (type === "after-show" || type === "after-attach") queueMicrotask(() => page.refresh());
        return true;
      });
    });
    // An exercise may have been passed in a notebook beside the page, in a terminal, or in another window.
    const refreshAll = () => notebooks.forEach((panel) => pages.get(panel)?.refresh());
    NotebookActions.executed.connect(refreshAll);
    notebooks.currentChanged.connect(refreshAll);
    window.addEventListener("focus", refreshAll);
    document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
  },
};
