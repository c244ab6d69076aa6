"""Where the course's files are: inside the package once it is installed, beside it in a checkout."""

import os
import shutil
import sysconfig
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr

PACKAGE = Path(__file__).resolve().parents[1]
COURSE = PACKAGE / "_course" if (PACKAGE / "_course").is_dir() else PACKAGE.parent
KERNELS = COURSE / "kernels"
LESSONS = COURSE / "lessons"
NOTEBOOKS = COURSE / "notebooks"


def working_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise UsageError(tr("The working folder has been deleted. Change to another, as with `%cd ~`.")) from None


def put_command_on_path() -> None:
    """Lets a cell or a terminal run `ascendc-hub` although its environment was never activated."""
    if shutil.which("ascendc-hub") is None:
        os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")])
