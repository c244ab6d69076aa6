"""Which headers a source starts from, precompiled."""

from ascendc_sim.forwarding import forwarded
from hub_kernel_ext.toolchain.sources import Sources

LANGUAGE, KERNEL, PROGRAM = "ascendc_sim/language.h", "kernel_operator.h", "ascendc_sim/program_prelude.h"
OPERATOR_HOST = "ascendc_sim/operator_host_prelude.h"
TORCH = ("ATen/ATen.h", "torch/library.h", "algorithm", "cmath", "fstream", "iomanip", "iostream", "random")
_SLOW_HEADERS = {"algorithm", "cmath", "fstream", "iomanip", "iostream", "iterator", "random", "string", "vector"}


def includes_kernel_api(sources: Sources) -> bool:
    return any(KERNEL in (name, forwarded().get(name)) for name in filter(None, sources.outside_includes))


def header_for(sources: Sources) -> str:
    """The largest that hides no missing `#include "kernel_operator.h"`."""
    if not includes_kernel_api(sources):
        return LANGUAGE
    return PROGRAM if sources.outside_includes & _SLOW_HEADERS else KERNEL
