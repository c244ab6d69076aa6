// JupyterLab hides a tooltip that is wider than its notebook, as a page of the manual is in a narrow window.
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { INotebookTracker } from "@jupyterlab/notebook";

export const help: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:help",
  description: "Fits Shift+Tab's help to the notebook.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(app, notebooks: INotebookTracker) {
    app.commands.commandExecuted.connect((_, { id }) => {
      const width = id === "tooltip:launch-notebook" && notebooks.currentWidget?.content.node.clientWidth;
      if (width) document.body.style.setProperty("--ah-notebook-width", `${width}px`);
    });
  },
};
