// Finds a notebook's outputs, and marks those that are not current. A mark is only on the page: it is never saved.

/** Each rich output: its cell, its model, its element, and a way to replace it. */
export function* outputsOf(panel) {
  for (const cell of panel.content.widgets) {
    const { outputs } = cell.model ?? {};
    for (let index = 0; index < (outputs?.length ?? 0); index++) {
      const model = outputs.get(index);
      if (model.type !== "display_data") continue;
      const replace = ({ data, metadata }) => outputs.set(index, { output_type: "display_data", data, metadata });
      yield { cell, model, node: cell.outputArea.widgets[index]?.node, replace };
    }
  }
}

/** Calls `listener` after outputs have been loaded, changed or drawn anew, once for a burst of changes. */
export function onOutputsChanged(panel, listener) {
  const watched = new WeakSet();
  let scheduled = false;
  const changed = () => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      if (panel.isDisposed) return;
      for (const { model } of panel.content.widgets) {
        if (!model?.outputs || watched.has(model)) continue;
        watched.add(model);
        model.outputs.changed.connect(changed);
      }
      listener();
    });
  };
  panel.model.cells.changed.connect(changed);
  changed();
}

/** The kernel, if it can be reached. */
export function kernelOf(panel) {
  const kernel = panel.sessionContext.session?.kernel;
  const running = !["restarting", "autorestarting", "terminating", "dead"].includes(kernel?.status);
  return running && kernel?.connectionStatus === "connected" ? kernel : null;
}

/** Calls `listener` when the kernel may have come, gone or been replaced. */
export function onKernelChanged(panel, listener) {
  const { sessionContext } = panel;
  let reachable = null;
  const changed = () => {
    if (panel.isDisposed) return;
    const before = reachable;
    reachable = kernelOf(panel);
    if (reachable !== before || !reachable || reachable.status === "starting") listener();
  };
  for (const signal of ["kernelChanged", "statusChanged", "connectionStatusChanged"]) {
    sessionContext[signal].connect(changed);
  }
  sessionContext.ready.then(changed);
}

/** Gives an output's element a state for lab.css, and a note above it. */
export function mark(node, state, words = "") {
  if (!node) return;
  node.dataset.ahState = state;
  let note = node.querySelector(":scope > .ah-note");
  if (!words) return note?.remove();
  note ??= node.appendChild(Object.assign(document.createElement("div"), { className: "ah-note", role: "status" }));
  if (note.textContent !== words) note.textContent = words;
}
