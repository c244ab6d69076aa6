// Draws findings on their lines in a cell's editor, with their words on hover.
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, tooltips } from "@codemirror/view";
import { element } from "./elements";

export interface Notice {
  isError: boolean;
  title: string;
  paragraphs: string[];
}

export interface Mark extends Notice {
  line: number;
}

const UNDERLINE = Decoration.mark({ class: "ah-underlined" });

const setMarks = StateEffect.define<Mark[]>();

const marks = StateField.define<Mark[]>({
  create: () => [],
  update: (held, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? held,
});

const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (held, transaction) =>
    transaction.effects.some((effect) => effect.is(setMarks))
      ? decorate(transaction.state)
      : held.map(transaction.changes),
  provide: (field) => EditorView.decorations.from(field),
});

function decorate(state: EditorState): DecorationSet {
  const held = state.field(marks).filter(({ line }) => line <= state.doc.lines);
  const ranges = [...new Set(held.map(({ line }) => line))].flatMap((number) => {
    const { from, text } = state.doc.line(number);
    const look = held.some(({ line, isError }) => line === number && isError) ? "error" : "warning";
    const line = Decoration.line({ class: `ah-marked ah-${look}` }).range(from);
    return text.trim() ? [line, UNDERLINE.range(from + text.search(/\S/), from + text.trimEnd().length)] : [line];
  });
  return Decoration.set(ranges, true);
}

const drawn = ({ isError, title, paragraphs }: Notice) =>
  element(
    "div",
    isError ? "ah-error" : "ah-warning",
    element("b", "", `${isError ? "✗" : "!"} ${title}`),
    ...paragraphs.map((text) => element("p", "", text)),
  );

const hover = hoverTooltip(
  ({ state }, position) => {
    const { number, from, to, text } = state.doc.lineAt(position);
    const here = state.field(marks).filter(({ line }) => line === number);
    if (!here.length) return null;
    const dom = Object.assign(element("div", "ah-hover", ...here.map(drawn)), { role: "tooltip" });
    return { pos: from + Math.max(0, text.search(/\S/)), end: to, create: () => ({ dom }) };
  },
  { hideOnChange: true },
);

export function showMarks(view: EditorView, wanted: Mark[]): void {
  if (!view.state.field(marks, false)) {
    if (!wanted.length) return;
    // A cell would clip a tooltip of its own.
    const extension = [marks, decorations, hover, tooltips({ parent: document.body })];
    view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }
  if (wanted.length || view.state.field(marks).length) view.dispatch({ effects: setMarks.of(wanted) });
}
