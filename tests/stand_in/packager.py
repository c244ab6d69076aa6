"""What the stand-in's build.sh runs, and what its packages run in place of compiled kernels.

A package keeps the project's sources. Its library works only if ASCEND_CUSTOM_OPP_PATH names the package, as on a
device, and then starts `serve`, which gives the simulator the kernels.
"""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from hub_kernel_ext import HubError
from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.backends.simulated.operators import functions_of
from hub_kernel_ext.operators.builder import Builder
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.toolchain.build import Options

FINDER = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include "ascendc_sim/operator_api.h"
__attribute__((constructor)) static void find_package() {
  Dl_info self;
  dladdr((void*)find_package, &self);
  char* vendor = strdup(self.dli_fname);
  *strstr(vendor, "/op_api/lib") = 0;
  const char* searched = getenv("ASCEND_CUSTOM_OPP_PATH");
  if (searched == nullptr || strstr(searched, vendor) != searched) return;
  setenv("STAND_IN_PACKAGE", vendor, 1);
  char name[100];
  if (fscanf(popen(SERVE, "r"), "%99s", name) == 1) setenv("ASCENDC_SIM_OPERATOR_BUILDER", name, 1);
}
"""


def build():
    (preset,) = json.loads(Path("CMakePresets.json").read_text())["configurePresets"]
    settings = {name: variable["value"] for name, variable in preset["cacheVariables"].items()}
    if settings["ASCEND_CANN_PACKAGE_PATH"] != os.environ["ASCEND_HOME_PATH"]:
        sys.exit("CMake Error: ASCEND_CANN_PACKAGE_PATH does not hold CANN")
    if settings["ENABLE_BINARY_PACKAGE"] != "True":
        sys.exit("error: aclnn calls need ENABLE_BINARY_PACKAGE")
    try:
        project = Project(Path.cwd(), Options(choose_backend("sim")))
        project.build()
    except HubError as error:
        sys.exit(f"error: {' '.join(str(error).split())}")
    # A real build may go through, and then the call finds no kernel.
    unit = "ascend910_93" if "910_93" in os.environ.get("STAND_IN_SOC", "") else "ascend910b"
    for chips in (settings["ASCEND_COMPUTE_UNIT"].split(";"), *(each.chips for each in project.host.definitions)):
        if unit not in chips:
            sys.exit(f"error: the package would have no kernel for {unit}, only for {chips}")
    vendor = Path("build_out/vendors", settings["vendor_name"])
    shutil.copytree(project.package.include, vendor / "op_api/include")
    for side in ("op_host", "op_kernel"):
        shutil.copytree(side, vendor / side)
    (vendor / "op_api/lib").mkdir()
    serve = json.dumps(shlex.join(["exec", sys.executable, __file__, "serve"]))
    tools = project.options.backend.tools
    source = FINDER + "".join(map(functions_of, project.host.definitions))
    compiler = [tools.simulator.compiler, "-shared", "-fPIC", f"-DSERVE={serve}", f"-I{tools.include()}"]
    library = [*tools.link_flags(), "-ldl", "-o", vendor / "op_api/lib/libcust_opapi.so"]
    subprocess.run([*compiler, "-x", "c++", "-", "-x", "none", *library], input=source, text=True, check=True)
    Path("build_out/custom_opp_linux_any.run").write_text(
        'for word; do case "$word" in --install-path=/*) into="${word#*=}";; --quiet) ;; *) exit 1;; esac; done\n'
        'mkdir -p "${into:?would install into the toolkit}" && cp -r "$(dirname "$0")/vendors" "$into"\n'
    )


def serve():
    """Ends with the process group of the program or worker that started it."""
    project = Project(Path(os.environ["STAND_IN_PACKAGE"]), Options(choose_backend("sim")))
    with Builder([project]).serving() as variables:
        print(*variables.values(), flush=True)
        signal.pause()


{"build": build, "serve": serve}[sys.argv[1]]()
