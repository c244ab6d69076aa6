// A prebuilt JupyterLab extension, written directly so that nobody needs Node.
// JupyterLab hands `init` the modules that it shares, then asks `get` for the plugins.
(() => {
  const scriptUrl = document.currentScript.src;
  let sharedModules;

  const load = async (name) => (await Object.values(sharedModules[name])[0].get())();
  const isKernelCell = (text) => /^\s*%%ascendc(_file)?(\s|$)/.test(text);

  async function highlighting() {
    const { Compartment, EditorState, Prec } = await load("@codemirror/state");
    const { lineNumbers } = await load("@codemirror/view");
    const lab = await load("@jupyterlab/codemirror");
    return {
      id: "ascendc-hub:highlighting",
      description: "Highlights %%ascendc and %%ascendc_file cells as C++, with line numbers.",
      autoStart: true,
      requires: [lab.IEditorExtensionRegistry, lab.IEditorLanguageRegistry],
      async activate(app, editors, languages) {
        // Findings name lines, so kernel cells show their numbers.
        const cpp = [(await languages.getLanguage("text/x-c++src")).support, lineNumbers()];
        editors.addExtension({
          name: "ascendc-highlighting",
          factory({ model }) {
            const language = new Compartment();
            const followEdits = EditorState.transactionExtender.of((transaction) => {
              const wanted = isKernelCell(transaction.newDoc.sliceString(0, 200));
              if (wanted === (language.get(transaction.startState) === cpp)) return null;
              return { effects: language.reconfigure(wanted ? cpp : []) };
            });
            const initial = isKernelCell(model.sharedModel.getSource()) ? cpp : [];
            return lab.EditorExtensionRegistry.createImmutableExtension([
              Prec.highest(language.of(initial)),
              followEdits,
            ]);
          },
        });
      },
    };
  }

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
      const module = { __esModule: true, default: [await highlighting(), styles] };
      return () => module;
    },
  };
})();
