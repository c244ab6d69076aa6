"""Finds the installed CANN toolkit."""

import os
import platform
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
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
_OF_THE_SHELL = {"_", "SHLVL", "PWD", "OLDPWD"}
_VERSION_FILES = (f"{_PLATFORM}/ascend_toolkit_install.info", "compiler/version.info", "toolkit/version.info")
_VERSION = re.compile(r"^version=((\d{1,3})\.(\d{1,3})[\w.-]*)", re.IGNORECASE | re.MULTILINE)


class Version(NamedTuple):
    text: str
    major: int
    minor: int


@dataclass(frozen=True)
class Cann:
    home: Path
    compiler: Path
    acl_library: Path
    variables: dict[str, str]  # what its set_env.sh changes

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.variables}


def _named_homes() -> list[Path]:
    return [Path(os.environ[name]) for name in HOME_VARIABLES if os.environ.get(name)]


def _find_home() -> Path | None:
    prefixes = ("/usr/local/Ascend", os.path.expanduser("~/Ascend"))
    usual = [Path(prefix, folder) for prefix in prefixes for folder in ("cann", "ascend-toolkit/latest")]
    return next((folder.absolute() for folder in _named_homes() or usual if os.path.isdir(folder)), None)


def installed_version() -> Version | None:
    """Also of a toolkit that has no device."""
    if home := _find_home():
        for name in _VERSION_FILES:
            with suppress(OSError):
                if found := _VERSION.search((home / name).read_text(errors="replace")):
                    return Version(found[1], int(found[2]), int(found[3]))
    return None


def find_cann() -> Cann:
    """Raises UsageError, saying what is missing."""
    if (home := _find_home()) is None:
        looked = commas(_named_homes()) or tr("/usr/local/Ascend or ~/Ascend")
        raise UsageError(
            tr("the CANN toolkit was not found in {looked}. Install it, or set ASCEND_HOME_PATH.", looked=looked)
        )
    variables = _variables_of(home)
    folders = [*(str(home / folder) for folder in _COMPILER_FOLDERS), variables.get("PATH", os.environ.get("PATH", ""))]
    compiler = shutil.which("bisheng", path=os.pathsep.join(folders))
    if compiler is None:
        raise UsageError(
            tr("the CANN toolkit in {home} has no bisheng compiler. CANN 8.5 or later is needed.", home=home)
        )
    library = next((home / name for name in _ACL_LIBRARIES if (home / name).exists()), None)
    if library is None:
        raise UsageError(tr("the CANN toolkit in {home} has no lib64/libacl_rt.so or lib64/libascendcl.so.", home=home))
    return Cann(home, Path(compiler), library, variables)


def _variables_of(home: Path) -> dict[str, str]:
    # Before CANN 8.5 the script stands beside the home folder, not in it.
    script = next((path for path in (home / "set_env.sh", home.parent / "set_env.sh") if path.exists()), None)
    if script is None:
        return {}
    succeeded, output = run_tool(["bash", "-c", 'source "$0" >/dev/null 2>&1; env -0', str(script)])
    if not succeeded:
        raise UsageError(tr("{script} failed.", script=script))
    after = dict(line.split("=", 1) for line in output.split("\0") if "=" in line)
    changed = {name for name, value in after.items() if os.environ.get(name) != value} - _OF_THE_SHELL
    return {
        name: value
        for name, value in after.items()
        if name in changed or name.startswith("ASCEND_") or name.endswith("PATH")
    }
