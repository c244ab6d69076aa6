// The course panel: keeps it up to date while it is in sight, and opens what is chosen in it.
import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette, Notification } from "@jupyterlab/apputils";
import { IDocumentManager } from "@jupyterlab/docmanager";
import { NotebookActions, NotebookPanel } from "@jupyterlab/notebook";
import { LabIcon } from "@jupyterlab/ui-components";
import { MessageLoop } from "@lumino/messaging";
import { Poll } from "@lumino/polling";
import { type Course, type Exercise, fetchCourse, isServed, type Lesson } from "./course";
import { CourseView, nextOf } from "./course-view";
import { exerciseOf } from "./magics";
import { goToCell } from "./navigation";
import { codeCellsOf } from "./outputs";
import { tr } from "./words";

const POLL_MILLISECONDS = 2000;
const NOT_SERVED = tr("This panel needs a JupyterLab started by `ascendc-hub lab`. Here, run `%ascendc_progress`.");
const UNREACHABLE = tr("The server does not answer, so this may not be your progress now.");

const icon = new LabIcon({
  name: "ascendc-hub:course",
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" width="20"><path class="jp-icon3" fill="#616161"
    d="M12 3 1 9l11 6 9-4.9V17h2V9zM5 13.5v4L12 21l7-3.5v-4L12 17z"/></svg>`,
});

const say = (words: string) => void Notification.warning(words.replaceAll("`", ""), { autoClose: 10000 });

async function open(documents: IDocumentManager, { notebook, title }: Lesson, exercise?: Exercise): Promise<void> {
  const widget = notebook && documents.openOrReveal(notebook, "Notebook");
  if (!(widget instanceof NotebookPanel)) {
    return say(tr("The notebook of “{title}” is not in this workspace. `ascendc-hub init` restores it.", { title }));
  }
  if (!exercise) return;
  // Not `revealed`, which would wait for a kernel.
  await widget.context.ready;
  const cell = codeCellsOf(widget).find(({ model }) => exerciseOf(model.sharedModel.getSource()) === exercise.id);
  if (!cell) return say(tr("No cell has this exercise. Run `%ascendc_exercise {id} --starter`.", { id: exercise.id }));
  await goToCell(widget, cell, null);
}

export const panel: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:panel",
  description: "Shows the course's lessons and the learner's progress beside the notebook.",
  autoStart: true,
  requires: [IDocumentManager],
  optional: [ILayoutRestorer, ICommandPalette],
  activate(app, documents: IDocumentManager, restorer: ILayoutRestorer | null, palette: ICommandPalette | null) {
    const view = new CourseView((lesson, exercise) => void open(documents, lesson, exercise));
    view.id = "ascendc-hub-course";
    Object.assign(view.title, { icon, caption: tr("Course") });
    app.shell.add(view, "left", { rank: 150 });
    restorer?.add(view, view.id);

    let course: Course | null = null;
    let requests = 0;
    async function refresh() {
      if (!isServed) return view.draw(null, NOT_SERVED);
      const request = ++requests;
      const fresh = await fetchCourse(app.serviceManager.serverSettings).catch(() => null);
      if (request !== requests && course) return;
      course = fresh ?? course;
      view.draw(course, fresh ? "" : UNREACHABLE);
    }

    // A pass in a terminal or in another window sends this page no sign.
    const poll = new Poll({
      factory: refresh,
      frequency: { interval: POLL_MILLISECONDS, backoff: false },
      standby: () => !view.isVisible || document.hidden,
    });
    NotebookActions.executed.connect(() => void poll.refresh());
    MessageLoop.installMessageHook(view, (_, { type }) => {
      if (type === "after-show") queueMicrotask(() => void poll.refresh());
      return true;
    });

    const show = () => app.shell.activateById(view.id);
    const openNext = async () => {
      await refresh();
      const next = course && nextOf(course);
      return next ? open(documents, ...next) : show();
    };
    app.commands.addCommand("ascendc-hub:show-course", { label: tr("Show the Course Panel"), execute: show });
    app.commands.addCommand("ascendc-hub:next-exercise", { label: tr("Open the Next Exercise"), execute: openNext });
    for (const command of ["ascendc-hub:show-course", "ascendc-hub:next-exercise"]) {
      palette?.addItem({ command, category: tr("Course") });
    }
  },
};
