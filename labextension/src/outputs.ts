// Finds a notebook's outputs, and marks those that are not current. A mark is only on the page: it is never saved.
import type { Cell, CodeCell } from "@jupyterlab/cells";
import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import type { IOutputModel } from "@jupyterlab/rendermime";
import type { Kernel, KernelMessage } from "@jupyterlab/services";
import { element } from "./elements";

export type Bundle = Pick<KernelMessage.IDisplayDataMsg["content"], "data" | "metadata">;

export interface Output {
  cell: CodeCell;
  model: IOutputModel;
  node: HTMLElement | undefined;
  replace(bundle: Bundle): void;
}

export const codeCellsOf = (panel: NotebookPanel): CodeCell[] =>
  panel.content.widgets.filter((cell: Cell): cell is CodeCell => cell.model?.type === "code");

/** Each rich output of these types. */
export function* outputsOf(panel: NotebookPanel, types = ["display_data"]): Generator<Output> {
  for (const cell of codeCellsOf(panel)) {
    const { outputs } = cell.model;
    for (let index = 0; index < outputs.length; index++) {
      const model = outputs.get(index);
      if (!types.includes(model.type)) continue;
      const replace = ({ data, metadata }: Bundle) =>
        outputs.set(index, { output_type: "display_data", data, metadata });
      yield { cell, model, node: cell.outputArea.widgets[index]?.node, replace };
    }
  }
}

export const textOf = ({ data }: { data: Readonly<Record<string, unknown>> }, type = "text/plain"): string =>
  [data[type] ?? ""].flat().join("");

export function forEachNotebook(notebooks: INotebookTracker, act: (panel: NotebookPanel) => void): void {
  notebooks.forEach(act);
  notebooks.widgetAdded.connect((_, panel) => act(panel));
}

/** Gives a function that calls `listener` once for a burst of calls, while the notebook is open. */
export function gathered(panel: NotebookPanel, listener: () => void): () => void {
  let scheduled = false;
  return () => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      if (!panel.isDisposed) listener();
    });
  };
}

/** Calls `listener` after outputs have been loaded, changed or drawn anew. */
export function onOutputsChanged(panel: NotebookPanel, listener: () => void): void {
  const watched = new WeakSet();
  const changed = gathered(panel, () => {
    for (const { model } of codeCellsOf(panel)) {
      if (watched.has(model)) continue;
      watched.add(model);
      model.outputs.changed.connect(changed);
    }
    listener();
  });
  panel.context.model.cells.changed.connect(changed);
  changed();
}

/** The kernel, if it can be reached. */
export function kernelOf(panel: NotebookPanel): Kernel.IKernelConnection | null {
  const kernel = panel.sessionContext.session?.kernel;
  if (!kernel || ["restarting", "autorestarting", "terminating", "dead"].includes(kernel.status)) return null;
  return kernel.connectionStatus === "connected" ? kernel : null;
}

/** Calls `listener` when the kernel may have come, gone or been replaced. */
export function onKernelChanged(panel: NotebookPanel, listener: () => void): void {
  const { sessionContext } = panel;
  let reachable: Kernel.IKernelConnection | null = null;
  const changed = () => {
    if (panel.isDisposed) return;
    const before = reachable;
    reachable = kernelOf(panel);
    if (reachable !== before || !reachable || reachable.status === "starting") listener();
  };
  sessionContext.kernelChanged.connect(changed);
  sessionContext.statusChanged.connect(changed);
  sessionContext.connectionStatusChanged.connect(changed);
  void sessionContext.ready.then(changed);
}

/** Gives an output's element a state for outputs.css, and a note above it. */
export function mark(node: HTMLElement | undefined, state: string, words = ""): void {
  if (!node) return;
  node.dataset.ahState = state;
  let note = node.querySelector(":scope > .ah-note");
  if (!words) return note?.remove();
  note ??= node.appendChild(Object.assign(element("div", "ah-note"), { role: "status" }));
  if (note.textContent !== words) note.textContent = words;
}
