// Remembers a kernel cell's text as it was loaded and each time it was run, and follows its lines through edits.
import { ChangeSet, MapMode, Text } from "@codemirror/state";
import { magicOf } from "./magics";
import { CELL } from "./places";
import { unindented, versionOf } from "./versions";

export type Delta = readonly { retain?: number; insert?: string; delete?: number }[];

const MOST_SNAPSHOTS = 8;

export class Snapshot {
  readonly version: string;
  /** `CELL`, or the path that the cell writes. Empty for a Python cell. */
  readonly file: string;
  /** The cell has since been run with another text. */
  isSuperseded = false;
  #text: Text;
  #edits: ChangeSet;
  /** The lines above the first that a finding counts. */
  #skipped: number;

  constructor(source: string) {
    const [magic, lines] = [magicOf(source), source.split("\n")];
    const above = magic?.line ?? 0;
    this.file = magic ? (magic.path ?? CELL) : "";
    this.#skipped = magic?.path === undefined ? 0 : above;
    this.version = magic ? versionOf(lines.map((line, at) => (at < above ? "" : line)).slice(this.#skipped)) : "";
    this.#text = Text.of(lines);
    this.#edits = ChangeSet.empty(source.length);
  }

  textOf(line: number): string | null {
    return line + this.#skipped <= this.#text.lines ? this.#text.line(line + this.#skipped).text : null;
  }

  /** False if the edit does not fit the text that it knows. */
  follow(delta: Delta): boolean {
    let at = 0;
    const edits = delta.map(({ retain = 0, delete: deleted = 0, insert = "" }) => {
      at += retain + deleted;
      return { from: at - deleted, to: at, insert };
    });
    if (at > this.#edits.newLength) return false;
    this.#edits = this.#edits.compose(ChangeSet.of(edits, this.#edits.newLength, "\n"));
    return true;
  }

  /** Where a finding's line is now, counted in the cell from 1, and whether it still reads the same. */
  find(line: number): { line: number; isUnchanged: boolean } | null {
    if (line + this.#skipped > this.#text.lines) return null;
    const { from, text } = this.#text.line(line + this.#skipped);
    const first = from + Math.max(0, text.search(/\S/));
    const kept = this.#edits.mapPos(first, 1, MapMode.TrackAfter);
    const now = this.#edits.apply(this.#text).lineAt(kept ?? this.#edits.mapPos(first, 1));
    return { line: now.number, isUnchanged: kept !== null && unindented(now.text) === unindented(text) };
  }
}

export class History {
  #source: string;
  #current: Snapshot | null = null;
  /** The latest first. */
  #snapshots: Snapshot[];
  #versionRun: string | null = null;

  constructor(source: string) {
    this.#source = source;
    this.#snapshots = [new Snapshot(source)];
  }

  /** Without a delta, the earlier texts' lines can no longer be followed. */
  update(source: string, delta?: Delta): void {
    if (!delta && source === this.#source) return;
    this.#snapshots = this.#snapshots.filter((each) => delta && each.file && each.follow(delta));
    [this.#source, this.#current] = [source, null];
  }

  noteRun(): void {
    const latest = new Snapshot(this.#source);
    const others = this.#snapshots.filter((each) => each.version !== latest.version || each.file !== latest.file);
    others.forEach((each) => (each.isSuperseded = true));
    this.#snapshots = [latest, ...others].slice(0, MOST_SNAPSHOTS);
    [this.#versionRun, this.#current] = [latest.version, null];
  }

  /** The present text first: after an undo, it is the one that ran. */
  get states(): Snapshot[] {
    if (!this.#current) {
      this.#current = new Snapshot(this.#source);
      this.#current.isSuperseded = this.#versionRun !== null && this.#versionRun !== this.#current.version;
    }
    return [this.#current, ...this.#snapshots];
  }
}
