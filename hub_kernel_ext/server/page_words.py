"""The texts of the JupyterLab extension. They reach the browser in the page's configuration."""

import json
from pathlib import Path

from hub_kernel_ext.base.language import language
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.words import tr_later, translated

_LANGUAGE_PACKS = {"zh": "zh_CN"}
TEXTS = (
    tr_later("Course"),
    tr_later("Next: {title}"),
    tr_later("No cell has this exercise. Run `%ascendc_exercise {id} --starter`."),
    tr_later("Not yet"),
    tr_later("Open the Next Exercise"),
    tr_later("Passed"),
    tr_later("Run this cell for its controls."),
    tr_later("Saved earlier: this may not be your progress now."),
    tr_later("Show the Course Panel"),
    tr_later("That line has changed since this result. Run the cell again."),
    tr_later("The cell that held this line has changed, or is not in this notebook."),
    tr_later("The notebook of “{title}” is not in this workspace. `ascendc-hub init` restores it."),
    tr_later("The server does not answer, so this may not be your progress now."),
    tr_later("These controls are dead while there is no kernel. The picture is the last one drawn."),
    tr_later("These controls are dead: their kernel has ended. Run this cell for new ones."),
    tr_later("This panel needs a JupyterLab started by `ascendc-hub lab`. Here, run `%ascendc_progress`."),
    tr_later("{done} of {total} exercises passed."),
    tr_later("{file} is not among the files that JupyterLab shows."),
)


def configure_words(folder: Path) -> Path | None:
    """Makes this a folder of Jupyter's configuration that holds the translations, if any, and selects JupyterLab's."""
    if not (words := {text: translated(text) for text in TEXTS if translated(text) != text}):
        return None
    # As one string: of a table, JupyterLab keeps only the keys.
    write_atomically(folder / "labconfig/page_config.json", json.dumps({"ascendcHubWords": json.dumps(words)}).encode())
    locale = {"@jupyterlab/translation-extension:plugin": {"locale": _LANGUAGE_PACKS.get(language(), "default")}}
    write_atomically(folder / "labconfig/default_setting_overrides.d/language.json", json.dumps(locale).encode())
    return folder
