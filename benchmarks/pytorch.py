"""From an edit of a PyTorch extension to its result, against torch.utils.cpp_extension."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks.harness import Ratio, medians, run_cell
from hub_kernel_ext import KernelError, import_torch

# Host code only, since cpp_extension cannot compile Ascend C.
SOURCE = """#include <torch/extension.h>

at::Tensor twice(const at::Tensor& x) {
  TORCH_CHECK(x.scalar_type() == at::kFloat, "expected float32");
  return at::empty_like(x).copy_(x).mul_(2);
}

TORCH_LIBRARY(NAME, m) { m.def("twice(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(NAME, PrivateUse1, m) { m.impl("twice", &twice); }
"""
FRAGILE = """#include <torch/extension.h>

at::Tensor twice(const at::Tensor& x, bool crashes) {
  if (crashes) std::abort();
  return at::empty_like(x).copy_(x).mul_(2);
}

TORCH_LIBRARY(fragile, m) { m.def("twice(Tensor x, bool crashes) -> Tensor"); }
TORCH_LIBRARY_IMPL(fragile, PrivateUse1, m) { m.impl("twice", &twice); }
"""


def ratios() -> Iterator[Ratio]:
    torch = import_torch()
    from torch.utils.cpp_extension import load_inline

    # cpp_extension looks for ninja on the PATH.
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    x = torch.arange(65536.0)

    def check(name: str) -> None:
        assert getattr(torch.ops, name).twice(x.npu()).cpu().equal(2 * x)

    # Each edit gets a new namespace, since with cpp_extension a second definition aborts the process.
    def ours() -> None:
        name = f"edit_{uuid.uuid4().hex}"
        run_cell("ascendc", "", SOURCE.replace("NAME", name))
        check(name)

    def theirs() -> None:
        name = f"edit_{uuid.uuid4().hex}"
        with tempfile.TemporaryDirectory() as folder:
            load_inline(name, SOURCE.replace("NAME", name), is_python_module=False, build_directory=folder)
        check(name)

    cell, extension = medians(ours, theirs, rounds=3)
    yield Ratio("Changed `TORCH_LIBRARY` cell, to its result", cell, "`cpp_extension.load_inline`", extension, 0.08)
    yield _recovery(torch)


def _recovery(torch: Any) -> Ratio:
    run_cell("ascendc", "", FRAGILE)
    x, waits = torch.ones(8).npu(), []
    for _ in range(5):
        with suppress(KernelError):
            torch.ops.fragile.twice(x, True)
            raise AssertionError
        started = time.perf_counter()
        assert torch.ops.fragile.twice(x, False).cpu().sum() == 16
        waits.append(time.perf_counter() - started)
    (importing,) = medians(lambda: subprocess.check_call([sys.executable, "-c", "import torch"]), rounds=3)
    return Ratio("The call after a crash in an operator", statistics.median(waits), "Importing torch", importing, 0.1)
