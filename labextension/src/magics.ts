// Reads a kernel cell's magic from the cell's text.

export interface Magic {
  /** Its line in the cell, from 1. */
  line: number;
  words: string[];
  /** What a `%%ascendc_file` cell writes. */
  path?: string;
}

const MAGIC = /^(\s*)%%ascendc(_file)?(?!\S)(.*)/;
const WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/g;
const QUOTED = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/g;

export const isKernelCell = (text: string): boolean => MAGIC.test(text);

export function magicOf(text: string): Magic | null {
  const found = MAGIC.exec(text);
  if (!found) return null;
  const [, above = "", isFile, rest = ""] = found;
  const words = (rest.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2$3"));
  // Each option of `%%ascendc_file` takes a value.
  const path = words.find((word, at) => !word.startsWith("-") && !/^--[\w-]+$/.test(words[at - 1] ?? ""));
  return { line: above.split("\n").length, words, path: isFile ? (path ?? "") : undefined };
}

export function exerciseOf(text: string): string | undefined {
  const words = magicOf(text)?.words.flatMap((word) => word.split(/(?<=^--exercise)=/)) ?? [];
  return words.find((_, at) => words[at - 1] === "--exercise");
}
