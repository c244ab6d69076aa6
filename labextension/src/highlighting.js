// C++ highlighting and line numbers for kernel cells.

const isKernelCell = (text) => /^\s*%%ascendc(_file)?(\s|$)/.test(text);

export async function plugin(load) {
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
