"""A stand-in for an installed CANN toolkit, laid out as its documentation says and backed by the simulator.

Each `tools/NAME.py` becomes a program of that name, which refuses what the real one does not document.
"""

import platform
import shlex
import subprocess
import sys
from pathlib import Path

from hub_kernel_ext.backends import choose_backend

HERE = Path(__file__).parent
# Where each tool is installed, if not in bin/.
FOLDERS = {"bisheng": f"{platform.machine()}-linux/ccec_compiler/bin", "msopgen": "python/site-packages/bin"}


def install(prefix):
    """Returns the toolkit's home. Each tool appends its command line to `calls.log` there."""
    home = prefix / "cann"
    for script in (HERE / "tools").glob("*.py"):
        program = home / FOLDERS.get(script.stem, "bin") / script.stem
        program.parent.mkdir(parents=True, exist_ok=True)
        log = f'echo {script.stem} "$@" >> "$ASCEND_HOME_PATH/calls.log"'
        program.write_text(f'#!/bin/sh\n{log}\nexec {shlex.join([sys.executable, str(script)])} "$@"\n')
        program.chmod(0o755)
    (home / "set_env.sh").write_text(
        f"export ASCEND_HOME_PATH={shlex.quote(str(home))}\n"
        'export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp" PATH="$ASCEND_HOME_PATH/bin:$PATH"\n'
        'export LD_LIBRARY_PATH="$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"\n'
    )
    (home / "lib64").mkdir()
    tools = choose_backend("sim").tools
    simulator, library = tools.simulator, tools.library()
    linking = ["-Wl,--no-as-needed", library, f"-Wl,-rpath,{library.parent}", "-ldl"]
    flags = ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run(
        [simulator.compiler, *flags, HERE / "acl.cpp", "-o", home / "lib64/libacl_rt.so", *linking], check=True
    )
    return home


def calls(home, tool):
    log = home / "calls.log"
    return [line for line in (log.read_text().splitlines() if log.exists() else []) if line.startswith(f"{tool} ")]
