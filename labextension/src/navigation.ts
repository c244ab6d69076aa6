// Brings a cell or a file into view, with the cursor on a line.
import { EditorView } from "@codemirror/view";
import type { Cell } from "@jupyterlab/cells";
import type { CodeMirrorEditor } from "@jupyterlab/codemirror";
import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";

export const viewOf = (editor: unknown): EditorView | undefined => (editor as CodeMirrorEditor | null)?.editor;

/** `line` counts from 1. Without a column, the cursor goes before the line's first word. */
export function putCursor(view: EditorView, line: number, column = 0, y: "center" | "nearest" = "center"): void {
  const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  const anchor = from + (column ? [...text].slice(0, column - 1).join("").length : Math.max(0, text.search(/\S/)));
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y }) });
  view.focus();
}

const nextFrame = () => new Promise(requestAnimationFrame);

/** Without a line, it shows the start of the cell. */
export async function goToCell(panel: NotebookPanel, cell: Cell, line: number | null, column = 0): Promise<void> {
  const notebook = panel.content;
  notebook.deselectAll();
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  NotebookActions.expandParent(cell, notebook);
  cell.inputHidden = false;
  // In a windowed notebook a far cell has no editor yet, and its position is a guess until it is drawn.
  await notebook.scrollToItem(notebook.activeCellIndex, line === null ? "start" : "auto").catch(() => null);
  await cell.ready;
  await nextFrame();
  const view = viewOf(cell.editor);
  if (!view || panel.isDisposed || notebook.activeCell !== cell) return;
  notebook.mode = "edit";
  putCursor(view, line ?? 1, column, line === null ? "nearest" : "center");
}
