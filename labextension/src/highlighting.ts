// C++ highlighting and line numbers for kernel cells.
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { lineNumbers } from "@codemirror/view";
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { EditorExtensionRegistry, IEditorExtensionRegistry, IEditorLanguageRegistry } from "@jupyterlab/codemirror";
import { isKernelCell } from "./magics";

export const highlighting: JupyterFrontEndPlugin<void> = {
  id: "ascendc-hub:highlighting",
  description: "Highlights %%ascendc and %%ascendc_file cells as C++, with line numbers.",
  autoStart: true,
  requires: [IEditorExtensionRegistry, IEditorLanguageRegistry],
  async activate(_, editors: IEditorExtensionRegistry, languages: IEditorLanguageRegistry) {
    // Findings name lines, so kernel cells show their numbers.
    const cpp = [(await languages.getLanguage("text/x-c++src"))?.support ?? [], lineNumbers()];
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
        return EditorExtensionRegistry.createImmutableExtension([Prec.highest(language.of(initial)), followEdits]);
      },
    });
  },
};
