"""`ascendc-hub doctor`."""

import json
import platform
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Exit, Option

from hub_kernel_ext.backends import choose_backend, describe_backend, simulator
from hub_kernel_ext.base.cache import cache_folder
from hub_kernel_ext.base.storage import JsonOutput
from hub_kernel_ext.base.words import documented, tr, tr_later
from hub_kernel_ext.cli.options import BackendOption, CannOption, SocOption
from hub_kernel_ext.runs.kernel import load_kernels
from hub_kernel_ext.toolchain.additions import Language, Target
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile

_TRIAL = """#include "kernel_operator.h"
__global__ __vector__ void trial(__gm__ int32_t* x) { x[1] = x[0] + 1; }
"""


@documented(tr("Say which back end is in use and why, build what it needs, and try a kernel on it."))
def doctor(
    backend: BackendOption = None,
    soc: SocOption = None,
    cann: CannOption = None,
    everything: Annotated[bool, Option("--everything", help=tr("Also build ahead for operators and PyTorch."))] = False,
    parity: Annotated[bool, Option("--parity", help=tr("Run the reference kernels on both back ends."))] = False,
    report: Annotated[Path, Option(metavar="R.json", help=tr("Where --parity writes."))] = Path("parity.json"),
) -> None:
    print(
        tr(
            "Python:   {python_version} on {system} {machine}",
            python_version=platform.python_version(),
            system=platform.system(),
            machine=platform.machine(),
        )
    )
    print(tr("Cache:    {cache_folder}", cache_folder=cache_folder()))
    print(describe_backend(backend, soc, cann), flush=True)
    options = Options(choose_backend(backend, soc, cann))
    options.backend.prepare()
    kernels = load_kernels(Build(options.sources_of(SourceFile.of_cell(_TRIAL)), Target.KERNELS, options))
    values = np.array([41, 0], np.int32)
    kernels["trial"][1](values).expect(values, [41, 42])
    print(tr("A trial kernel built, ran and gave the right answer."))
    if everything:
        _build_ahead(simulator(soc, cann))
    if parity:
        _compare_backends(report)


def _build_ahead(backend: Backend) -> None:
    """What later lessons would otherwise build on first use, once for each learner."""
    backend.prepare(Language.OPERATOR_HOST)
    backend.operators.built_ins()
    if find_spec("torch"):
        backend.torch.prepare()


def _compare_backends(path: Path) -> None:
    from hub_kernel_ext.cli.parity import parity_report, parity_table

    report_file = JsonOutput(
        tr_later("This would overwrite {path}, which is not a parity report. Choose another name."),
        ("version", "results"),
    )
    report_file.check(path)
    report = parity_report()
    report_file.write(path, json.dumps(report, indent=1).encode() + b"\n")
    print(
        tr(
            "\n{report}\n\nWrote {path}. Please attach it to an issue: it holds nothing personal.",
            report=parity_table(report),
            path=path,
        )
    )
    raise Exit(int(not all(each[name]["correct"] for each in report["results"] for name in ("sim", "npu"))))
