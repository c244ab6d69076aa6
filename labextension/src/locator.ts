// Finds the cell and the line that a place means now.
import type { Cell, CodeCell } from "@jupyterlab/cells";
import { PathExt } from "@jupyterlab/coreutils";
import type { NotebookPanel } from "@jupyterlab/notebook";
import { History, type Snapshot } from "./history";
import { codeCellsOf } from "./outputs";
import { CELL, lineLike, type Place } from "./places";
import { versionOf } from "./versions";

export interface Location {
  cell: CodeCell;
  /** Null if it cannot be found any more. */
  line: number | null;
  /** The line is the very one, it is unchanged, and the cell has not been run with other text since. */
  isCurrent: boolean;
}

export class Locator {
  #panel: NotebookPanel;
  #onEdit: () => void;
  /** By id, since moving a cell replaces its model. */
  #histories = new Map<string, History>();
  #watched = new WeakSet();

  constructor(panel: NotebookPanel, onEdit: () => void) {
    [this.#panel, this.#onEdit] = [panel, onEdit];
  }

  /** Starts to follow the cells that are new. */
  watch(): void {
    codeCellsOf(this.#panel).forEach((cell) => this.#historyOf(cell));
  }

  noteRun(cell: Cell): void {
    this.#historyOf(cell).noteRun();
  }

  /** `shownIn` is the cell whose output names the place. */
  locate(place: Place, shownIn: Cell | undefined): Location | null {
    const cells = codeCellsOf(this.#panel);
    const holders = cells.filter((cell) => this.#stateOf(cell, place));
    const named = cells.find((cell) => cell.model.id === place.cellId);
    const own = holders.find((cell) => cell === shownIn);
    // A twin is no stand-in for a named cell that is gone. Its own output, pasted with it, does speak of it.
    const only = !place.cellId && holders.length === 1 ? holders[0] : undefined;
    const cell = holders.find((each) => each === named) ?? own ?? named ?? only;
    if (!cell) return null;
    const state = this.#stateOf(cell, place);
    if (!state) {
      const line = lineLike(place, cell.model.sharedModel.getSource().split("\n"));
      return { cell, line, isCurrent: false };
    }
    const found = state.find(place.line);
    return { cell, line: found?.line ?? null, isCurrent: !!found?.isUnchanged && !state.isSuperseded };
  }

  #stateOf(cell: CodeCell, place: Place): Snapshot | undefined {
    // The cell's id vouches for its path, which may be spelled from another folder.
    const isNamed = cell.model.id === place.cellId;
    const isFile = ({ file }: Snapshot) =>
      file === CELL || place.file === CELL || !file
        ? file === place.file
        : isNamed || PathExt.normalize(file) === PathExt.normalize(place.file);
    const isVersion = (state: Snapshot) =>
      place.version ? state.version === place.version : versionOf([state.textOf(place.line) ?? "\0"]) === place.text;
    return this.#historyOf(cell).states.find((state) => isFile(state) && isVersion(state));
  }

  #historyOf({ model }: Cell): History {
    const { sharedModel } = model;
    const history = this.#histories.get(model.id) ?? new History(sharedModel.getSource());
    if (!this.#watched.has(model)) {
      this.#watched.add(model);
      this.#histories.set(model.id, history);
      history.update(sharedModel.getSource());
      sharedModel.changed.connect((_, { sourceChange }) => {
        if (!sourceChange) return;
        history.update(sharedModel.getSource(), sourceChange);
        this.#onEdit();
      });
    }
    return history;
  }
}
