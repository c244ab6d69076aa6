// Draws the course panel: the progress, the next exercise, and every lesson with its exercises.
import { Widget } from "@lumino/widgets";
import type { Course, Exercise, Lesson } from "./course";
import { element, prose } from "./elements";
import { tr } from "./words";

export type Opener = (lesson: Lesson, exercise?: Exercise) => void;

export function nextOf({ lessons, next }: Course): [Lesson, Exercise] | undefined {
  const all = lessons.flatMap((lesson) => lesson.exercises.map((each): [Lesson, Exercise] => [lesson, each]));
  return all.find(([, { id }]) => id === next);
}

const countPassed = (exercises: Exercise[]) => exercises.filter(({ passed }) => passed).length;

export class CourseView extends Widget {
  #open: Opener;
  #drawn = "";

  constructor(open: Opener) {
    super();
    this.#open = open;
    this.addClass("ah-course");
    this.node.tabIndex = -1;
    Object.assign(this.node, { role: "region", ariaLabel: tr("Course") });
    this.node.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  draw(course: Course | null, note = ""): void {
    const wanted = JSON.stringify([course, note]);
    if (wanted === this.#drawn) return;
    const isFirst = !this.node.querySelector("ol");
    this.#drawn = wanted;
    const focused = this.#buttons().find((button) => button === document.activeElement)?.dataset.key;
    const scrolled = this.node.querySelector("ol")?.scrollTop ?? 0;
    const notes = [note, ...(course?.remarks ?? [])].filter(Boolean);
    const list = element("ol", "", ...(course?.lessons.map((lesson) => this.#lesson(lesson, course.next)) ?? []));
    this.node.replaceChildren(
      element("h2", "", tr("Course")),
      ...notes.map((words) => Object.assign(element("p", "ah-note", ...prose(words)), { role: "status" })),
      ...(course?.lessons.length ? [this.#summary(course), list] : []),
    );
    list.scrollTop = scrolled;
    if (isFirst) list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    if (focused) this.#buttons().find(({ dataset }) => dataset.key === focused)?.focus({ preventScroll: true });
  }

  protected override onActivateRequest(): void {
    (this.#buttons()[0] ?? this.node).focus();
  }

  #summary(course: Course): HTMLElement {
    const exercises = course.lessons.flatMap((lesson) => lesson.exercises);
    const [done, total] = [countPassed(exercises), exercises.length];
    const words = tr("{done} of {total} exercises passed.", { done, total });
    const bar = Object.assign(element("progress", ""), { max: total || 1, value: done, ariaLabel: words });
    const summary = element("div", "ah-summary", element("p", "", words), bar);
    const next = nextOf(course);
    if (next) summary.append(this.#button("next", "ah-next", next, tr("Next: {title}", { title: next[1].title })));
    return summary;
  }

  #lesson(lesson: Lesson, next: string | null): HTMLElement {
    const { title, exercises } = lesson;
    const count = element("small", "", exercises.length ? `${countPassed(exercises)}/${exercises.length}` : "");
    const heading = this.#button(`lesson ${title}`, "ah-lesson", [lesson], element("span", "", title), count);
    const rows = exercises.map((each) => element("li", "", this.#exercise(lesson, each, each.id === next)));
    return element("li", "", heading, element("ul", "", ...rows));
  }

  #exercise(lesson: Lesson, exercise: Exercise, isNext: boolean): HTMLElement {
    const { id, title, passed, medal } = exercise;
    const sign = element("span", "ah-sign", passed ? "✓" : isNext ? "→" : "○");
    Object.assign(sign, { role: "img", ariaLabel: passed ? tr("Passed") : tr("Not yet") });
    const look = passed ? "ah-exercise ah-passed" : "ah-exercise";
    const button = this.#button(id, look, [lesson, exercise], sign, element("span", "", title));
    if (medal) button.append(element("small", `ah-medal ah-${medal.kind}`, medal.name));
    if (isNext) button.setAttribute("aria-current", "step");
    return Object.assign(button, { title: id });
  }

  #button(key: string, look: string, target: Parameters<Opener>, ...children: (Node | string)[]): HTMLButtonElement {
    const button = element("button", look, ...children);
    button.dataset.key = key;
    button.addEventListener("click", () => this.#open(...target));
    return button;
  }

  #buttons(): HTMLButtonElement[] {
    return [...this.node.querySelectorAll("button")];
  }

  #moveFocus(event: KeyboardEvent): void {
    const buttons = this.#buttons();
    const at = buttons.findIndex((button) => button === document.activeElement);
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons[to]?.focus();
  }
}
