"""The learner's folders. Nothing here has words, since the language is found through them."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

STATE_FOLDER = ".ascendc-hub"
DEFAULT_WORKSPACE = Path("workspace")


def workspace_from(here: Path) -> Path:
    """The nearest workspace at or above this folder, else the one that `make lab` made, else this folder."""
    if named := os.environ.get("ASCENDC_HUB_WORKSPACE"):
        return Path(named)
    candidates = (here, here / DEFAULT_WORKSPACE, *here.parents)
    return next((folder for folder in candidates if os.path.isdir(folder / STATE_FOLDER)), here)


def cache_folder() -> Path:
    chosen = os.environ.get("ASCENDC_HUB_CACHE")
    return (
        Path(chosen).absolute() if chosen else _usual_folder(os.environ.get("HOME"), os.environ.get("XDG_CACHE_HOME"))
    )


@cache
def _usual_folder(*_depends_on: str | None) -> Path:
    """Remembered, since every look-up in the cache asks for it."""
    return user_cache_path("ascendc-hub").absolute()
