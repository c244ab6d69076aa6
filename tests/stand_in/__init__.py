"""A stand-in for an installed CANN toolkit, laid out as its documentation says and backed by the simulator.

Each `tools/NAME.py` becomes a program of that name, which refuses what the real one does not document. The device
is an Ascend910B4, which has 40 vector cores, unless STAND_IN_SOC names another. It notes every fault that reaches it.
"""

import json
import platform
import shlex
import subprocess
import sys
from pathlib import Path

from hub_kernel_ext.backends import simulator
from hub_kernel_ext.records.finding import make_finding

HERE = Path(__file__).parent
SOC, VERSION = "Ascend910B4", "9.1.0"
PLATFORM = f"{platform.machine()}-linux"
# Where each tool is installed, if not in bin/.
FOLDERS = {"bisheng": f"{PLATFORM}/ccec_compiler/bin", "msopgen": "python/site-packages/bin"}


def install(prefix):
    """Returns the toolkit's home. Each tool appends its command line to `calls.log` there."""
    home = prefix / "cann"
    for script in (HERE / "tools").glob("*.py"):
        program = home / FOLDERS.get(script.stem, "bin") / script.stem
        program.parent.mkdir(parents=True, exist_ok=True)
        log = f'echo {script.stem} "$@" >> "$ASCEND_HOME_PATH/calls.log"'
        driver = ["sh", str(HERE / "compiler_driver.sh")] if script.stem == "bisheng" else []
        program.write_text(f'#!/bin/sh\n{log}\nexec {shlex.join([*driver, sys.executable, str(script)])} "$@"\n')
        program.chmod(0o755)
    (home / PLATFORM / "ascend_toolkit_install.info").write_text(
        f"package_name=Ascend-cann-toolkit\nversion={VERSION}\n"
    )
    simulated = simulator(SOC)
    chip, newer = (shlex.quote(simulator(soc).environment()["ASCENDC_SIM_CHIP"]) for soc in (SOC, "Ascend950PR_9579"))
    (home / "set_env.sh").write_text(
        f"export ASCEND_HOME_PATH={shlex.quote(str(home))}\n"
        'export ASCEND_OPP_PATH="$ASCEND_HOME_PATH/opp" PATH="$ASCEND_HOME_PATH/bin:$PATH"\n'
        'export LD_LIBRARY_PATH="$ASCEND_HOME_PATH/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"\n'
        f"export ASCENDC_SIM_PRINT_PREFIX=1 ASCENDC_SIM_CHIP={chip}\n"
        f'case "$STAND_IN_SOC" in Ascend950*) ASCENDC_SIM_CHIP={newer};; esac\n'
    )
    _install_libraries(home / "lib64", simulated)
    (home / "reports").mkdir()
    return home


def _install_libraries(folder, simulated):
    folder.mkdir()
    library = simulated.acl_library()
    linking = ["-Wl,--no-as-needed", library, f"-Wl,-rpath,{library.parent}", "-ldl"]
    compiler = [simulated.tools.simulator.compiler, "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run([*compiler, HERE / "acl.cpp", "-o", folder / "libacl_rt.so", *linking], check=True)
    (folder / "libnnopbase.so").symlink_to(library)
    for name in ("libopapi_math.so", "libopapi_nn.so"):
        (folder / name).symlink_to(simulated.operators.built_ins()[0])


def install_torch_npu(folder):
    """A torch_npu package in this folder, with headers and a library where the real one has them."""
    from ascendc_sim.build import STAND_INS

    (package := folder / "torch_npu/lib").mkdir(parents=True)
    (package / "libtorch_npu.so").symlink_to(simulator().torch.device_library())
    (package.parent / "include").symlink_to(STAND_INS / "include")
    (package.parent / "__init__.py").write_bytes((HERE / "torch_npu.py").read_bytes())
    return folder


def calls(home, tool):
    log = home / "calls.log"
    return [line for line in (log.read_text().splitlines() if log.exists() else []) if line.startswith(f"{tool} ")]


def take_events(home):
    """What the device has met since this was last asked: the names of the kernels launched, and the codes of faults."""
    records = []
    for path in (home / "reports").iterdir():
        with path.open("r+") as report:
            records += [json.loads(line) for line in report if line.endswith("\n") and '"trace"' not in line[:20]]
            report.truncate(0)
    codes = (each["code"] for each in records if each["type"] == "finding")
    kernels = [each["kernel"] for each in records if each["type"] == "launch"]
    return kernels, [code for code in codes if make_finding(code).is_error]
