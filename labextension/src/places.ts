// A link to a source line, as `Place.link` in records/finding.py writes it.
import { versionOf } from "./versions";

export const CELL = "cell";
export const PLACE_LINK = 'a[href^="#ascendc?"]';

export interface Place {
  /** `CELL`, or a path from the kernel's folder. */
  file: string;
  line: number;
  /** In code points from 1, or 0. */
  column: number;
  cellId: string | null;
  /** Of the whole source. */
  version: string | null;
  /** The version of the line alone. */
  text: string | null;
}

export function placeOf(link: Element): Place | null {
  const parts = new URLSearchParams(link.getAttribute("href")?.replace(/^[^?]*/, ""));
  const [file, line] = [parts.get("file"), Number(parts.get("line"))];
  if (!file || !Number.isInteger(line) || line < 1) return null;
  const column = Number(parts.get("column")) || 0;
  return { file, line, column, cellId: parts.get("cell"), version: parts.get("version"), text: parts.get("text") };
}

/** For a source whose edits are not known: the only line, from 1, that reads as the place's did. */
export function lineLike(place: Place, lines: readonly string[]): number | null {
  const alike = lines.flatMap((line, at) => (versionOf([line]) === place.text ? [at + 1] : []));
  return alike.length === 1 ? (alike[0] ?? null) : null;
}
