// Brings the output of `%ascendc_progress` up to date whenever it comes into sight. No cell is run for that.
import { kernelOf, mark, onKernelChanged, onOutputsChanged, outputsOf } from "./outputs.js";
import { tr } from "./words.js";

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

const textOf = ({ data }, type = "text/plain") => [data[type] ?? ""].flat().join("");
// What the first release saved has no such class, and is always in English.
const isProgress = (output) =>
  textOf(output, "text/html").includes("class='as-of'") || /^\d+ of \d+ exercises passed\.$/m.test(textOf(output));
const asksForProgress = (cell) => /^%ascendc_progress\s*(#.*)?$/m.test(cell.model.sharedModel.getSource());

class Progress {
  #panel;
  #current = null; // the text that the kernel gave since the page last came into sight
  #requests = 0;
  #seen = new WeakSet();

  constructor(panel) {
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
    let fresh;
    const future = kernel.requestExecute({ code: SHOW_PROGRESS, silent: true, stop_on_error: false });
    future.onIOPub = ({ header, content }) => {
      if (header.msg_type === "display_data" && isProgress(content)) fresh = content;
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

  #show(fresh) {
    this.#current = textOf(fresh);
    // Looking at the page is no edit, so closing it must not ask to save.
    const { dirty } = this.#panel.model;
    for (const { cell, model, replace } of this.#outputs()) {
      if (asksForProgress(cell) && textOf(model) !== this.#current) replace(fresh);
    }
    this.#panel.model.dirty = dirty;
    this.#paint();
  }

  #paint() {
    for (const { model, node } of this.#outputs()) {
      textOf(model) === this.#current ? mark(node, "current") : mark(node, "saved", SAVED);
    }
  }
}

export async function plugin(load) {
  const { INotebookTracker, NotebookActions } = await load("@jupyterlab/notebook");
  const { MessageLoop } = await load("@lumino/messaging");
  return {
    id: "ascendc-hub:progress",
    description: "Keeps the course's front page up to date.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks) {
      const pages = new WeakMap();
      const watch = (panel) => {
        pages.set(panel, new Progress(panel));
        MessageLoop.installMessageHook(panel, (_, { type }) => {
          if (type === "after-show" || type === "after-attach") queueMicrotask(() => pages.get(panel).refresh());
          return true;
        });
      };
      notebooks.forEach(watch);
      notebooks.widgetAdded.connect((_, panel) => watch(panel));
      // An exercise may have been passed in a notebook beside the page, in a terminal, or in another window.
      const refreshAll = () => notebooks.forEach((panel) => pages.get(panel)?.refresh());
      NotebookActions.executed.connect(refreshAll);
      notebooks.currentChanged.connect(refreshAll);
      window.addEventListener("focus", refreshAll);
      document.addEventListener("visibilitychange", () => document.hidden || refreshAll());
    },
  };
}
