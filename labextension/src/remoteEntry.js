// A prebuilt JupyterLab extension, written directly so that nobody needs Node.
// JupyterLab hands `init` the modules that it shares, then asks `get` for the plugins.
// The folder is not called `static`: JupyterLab lets browsers keep those files for a year, also across an upgrade.
(() => {
  const scriptUrl = document.currentScript.src;
  let sharedModules;

  const load = async (name) => (await Object.values(sharedModules[name])[0].get())();
  const pluginFrom = async (file) => (await import(new URL(file, scriptUrl))).plugin(load);

  // Results carry their own styles, but JupyterLab strips those from a notebook that it does not trust yet.
  const styles = {
    id: "ascendc-hub:styles",
    description: "Styles the results of kernel cells.",
    autoStart: true,
    activate() {
      for (const file of ["views.css", "lab.css"]) {
        const href = new URL(file, scriptUrl);
        document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
      }
    },
  };

  (window._JUPYTERLAB ??= {})["ascendc-hub"] = {
    init(modules) {
      sharedModules = modules;
    },
    async get() {
      const plugins = await Promise.all(["highlighting.js", "live.js", "progress.js"].map(pluginFrom));
      const module = { __esModule: true, default: [...plugins, styles] };
      return () => module;
    },
  };
})();
