// Keeps the picture of `explore` and `step` in step with its controls, or says that it is not. See widgets/live.py.
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { INotebookTracker, type NotebookPanel } from "@jupyterlab/notebook";
import { type Kernel, KernelMessage } from "@jupyterlab/services";
import { forEachNotebook, kernelOf, mark, onKernelChanged, onOutputsChanged, outputsOf } from "./outputs";
import { tr } from "./words";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const DEAD = tr("These controls are dead: their kernel has ended. Run this cell for new ones.");
const NOT_YET_RUN = tr("Run this cell for its controls.");
const UNREACHABLE = tr("These controls are dead while there is no kernel. The picture is the last one drawn.");

interface Ids {
  view: string;
  controls?: string[];
}

const idsOf = ({ metadata }: { metadata?: Readonly<Record<string, unknown>> }) =>
  metadata?.ascendc_hub as Ids | undefined;

class LiveViews {
  #panel: NotebookPanel;
  #starting = true; // JupyterLab is still looking for the notebook's kernel
  #alive = new Map<string, boolean>(); // by view: false once the kernel has denied having it
  // By message to a control: its views, and whether a picture has come since.
  #unanswered = new Map<string, { views: string[]; drawn: boolean }>();

  constructor(panel: NotebookPanel) {
    this.#panel = panel;
    onOutputsChanged(panel, () => {
      this.#ask(this.#views().filter((view) => !this.#alive.has(view)));
      this.#paint();
    });
    onKernelChanged(panel, () => {
      this.#starting &&= !panel.sessionContext.isReady;
      this.#unanswered.clear();
      this.#ask(this.#views());
      this.#paint();
    });
    const listen = () => panel.sessionContext.session?.kernel?.anyMessage.connect(this.#sent, this);
    panel.sessionContext.kernelChanged.connect(listen);
    listen();
    panel.sessionContext.iopubMessage.connect((_, message) => this.#received(message));
  }

  #pictures() {
    return [...outputsOf(this.#panel)].flatMap((output) => {
      const ids = idsOf(output.model);
      return ids ? [{ ...output, ids }] : [];
    });
  }

  #views() {
    return [...new Set(this.#pictures().map(({ ids }) => ids.view))];
  }

  /** Finds out which of these views the kernel has, and has it send their pictures: ours may be older. */
  async #ask(views: string[]) {
    const kernel = kernelOf(this.#panel);
    if (!kernel || !views.length) return;
    for (const view of views) if (!this.#alive.has(view)) this.#alive.set(view, true);
    // A kernel that ends meanwhile never answers, and its successor is asked again.
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    if (reply?.content.status !== "ok" || this.#panel.isDisposed || kernel !== kernelOf(this.#panel)) return;
    for (const view of views) {
      this.#alive.set(view, view in reply.content.comms);
      if (this.#alive.get(view)) kernel.sendShellMessage(requestForPicture(kernel, view));
    }
    this.#paint();
  }

  #sent(_: unknown, { msg, direction }: Kernel.IAnyMessageArgs) {
    if (direction !== "send" || !KernelMessage.isCommMsgMsg(msg)) return;
    const driven = this.#pictures().filter(({ ids }) => ids.controls?.includes(msg.content.comm_id));
    if (!driven.length) return;
    this.#unanswered.set(msg.header.msg_id, { views: driven.map(({ ids }) => ids.view), drawn: false });
    // If a notice takes the picture's place, the page must not jump.
    for (const { node } of driven) node?.style.setProperty("--ah-height", `${node.offsetHeight}px`);
    this.#paint();
  }

  #received(message: KernelMessage.IMessage) {
    const request = "msg_id" in message.parent_header ? message.parent_header.msg_id : "";
    const move = this.#unanswered.get(request);
    if (KernelMessage.isUpdateDisplayDataMsg(message) && idsOf(message.content)) {
      const { content } = message;
      if (move) move.drawn = true;
      for (const { model, ids, replace } of this.#pictures()) {
        const differs = model.data["text/html"] !== content.data["text/html"];
        if (ids.view === idsOf(content)?.view && differs) replace(content);
      }
    } else if (move && KernelMessage.isStatusMsg(message) && message.content.execution_state === "idle") {
      this.#unanswered.delete(request);
      if (!move.drawn) this.#ask(move.views);
      this.#paint();
    }
  }

  #paint() {
    const unreachable = !this.#starting && !kernelOf(this.#panel);
    const waiting = [...this.#unanswered.values()].flatMap(({ views }) => views);
    const views = this.#views();
    for (const { model, node } of outputsOf(this.#panel)) {
      const view = (model.data[WIDGET] as { model_id?: string } | undefined)?.model_id ?? "";
      const ids = idsOf(model);
      if (ids) {
        mark(node, waiting.includes(ids.view) ? "waiting" : "");
      } else if (views.includes(view)) {
        const words = this.#alive.get(view) === false ? DEAD : unreachable ? UNREACHABLE : "";
        mark(node, words && "dead", words);
      }
    }
  }
}

function requestForPicture(kernel: Kernel.IKernelConnection, view: string) {
  return KernelMessage.createMessage<KernelMessage.ICommMsgMsg<"shell">>({
    msgType: "comm_msg",
    channel: "shell",
    session: kernel.clientId,
    username: kernel.username,
    content: { comm_id: view, data: { method: "custom", content: {} } },
  });
}

export const live: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:live",
  description: "Keeps live controls working after a reload, and marks dead ones.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(_, notebooks: INotebookTracker) {
    document.documentElement.style.setProperty("--ah-not-yet-run", JSON.stringify(NOT_YET_RUN));
    forEachNotebook(notebooks, (panel) => new LiveViews(panel));
  },
};
