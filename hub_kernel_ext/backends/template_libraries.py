"""Where ATVC and ATVOSS come from: ours, unless a variable names the vendor's for an NPU.

The headers that the language-model lessons share are found in the same way.
"""

import os
from pathlib import Path

from hub_kernel_ext.backends.chips import family_of
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.sources import Sources

_LIBRARIES = ("atvc", "atvoss")
_ALWAYS_OURS = (KERNELS / "template_support", KERNELS / "llm")


def own_folders() -> list[Path]:
    return [*(KERNELS / library for library in _LIBRARIES), *_ALWAYS_OURS]


def device_folders() -> list[Path]:
    folders = (_vendor_folder(each) if os.environ.get(_variable(each)) else KERNELS / each for each in _LIBRARIES)
    return [*filter(None, folders), *_ALWAYS_OURS]


def check_vendor_libraries(sources: Sources, soc: str) -> None:
    """Explains a build for an NPU that cannot succeed, which the compiler would blame on a missing header."""
    missing = sorted(filter(None, sources.outside_includes))
    for library in _LIBRARIES:
        header = next((name for name in missing if (KERNELS / library / name).is_file()), None)
        if header and not _vendor_folder(library):
            variable = _variable(library)
            state = tr("{folder} has no {library}.h", folder=os.environ.get(variable), library=library)
            facts = {"header": header, "name": library.upper(), "variable": variable, "state": state}
            raise UsageError(
                tr(
                    "On an NPU, {header} comes from the vendor's {name}, which {variable} names, and {state}. "
                    "Set it to the include folder of https://gitcode.com/cann/{library}, or unset it to use ours.",
                    library=library,
                    **facts,
                )
            )
    names_950 = any({"Atvoss", "DAV_3510"} <= set(file.tokens.names) for file in sources.learner_files)
    if names_950 and _vendor_folder("atvoss") and family_of(soc).architecture != "dav-3510":
        raise UsageError(
            tr(
                "The vendor's ATVOSS targets Ascend 950, and this NPU is an {soc}. Unset ATVOSS_PATH to use ours.",
                soc=soc,
            )
        )


def _variable(library: str) -> str:
    return f"{library.upper()}_PATH"


def _vendor_folder(library: str) -> Path | None:
    """The variable may name a checkout or its include folder."""
    named = os.environ.get(_variable(library))
    candidates = [Path(named).absolute(), Path(named, "include").absolute()] if named else []
    return next((folder for folder in candidates if os.path.isfile(folder / f"{library}.h")), None)
