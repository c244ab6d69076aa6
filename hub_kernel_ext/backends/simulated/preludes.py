"""Which headers a source starts from, precompiled."""

import re
from functools import cache

from ascendc_front_end.model import Threads
from ascendc_sim.build import ROOT
from ascendc_sim.forwarding import forwarded
from hub_kernel_ext.toolchain.sources import Sources

LANGUAGE, KERNEL, PROGRAM = "ascendc_sim/language.h", "kernel_operator.h", "ascendc_sim/program_prelude.h"
C_API = "c_api/asc_simd.h"
SIMT_API, _SIMT = "simt_api/asc_simt.h", "ascendc_sim/simt/prelude.h"
_FOR_THREADS = {"kernels": "ascendc_sim/simt/kernels.h", "functions": "ascendc_sim/simt/marks.h"}
OPERATOR_HOST = "ascendc_sim/operator_host_prelude.h"
TORCH = ("ATen/ATen.h", "torch/library.h", "algorithm", "cmath", "fstream", "iomanip", "iostream", "random")
PYBIND = "torch/csrc/utils/pybind.h"
_SLOW_HEADERS = {"algorithm", "cmath", "fstream", "iomanip", "iostream", "iterator", "random", "string", "vector"}
_INTRINSICS, _POINTER_INTRINSICS = "ascendc_sim/intrinsics.h", "ascendc_sim/pointer_intrinsics.h"
_POINTERS = "ascendc_sim/pointers.h"
_ON_CHIP_SPACES = ("__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__biasbuf__", "__fbuf__")
_DEFINED_NAME = re.compile(r"^(?:ASC_(?:INTRINSIC|API) \w+|using) (\w+)", re.MULTILINE)
_LISTED_NAMES = re.compile(r"(?:^|\) )ASC_[A-Z_]+\(([a-z]\w*(?:, (?:copy|load)_\w+)?)", re.MULTILINE)


def includes_kernel_api(sources: Sources) -> bool:
    return any(
        name == C_API or KERNEL in (name, forwarded().get(name)) for name in filter(None, sources.outside_includes)
    )


def header_for(sources: Sources) -> str:
    """The largest that hides no missing `#include "kernel_operator.h"`."""
    if not includes_kernel_api(sources):
        return _SIMT if SIMT_API in sources.outside_includes else LANGUAGE
    if sources.outside_includes & _SLOW_HEADERS:
        return PROGRAM
    return C_API if C_API in sources.outside_includes else KERNEL


def torch_headers(sources: Sources) -> tuple[str, ...]:
    return (*TORCH, PYBIND) if sources.mentions("PYBIND11_MODULE") else TORCH


def intrinsics_for(sources: Sources, threads: Threads) -> str:
    """The includes for those that the source names. Other sources keep such short names for themselves."""
    takes_pointers = sources.mentions(*_ON_CHIP_SPACES) and sources.mentions(*_names_in(_POINTER_INTRINSICS))
    headers = [_INTRINSICS] * sources.mentions(*_names_in(_INTRINSICS)) + [_POINTER_INTRINSICS] * takes_pointers
    headers += [_POINTERS] * sources.mentions(*_ON_CHIP_SPACES)
    headers += [_FOR_THREADS[threads]] if threads else []
    return "".join(f"#include <{header}>\n" for header in headers)


@cache
def _names_in(header: str) -> frozenset[str]:
    text = (ROOT / "include" / header).read_text(encoding="utf-8")
    listed = (name for row in _LISTED_NAMES.findall(text) for name in row.split(", "))
    return frozenset([*_DEFINED_NAME.findall(text), *listed]) - {"name"}
