"""Where ATVC and ATVOSS come from: ours on the simulator, and the vendor's on an NPU."""

import os
from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.paths import KERNELS
from hub_kernel_ext.toolchain.chips import architecture_of
from hub_kernel_ext.toolchain.sources import Sources

_LIBRARIES = ("atvc", "atvoss")
_SUPPORT = KERNELS / "template_support"


def own_folders() -> list[Path]:
    return [*(KERNELS / library for library in _LIBRARIES), _SUPPORT]


def vendor_folders() -> list[Path]:
    return [*filter(None, map(_vendor_folder, _LIBRARIES)), _SUPPORT]


def check_vendor_libraries(sources: Sources, soc: str) -> None:
    """Explains a build for an NPU that cannot succeed, which the compiler would blame on a missing header."""
    missing = sorted(filter(None, sources.outside_includes))
    for library in _LIBRARIES:
        header = next((name for name in missing if (KERNELS / library / name).is_file()), None)
        if header and not _vendor_folder(library):
            variable = _variable(library)
            state = f"{os.environ[variable]} has no {library}.h" if os.environ.get(variable) else "it is not set"
            raise UsageError(
                f"On an NPU, {header} comes from the vendor's {library.upper()}, which {variable} names, and {state}. "
                f"Set it to the include folder of https://gitcode.com/cann/{library}, or use `--backend sim`."
            )
    names_950 = any({"Atvoss", "DAV_3510"} <= set(file.outline.names) for file in sources.learner_files)
    if names_950 and architecture_of(soc) != "dav-3510":
        raise UsageError(f"The vendor's ATVOSS targets Ascend 950, and this NPU is an {soc}. Use `--backend sim`.")


def _variable(library: str) -> str:
    return f"{library.upper()}_PATH"


def _vendor_folder(library: str) -> Path | None:
    """The variable may name a checkout or its include folder."""
    named = os.environ.get(_variable(library))
    candidates = [Path(named).absolute(), Path(named, "include").absolute()] if named else []
    return next((folder for folder in candidates if os.path.isfile(folder / f"{library}.h")), None)
