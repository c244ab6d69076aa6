// Marks the findings in a notebook's outputs at their lines, and follows a click on a place.
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { Notification } from "@jupyterlab/apputils";
import type { Cell } from "@jupyterlab/cells";
import { PathExt } from "@jupyterlab/coreutils";
import { IDocumentManager } from "@jupyterlab/docmanager";
import type { FileEditor } from "@jupyterlab/fileeditor";
import { INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import type { IOutputModel } from "@jupyterlab/rendermime";
import { Locator } from "./locator";
import { type Mark, type Notice, showMarks } from "./marks";
import { goToCell, putCursor, viewOf } from "./navigation";
import { codeCellsOf, forEachNotebook, gathered, onOutputsChanged, outputsOf, textOf } from "./outputs";
import { CELL, lineLike, type Place, PLACE_LINK, placeOf } from "./places";
import { versionOf } from "./versions";
import { tr } from "./words";

interface Finding extends Notice {
  place: Place;
}

const say = (words: string) => void Notification.info(words, { autoClose: 5000 });
const sayChanged = () => say(tr("That line has changed since this result. Run the cell again."));

/** From the output's data, since an output that is off screen has no elements. Nothing in it is loaded or run. */
function findingsIn(html: string): Finding[] {
  if (!html.includes("#ascendc?")) return [];
  const page = new DOMParser().parseFromString(html, "text/html");
  return [...page.querySelectorAll(".ah .finding")].flatMap((node) => {
    const link = node.querySelector(`${PLACE_LINK}.found`);
    const place = link && placeOf(link);
    const [, ...paragraphs] = [...node.querySelectorAll(":scope > div")].map((each) => each.textContent ?? "");
    const title = node.querySelector("b")?.textContent ?? "";
    return place ? [{ place, title, paragraphs, isError: node.classList.contains("bad") }] : [];
  });
}

class Findings {
  readonly locator: Locator;
  #panel: NotebookPanel;
  #read = new WeakMap<IOutputModel, Finding[]>();
  #watched = new WeakSet();
  #changed: () => void;

  constructor(panel: NotebookPanel) {
    this.#panel = panel;
    this.#changed = gathered(panel, () => this.#paint());
    this.locator = new Locator(panel, this.#changed);
    onOutputsChanged(panel, () => this.#paint());
  }

  noteRun(cell: Cell): void {
    this.locator.noteRun(cell);
    this.#changed();
  }

  #findingsOf(model: IOutputModel): Finding[] {
    if (!this.#watched.has(model)) {
      this.#watched.add(model);
      model.changed.connect(() => (this.#read.delete(model), this.#changed()));
    }
    const found = this.#read.get(model) ?? findingsIn(textOf(model, "text/html"));
    this.#read.set(model, found);
    return found;
  }

  #paint(): void {
    this.locator.watch();
    // Several launches may report the same thing.
    const marks = new Map<Cell, Map<string, Mark>>();
    for (const { cell, model } of outputsOf(this.#panel, ["display_data", "execute_result"])) {
      for (const { place, ...notice } of this.#findingsOf(model)) {
        const location = this.locator.locate(place, cell);
        if (!location?.isCurrent || location.line === null) continue;
        const mark = { ...notice, line: location.line };
        marks.set(location.cell, (marks.get(location.cell) ?? new Map()).set(JSON.stringify(mark), mark));
      }
    }
    for (const cell of codeCellsOf(this.#panel)) {
      const view = viewOf(cell.editor);
      if (view) showMarks(view, [...(marks.get(cell)?.values() ?? [])]);
      else if (!this.#watched.has(cell)) {
        this.#watched.add(cell);
        void cell.ready.then(this.#changed);
      }
    }
  }
}

async function openFile(documents: IDocumentManager, panel: NotebookPanel, place: Place): Promise<void> {
  const path = PathExt.join(PathExt.dirname(panel.context.path), place.file);
  const isShown = !place.file.startsWith("/") && !path.startsWith("..");
  const file = isShown && (await documents.services.contents.get(path, { content: false }).catch(() => null));
  const widget = file ? documents.openOrReveal(path, "Editor") : undefined;
  if (!widget) return say(tr("{file} is not among the files that JupyterLab shows.", { file: place.file }));
  await Promise.all([widget.context.ready, widget.revealed]);
  const view = viewOf((widget.content as FileEditor).editor);
  if (!view) return;
  const lines = view.state.doc.toJSON();
  const isThere = versionOf(lines) === place.version || versionOf([lines[place.line - 1] ?? "\0"]) === place.text;
  const line = isThere ? place.line : lineLike(place, lines);
  line === null ? sayChanged() : putCursor(view, line, place.column);
}

export const findings: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:findings",
  description: "Marks findings in the editor, and goes to a source line on a click.",
  autoStart: true,
  requires: [INotebookTracker, IDocumentManager],
  activate(_, notebooks: INotebookTracker, documents: IDocumentManager) {
    const byNotebook = new WeakMap<object, Findings>();
    NotebookActions.executionScheduled.connect((_, { notebook, cell }) => byNotebook.get(notebook)?.noteRun(cell));

    async function follow(panel: NotebookPanel, link: Element, place: Place) {
      const shownIn = panel.content.widgets.find((cell) => cell.node.contains(link));
      const location = byNotebook.get(panel.content)?.locator.locate(place, shownIn);
      if (location) {
        if (location.line === null) sayChanged();
        await goToCell(panel, location.cell, location.line, place.column);
      } else if (place.file === CELL) {
        say(tr("The cell that held this line has changed, or is not in this notebook."));
      } else {
        await openFile(documents, panel, place);
      }
    }

    forEachNotebook(notebooks, (panel) => {
      byNotebook.set(panel.content, new Findings(panel));
      const onClick = (event: MouseEvent) => {
        const link = event.target instanceof Element ? event.target.closest(PLACE_LINK) : null;
        const place = link && placeOf(link);
        if (!place) return;
        event.preventDefault();
        event.stopPropagation();
        void follow(panel, link, place);
      };
      // Before JupyterLab, which would look for a heading of that name.
      panel.node.addEventListener("click", onClick, true);
    });
  },
};
