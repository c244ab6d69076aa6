"""bisheng needs a flag for SIMT kernels, and must not get it for the SIMT functions of SIMD kernels."""

import subprocess
import sys

import numpy as np
import stand_in
from helpers import build

KERNEL = """#include "simt_api/asc_simt.h"
__global__ void number(int* y) {
  extern __ubuf__ int tile[];
  tile[threadIdx.y] = blockIdx.x * blockDim.y + threadIdx.y;
  y[tile[threadIdx.y]] = tile[threadIdx.y];
}"""
FUNCTION = """#include "simt_api/asc_simt.h"
__simt_vf__ inline void fill(__gm__ int* y) { y[threadIdx.x] = threadIdx.x; }
__global__ __vector__ void number(__gm__ int* y) { asc_vf_call<fill>(dim3(8), y); }"""


def test_only_simt_kernels_get_the_flag(toolkit, tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN_SOC", "Ascend950PR_9579")
    (tmp_path / "kernel.asc").write_text(KERNEL)
    (tmp_path / "function.asc").write_text(FUNCTION)
    script = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_line_magic("load_ext", "hub_kernel_ext")
for name in ("kernel", "function"):
    shell.run_cell_magic("ascendc", "--backend npu", open(f"{name}.asc").read())
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert ["--enable-simt" in each for each in stand_in.calls(toolkit, "bisheng")[-2:]] == [True, False]


def test_an_exported_project_has_the_flag_and_the_threads(tmp_path):
    y = np.full(8, -1, np.int32)
    build(KERNEL, "--soc Ascend950").number[2, (1, 4), 16](y).expect(y, np.arange(8)).export(tmp_path)
    assert "--enable-simt" in (tmp_path / "CMakeLists.txt").read_text()
    assert "number<<<dim3(2), dim3(1, 4), 16, host::stream>>>(y);" in (tmp_path / "main.asc").read_text()
