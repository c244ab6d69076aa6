"""`ascendc-hub doctor`."""

import json
import platform
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Exit, Option

from hub_kernel_ext.backends import choose_backend, describe_backend
from hub_kernel_ext.cli.options import BackendOption, SocOption
from hub_kernel_ext.runtime.kernel import load_kernels
from hub_kernel_ext.storage import JsonOutput
from hub_kernel_ext.toolchain.backend import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.cache import cache_folder
from hub_kernel_ext.toolchain.chips import DEFAULT_SOC
from hub_kernel_ext.toolchain.simulated import SimulatedBackend
from hub_kernel_ext.toolchain.sources import SourceFile

_TRIAL = """#include "kernel_operator.h"
__global__ __vector__ void trial(__gm__ int32_t* x) { x[1] = x[0] + 1; }
"""


def doctor(
    backend: BackendOption = None,
    soc: SocOption = None,
    everything: Annotated[bool, Option("--everything", help="Also build ahead for operators and PyTorch.")] = False,
    parity: Annotated[bool, Option("--parity", help="Run the reference kernels on both back ends.")] = False,
    report: Annotated[Path, Option(metavar="R.json", help="Where --parity writes.")] = Path("parity.json"),
) -> None:
    """Say which back end is in use and why, build what it needs, and try a kernel on it."""
    print(f"Python:   {platform.python_version()} on {platform.system()} {platform.machine()}")
    print(f"Cache:    {cache_folder()}")
    print(describe_backend(backend, soc), flush=True)
    options = Options(choose_backend(backend, soc))
    options.backend.prepare()
    kernels = load_kernels(Build(options.sources_of(SourceFile.of_cell(_TRIAL)), Target.KERNELS, options))
    values = np.array([41, 0], np.int32)
    kernels["trial"][1](values).expect(values, [41, 42])
    print("A trial kernel built, ran and gave the right answer.")
    if everything:
        _build_ahead(SimulatedBackend(soc or DEFAULT_SOC))
    if parity:
        _compare_backends(report)


def _build_ahead(backend: SimulatedBackend) -> None:
    """What later lessons would otherwise build on first use, once for each learner."""
    from hub_kernel_ext.operators import host, linking
    from hub_kernel_ext.pytorch import installed

    backend.simulator.precompiled(host.PRELUDE)
    linking.builtin_library(backend)
    if find_spec("torch"):
        installed.precompiled_header(backend)
        installed.device_library(backend)


def _compare_backends(path: Path) -> None:
    from hub_kernel_ext.hardware.parity import parity_report, parity_table

    report_file = JsonOutput("parity report", ("version", "results"))
    report_file.check(path)
    report = parity_report()
    report_file.write(path, json.dumps(report, indent=1).encode() + b"\n")
    print(f"\n{parity_table(report)}\n\nWrote {path}. Please attach it to an issue: it holds nothing personal.")
    raise Exit(int(not all(each[name]["correct"] for each in report["results"] for name in ("sim", "npu"))))
