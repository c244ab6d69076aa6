"""`ascendc-hub lab`."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from hub_kernel_ext import server
from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.folders import DEFAULT_WORKSPACE, STATE_FOLDER
from hub_kernel_ext.base.language import VARIABLE, asked_for, speaking
from hub_kernel_ext.base.paths import put_command_on_path
from hub_kernel_ext.base.words import documented, tr
from hub_kernel_ext.cli.course import init
from hub_kernel_ext.cli.options import LanguageOption, language_for
from hub_kernel_ext.server.page_words import configure_words

_FRONT_NOTEBOOK = "00_course.ipynb"
_WITH_MAGICS = f"--MappingKernelManager.kernel_manager_class={server.__name__}.kernels.CourseKernelManager"
_DEFAULT_SETTINGS = Path(server.__file__).with_name("config")


@documented(tr("Copy the course to a workspace and open it in JupyterLab, which gets any other options."))
def lab(
    context: Context,
    folder: Annotated[Path, Option("--dir", help=tr("The workspace."))] = DEFAULT_WORKSPACE,
    hub: Annotated[bool, Option("--hub", help=tr("Be a learner's server, started by JupyterHub."))] = False,
    lang: LanguageOption = None,
) -> None:
    with speaking(chosen := language_for(folder, lang)):
        if lang and asked_for():
            os.environ[VARIABLE] = chosen
        init(folder, lang)
        _serve(folder, hub, context.args)


def _serve(folder: Path, hub: bool, options: list[str]) -> None:
    if hub:
        # The simulator is not built here, since a hub gives a server only so long to start.
        program = ["jupyterhub.singleuser"]
    else:
        choose_backend().prepare()
        # As root, which is usual in a container, Jupyter would refuse to start.
        program = ["jupyterlab", f"--LabApp.default_url=/lab/tree/{_FRONT_NOTEBOOK}", "--allow-root"]
    put_command_on_path()
    words = configure_words(folder.absolute() / STATE_FOLDER / "jupyter")
    searched = filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), _DEFAULT_SETTINGS, words])
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(map(str, searched))
    os.chdir(folder)
    # Without -P, a learner's own random.py would keep their server from starting.
    os.execv(sys.executable, [sys.executable, "-P", "-m", *program, _WITH_MAGICS, *options])
