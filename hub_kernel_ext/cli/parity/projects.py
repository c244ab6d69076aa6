"""One of each kind of project, since each is built and linked in a way of its own."""

import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext import aclnn
from hub_kernel_ext.backends import bisheng_folder, policy_of
from hub_kernel_ext.backends.routes import demonstrating
from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.cli.parity.kernels import SOURCES, add, built, reference_kernel
from hub_kernel_ext.cli.parity.trial import Trial, Wrong
from hub_kernel_ext.hardware.standalone import MAIN
from hub_kernel_ext.operators.function import operators_of
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.pytorch.importing import import_torch
from hub_kernel_ext.pytorch.latest import last_run
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.tools import run_tool

_X = np.linspace(-3, 3, 7000, dtype=np.float32).reshape(70, 100)
_BUILT_INS: dict[str, tuple[Callable[[], Any], Any]] = {
    "add": (lambda: aclnn.add(_X, _X[0], 2), _X + 2 * _X[0].astype(float)),
    "abs": (lambda: aclnn.abs(_X), np.abs(_X)),
    "muls": (lambda: aclnn.muls(_X, 0.5), _X / 2),
    "reduce_sum": (lambda: aclnn.reduce_sum(_X, [1]), _X.astype(float).sum(axis=1)),
    "foreach_add_list_v2": (lambda: aclnn.foreach_add_list_v2([_X], [_X], 2.0), [3 * _X]),
}


def trials() -> Iterator[Trial]:
    trial = partial(Trial, "projects")
    yield trial("kernel", "add", partial(add, 16384, 8, 256))
    yield trial("program", "rms_norm", partial(_program, SOURCES / "rms_norm.asc"))
    yield trial("operator", "from-python", _operator)
    yield trial("operator", "from-program", _operator_in_program)
    yield from (trial("aclnn", name, partial(_built_in, name)) for name in _BUILT_INS)
    yield trial("aclnn", "from-program", partial(_program, SOURCES / "call_operator.asc"))
    yield trial("pytorch", "kernel", _torch_kernel)
    yield trial("pytorch", "asdsip", _torch_asdsip)
    yield trial("atvc", "reduce_sum", partial(_program, SOURCES / "atvc_sum.asc", folder=KERNELS))
    yield trial("atvoss", "muls", partial(_program, KERNELS / "atvoss_muls.asc"))
    yield trial("export", "add", _export)


def _program(path: Path, options: Options, folder: Path | None = None) -> None:
    """It checks its own result, and says so by its exit status."""
    build = built(path, replace(options, include_folders=[folder] if folder else [])).program
    assert build is not None
    if (outcome := Program(build).run()).record.exit_status and not outcome.record.has_errors:
        raise Wrong(outcome.record.stdout)
    finish(outcome)


def _operator(options: Options) -> Array:
    project = Project(KERNELS / "clamp", options)
    return np.asarray(operators_of(project, lambda: project)["clamp"](_X, min=0.5).expect(np.maximum(_X, 0.5)))


def _operator_in_program(options: Options) -> None:
    _program(SOURCES / "call_operator.asc", replace(options, defines=["OWN_OPERATOR"], operators=[KERNELS / "clamp"]))


def _built_in(name: str, options: Options) -> Array:
    call, expected = _BUILT_INS[name]
    # These functions take no back end. A demonstration's is the simulator of the device's chip.
    with nullcontext() if policy_of(options.backend) else demonstrating():
        return np.asarray(call().expect(expected, atol=1e-3))


def _torch_kernel(options: Options) -> None:
    torch = import_torch()
    built(KERNELS / "atvc_reduce_sum_torch.asc", options)
    total = torch.ops.ascendc_ops.sum(torch.from_numpy(_X).npu(), (0,))
    last_run().expect(total, _X.astype(float).sum(axis=0, keepdims=True), atol=1e-3)


def _torch_asdsip(options: Options) -> None:
    torch, x = import_torch(), (_X + 1j * _X[::-1]).astype(np.complex64)
    built(KERNELS / "torch_sip/asd_mul.cpp", options)
    square = torch.ops.torch_sip.asd_mul(torch.from_numpy(x).npu(), torch.from_numpy(x).npu())
    last_run().expect(square, x.astype(complex) ** 2, atol=1e-4)


def _export(options: Options) -> None:
    """On a device, by the commands in the project's own README."""
    x = np.arange(16384, dtype=np.float32)
    z = np.zeros_like(x)
    run = reference_kernel("add", options)[8](x, x.copy(), z, {"length": x.size, "tile": 256}).expect(z, 2 * x)
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as name:
        folder = run.export(name)
        if tools := bisheng_folder(options.backend):
            lines = (folder / "README.md").read_text(encoding="utf-8").splitlines()
            compiler, *arguments = shlex.split(next(line for line in lines if line.startswith("bisheng ")))
            commands = [[str(tools / compiler), *arguments], [str(folder / "demo")]]
        else:
            build, commands = built(folder / MAIN, options).program, []
            assert build is not None
            finish(Program(build, folder=folder).run())
        for command in [*commands, [sys.executable, "check.py"]]:
            succeeded, output = run_tool(command, options.backend.environment(), folder)
            if not succeeded:
                raise Wrong(f"{Path(command[0]).name}: {output}")
