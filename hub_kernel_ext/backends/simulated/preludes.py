"""Which headers a source starts from, precompiled."""

from hub_kernel_ext.toolchain.sources import Sources

LANGUAGE, KERNEL, PROGRAM = "ascendc_sim/language.h", "kernel_operator.h", "ascendc_sim/program_prelude.h"
OPERATOR_HOST = "ascendc_sim/operator_host_prelude.h"
TORCH = ("ATen/ATen.h", "torch/library.h", "algorithm", "cmath", "fstream", "iomanip", "iostream", "random")
_SLOW_HEADERS = {"algorithm", "cmath", "fstream", "iomanip", "iostream", "iterator", "random", "string", "vector"}


def header_for(sources: Sources) -> str:
    """The largest that hides no missing `#include "kernel_operator.h"`."""
    if KERNEL not in sources.outside_includes:
        return LANGUAGE
    return PROGRAM if sources.outside_includes & _SLOW_HEADERS else KERNEL
