"""The texts of the JupyterLab extension. They reach the browser in the page's configuration."""

import json
from pathlib import Path

from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.words import tr, tr_later

TEXTS = (
    tr_later("Run this cell for its controls."),
    tr_later("Saved earlier: this may not be your progress now."),
    tr_later("These controls are dead while there is no kernel. The picture is the last one drawn."),
    tr_later("These controls are dead: their kernel has ended. Run this cell for new ones."),
)


def configure_words(folder: Path) -> Path | None:
    """Makes this a folder of Jupyter's configuration that holds the translations, if there are any."""
    if not (words := {text: tr(text) for text in TEXTS if tr(text) != text}):
        return None
    # As one string: of a table, JupyterLab keeps only the keys.
    write_atomically(folder / "labconfig/page_config.json", json.dumps({"ascendcHubWords": json.dumps(words)}).encode())
    return folder
