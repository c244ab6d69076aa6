"""The NPU as a back end: CANN's compiler and ACL library, as CANN's documentation describes them."""

import os
import platform
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.toolchain import template_libraries
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.cache import digest
from hub_kernel_ext.toolchain.chips import architecture_of
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tools import run_tool

HOME_VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_INSTALL_PATH")
_PLATFORM = f"{platform.machine()}-linux"
_COMPILER_FOLDERS = (
    f"{_PLATFORM}/ccec_compiler/bin",
    f"{_PLATFORM}/bin",
    "bin",
    "compiler/bin",
    "tools/bisheng_compiler/bin",
)
_ACL_LIBRARIES = ("lib64/libacl_rt.so", "lib64/libascendcl.so")


@dataclass(frozen=True)
class Cann:
    home: Path
    compiler: Path
    acl_library: Path
    variables: dict[str, str]  # what its set_env.sh changes


def find_cann() -> Cann:
    """Raises UsageError, saying what is missing."""
    named = [Path(os.environ[name]) for name in HOME_VARIABLES if os.environ.get(name)]
    prefixes = (Path("/usr/local/Ascend"), Path.home() / "Ascend")
    usual = [prefix / folder for prefix in prefixes for folder in ("cann", "ascend-toolkit/latest")]
    home = next((folder.absolute() for folder in named or usual if os.path.isdir(folder)), None)
    if home is None:
        looked = ", ".join(map(str, named)) or "/usr/local/Ascend or ~/Ascend"
        raise UsageError(f"the CANN toolkit was not found in {looked}. Install it, or set ASCEND_HOME_PATH.")
    variables = _variables_of(home)
    folders = [*(str(home / folder) for folder in _COMPILER_FOLDERS), variables.get("PATH", os.environ.get("PATH", ""))]
    compiler = shutil.which("bisheng", path=os.pathsep.join(folders))
    if compiler is None:
        raise UsageError(f"the CANN toolkit in {home} has no bisheng compiler. CANN 8.5 or later is needed.")
    library = next((home / name for name in _ACL_LIBRARIES if (home / name).exists()), None)
    if library is None:
        raise UsageError(f"the CANN toolkit in {home} has no {' or '.join(_ACL_LIBRARIES)}.")
    return Cann(home, Path(compiler), library, variables)


def _variables_of(home: Path) -> dict[str, str]:
    # Before CANN 8.5 the script stands beside the home folder, not in it.
    script = next((path for path in (home / "set_env.sh", home.parent / "set_env.sh") if path.exists()), None)
    if script is None:
        return {}
    succeeded, output = run_tool(["bash", "-c", 'source "$0" >/dev/null 2>&1; env -0', str(script)])
    if not succeeded:
        raise UsageError(f"{script} failed.")
    after = dict(line.split("=", 1) for line in output.split("\0") if "=" in line)
    return {name: value for name, value in after.items() if name.startswith("ASCEND_") or name.endswith("PATH")}


class NpuBackend(Backend):
    name = "npu"

    def __init__(self, cann: Cann, soc: str) -> None:
        self.cann, self.soc = cann, soc
        self.toolkit = f"CANN in {cann.home}"
        status = cann.compiler.stat()
        self.fingerprint = digest(cann.home.resolve(), cann.compiler, status.st_size, status.st_mtime_ns, soc)

    def library_folders(self) -> Sequence[Path]:
        return template_libraries.vendor_folders()

    def command(self, target: Target, sources: Sources, flags: Sequence[str], main: str, output: str) -> list[str]:
        template_libraries.check_vendor_libraries(sources, self.soc)
        return [
            *(str(self.cann.compiler), "-x", "asc", f"--npu-arch={architecture_of(self.soc)}", "-std=c++17", "-O2"),
            *([] if target is Target.PROGRAM else ["-fPIC", "-shared"]),
            *(main, "-o", output, *flags),
            *(f"-L{self.cann.home / 'lib64'}", "-ltiling_api", "-lregister", "-lplatform", "-lm", "-ldl"),
        ]

    def acl_library(self) -> Path:
        return self.cann.acl_library

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.cann.variables}
