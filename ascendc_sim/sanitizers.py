"""How the library is built and run under g++'s AddressSanitizer and UndefinedBehaviorSanitizer."""

import os
import subprocess
from functools import cache
from pathlib import Path

# Names a folder. A process then writes its report to a file there, and not to its standard error.
REPORTS_VARIABLE = "ASCENDC_SIM_SANITIZER_REPORTS"

_CHECKS = "-fsanitize=address,undefined,float-cast-overflow"
# The library's assertions catch an index that is past a container's size and within its capacity.
COMPILE_FLAGS = (_CHECKS, "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS", "-g1", "-fno-omit-frame-pointer")
# As a shared library beside libasan, libubsan ignores log_path.
LINK_FLAGS = (_CHECKS, "-static-libubsan", "-Wl,--exclude-libs,libubsan.a")

_ADDRESS_OPTIONS = (
    # Python frees little at its end, and a core that a finding stops is not unwound.
    "detect_leaks=0",
    # It would move variables off a core's stack, and the pointer hooks know them by their being on it.
    "detect_stack_use_after_return=0",
    # The library makes findings of these, on a stack of its own.
    *("handle_segv=0", "handle_sigbus=0", "handle_sigfpe=0", "use_sigaltstack=0"),
)


def environment(compiler: str, library: Path) -> dict[str, str]:
    """For a process in which `library` takes the place of the one that its code was linked with."""
    folder = os.environ.get(REPORTS_VARIABLE)
    log = [f'log_path="{Path(folder, "report").absolute()}"'] if folder else []
    return {
        "LD_PRELOAD": f"{_address_runtime(compiler)}:{library}",
        "ASAN_OPTIONS": ":".join([*_ADDRESS_OPTIONS, *log]),
        "UBSAN_OPTIONS": ":".join(["print_stacktrace=1", *log]),
    }


@cache
def _address_runtime(compiler: str) -> str:
    return subprocess.check_output([compiler, "-print-file-name=libasan.so"], text=True).strip()
