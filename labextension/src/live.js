// Keeps the picture of `explore` and `step` in step with its controls, or says that it is not. See views/live.py.
import { kernelOf, mark, onKernelChanged, onOutputsChanged, outputsOf } from "./outputs.js";
import { tr } from "./words.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const DEAD = tr("These controls are dead: their kernel has ended. Run this cell for new ones.");
const NOT_YET_RUN = tr("Run this cell for its controls.");
const UNREACHABLE = tr("These controls are dead while there is no kernel. The picture is the last one drawn.");

const idsOf = ({ metadata }) => metadata?.ascendc_hub;

class LiveViews {
  #panel;
  #starting = true; // JupyterLab is still looking for the notebook's kernel
  #alive = new Map(); // by view: false once the kernel has denied having it
  #unanswered = new Map(); // by message to a control: its view, and whether a picture has come since

  constructor(panel) {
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
    return [...outputsOf(this.#panel)].filter(({ model }) => idsOf(model));
  }

  #views() {
    return [...new Set(this.#pictures().map(({ model }) => idsOf(model).view))];
  }

  /** Finds out which of these views the kernel has, and has it send their pictures: ours may be older. */
  async #ask(views) {
    const kernel = kernelOf(this.#panel);
    if (!kernel || !views.length) return;
    for (const view of views) if (!this.#alive.has(view)) this.#alive.set(view, true);
    // A kernel that ends meanwhile never answers, and its successor is asked again.
    const reply = await kernel.requestCommInfo({ target_name: "jupyter.widget" }).catch(() => null);
    if (!reply?.content.comms || this.#panel.isDisposed || kernel !== kernelOf(this.#panel)) return;
    for (const view of views) {
      this.#alive.set(view, view in reply.content.comms);
      if (this.#alive.get(view)) kernel.sendShellMessage(requestForPicture(kernel, view));
    }
    this.#paint();
  }

  #sent(_, { msg, direction }) {
    if (direction !== "send" || msg.header.msg_type !== "comm_msg") return;
    const driven = this.#pictures().filter(({ model }) => idsOf(model).controls?.includes(msg.content.comm_id));
    if (!driven.length) return;
    this.#unanswered.set(msg.header.msg_id, { views: driven.map(({ model }) => idsOf(model).view), drawn: false });
    // If a notice takes the picture's place, the page must not jump.
    for (const { node } of driven) node?.style.setProperty("--ah-height", `${node.offsetHeight}px`);
    this.#paint();
  }

  #received({ header, parent_header, content }) {
    const move = this.#unanswered.get(parent_header.msg_id);
    if (header.msg_type === "update_display_data" && idsOf(content)) {
      if (move) move.drawn = true;
      for (const { model, replace } of this.#pictures()) {
        const differs = model.data["text/html"] !== content.data["text/html"];
        if (idsOf(model).view === idsOf(content).view && differs) replace(content);
      }
    } else if (move && content.execution_state === "idle") {
      this.#unanswered.delete(parent_header.msg_id);
      if (!move.drawn) this.#ask(move.views);
      this.#paint();
    }
  }

  #paint() {
    const unreachable = !this.#starting && !kernelOf(this.#panel);
    const waiting = [...this.#unanswered.values()].flatMap(({ views }) => views);
    const views = this.#views();
    for (const { model, node } of outputsOf(this.#panel)) {
      const view = model.data[WIDGET]?.model_id;
      if (idsOf(model)) {
        mark(node, waiting.includes(idsOf(model).view) ? "waiting" : "");
      } else if (views.includes(view)) {
        const words = this.#alive.get(view) === false ? DEAD : unreachable ? UNREACHABLE : "";
        mark(node, words && "dead", words);
      }
    }
  }
}

function requestForPicture(kernel, view) {
  const header = {
    msg_type: "comm_msg",
    msg_id: `${view}-${Math.random()}`,
    session: kernel.clientId,
    username: kernel.username,
    date: new Date().toISOString(),
    version: "5.3",
  };
  const content = { comm_id: view, data: { method: "custom", content: {} } };
  return { channel: "shell", header, parent_header: {}, metadata: {}, buffers: [], content };
}

export async function plugin(load) {
  const { INotebookTracker } = await load("@jupyterlab/notebook");
  return {
    id: "ascendc-hub:live",
    description: "Keeps live controls working after a reload, and marks dead ones.",
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks) {
      document.documentElement.style.setProperty("--ah-not-yet-run", JSON.stringify(NOT_YET_RUN));
      notebooks.forEach((panel) => new LiveViews(panel));
      notebooks.widgetAdded.connect((_, panel) => new LiveViews(panel));
    },
  };
}
