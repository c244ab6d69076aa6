"""`ascendc-hub doctor`."""

import platform
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Exit, Option

from hub_kernel_ext.backends import choose_backend, describe_backend, simulator, use_release
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.words import documented, tr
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
    parity: Annotated[bool, Option("--parity", help=tr("Try everything on both back ends, and report."))] = False,
    only: Annotated[
        list[str] | None,
        Option("--only", metavar="PART", help=tr("Limit --parity to this, such as projects or instructions/cast.")),
    ] = None,
    report: Annotated[Path, Option(metavar="R.json", help=tr("Where --parity writes."))] = Path("parity.json"),
) -> None:
    if only and not parity:
        raise UsageError(tr("--only belongs to --parity."))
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
    if everything:
        _build_ahead(simulator(soc, cann))
    if parity:
        # Its own trials go on after a failure, and the one below would not.
        use_release(cann)
        _compare_backends(report, only or ())
    options = Options(choose_backend(backend, soc, cann))
    options.backend.prepare()
    kernels = load_kernels(Build(options.sources_of(SourceFile.of_cell(_TRIAL)), Target.KERNELS, options))
    values = np.array([41, 0], np.int32)
    kernels["trial"][1](values).expect(values, [41, 42])
    print(tr("A trial kernel built, ran and gave the right answer."))


def _build_ahead(backend: Backend) -> None:
    """What later lessons would otherwise build on first use, once for each learner."""
    simulator("Ascend950").prepare(Language.ASCENDC)
    backend.prepare(Language.ASCENDC, Language.OPERATOR_HOST)
    backend.operators.built_ins()
    if find_spec("torch"):
        backend.torch.prepare()


def _compare_backends(path: Path, only: Sequence[str]) -> None:
    from hub_kernel_ext.cli.parity import report
    from hub_kernel_ext.cli.parity.runner import results_of
    from hub_kernel_ext.cli.parity.selection import chosen_trials

    trials, results = chosen_trials(only), []
    report.REPORT_FILE.check(path)
    device = choose_backend("npu")
    print(f"\n{report.heading()}", flush=True)
    try:
        for result in results_of(trials):
            results.append(result)
            print(report.row_of(result), flush=True)
    finally:
        # An interrupted comparison still has something to tell.
        report.write_report(path, device, results, is_complete=len(results) == len(trials))
        print(
            tr(
                "\n{report}\nWrote {path}. Please attach it to an issue: it holds no path and no name.",
                report=report.summary(results),
                path=path,
            )
        )
    raise Exit(int(any(map(report.has_failed, results))))
