// Results carry their own styles, but JupyterLab strips those from a notebook that it does not trust yet.
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { PageConfig, URLExt } from "@jupyterlab/coreutils";

export const styles: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:styles",
  description: "Styles the results of kernel cells.",
  autoStart: true,
  activate() {
    // The Python views' own file, installed beside `static` and not in it: browsers keep that folder's files for a
    // year, also across an upgrade, which is safe only for the builder's, whose names change with their content.
    const href = URLExt.join(PageConfig.getOption("fullLabextensionsUrl"), "ascendc-hub/views.css");
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  },
};
