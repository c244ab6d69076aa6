"""The reference kernels, at sizes whose times say how good the cost model is."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.cells.rehearsals import build_to_rehearse
from hub_kernel_ext.cli.parity.trial import Trial
from hub_kernel_ext.runs.kernel import Kernel
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

SOURCES = Path(__file__).with_name("sources")
_ADD_CASE = "{} floats, tile {}"  # the report comes to us, so it is the same in every language
_M, _N, _K = 512, 1024, 512


def trials() -> Iterator[Trial]:
    for length, blocks, tile in ((16384, 8, 256), (1 << 20, 1, 4096), (1 << 20, 32, 128), (1 << 23, 32, 4096)):
        yield Trial("kernels", "add", _ADD_CASE.format(length, tile), partial(add, length, blocks, tile), blocks)
    for length, dtype in ((1, "float32"), (1000, "float16"), (1_000_003, "int32")):
        yield Trial("kernels", "clamp", f"{length} {dtype}", partial(_clamp, length, dtype), 40)
    yield Trial("kernels", "softmax", "2048x100", _softmax, 8)
    yield Trial("kernels", "matmul", f"{_M}x{_N}x{_K}", partial(_product, is_fused=False), 8)
    yield Trial("kernels", "matmul_leaky_relu", f"{_M}x{_N}x{_K}", partial(_product, is_fused=True), 8)


def built(path: Path, options: Options) -> Built:
    return build_to_rehearse(options.sources_of(SourceFile.of_path(path)), options)


def reference_kernel(name: str, options: Options) -> Kernel:
    (kernel,) = built(KERNELS / f"{name}.asc", options).kernels.values()
    return kernel


def add(length: int, blocks: int, tile: int, options: Options) -> Array:
    x, y = np.random.default_rng(0).normal(size=(2, length)).astype(np.float32)
    z = np.zeros(length, np.float32)
    reference_kernel("add", options)[blocks](x, y, z, {"length": length, "tile": tile}).expect(z, x.astype(float) + y)
    return z


def _clamp(length: int, dtype: str, options: Options) -> Array:
    x = np.random.default_rng(0).normal(0, 9, length).astype(dtype)
    y, clamp = np.zeros_like(x), reference_kernel("clamp", options).instantiate(x.dtype)
    clamp[40](x, y, -5, 5, {"length": length, "tile": 2048}).expect(y, np.clip(x, -5, 5))
    return y


def _softmax(options: Options) -> Array:
    x = np.random.default_rng(0).normal(size=(2048, 100)).astype(np.float32)
    y, powers = np.zeros_like(x), np.exp(x.astype(float))
    plan = {"rows": 2048, "columns": 100, "tileRows": 64, "scratchBytes": 32768}
    run = reference_kernel("softmax", options).instantiate("float")[8](x, y, plan)
    run.expect(y, powers / powers.sum(axis=1, keepdims=True), rtol=1e-4)
    return y


def _product(options: Options, *, is_fused: bool) -> Array:
    generator = np.random.default_rng(0)
    a, b = (generator.integers(-8, 9, shape).astype(np.float16) for shape in ((_M, _K), (_K, _N)))
    c, product = np.zeros((_M, _N), np.float32), a.astype(np.float32) @ b.astype(np.float32)
    if is_fused:
        bias, workspace = generator.integers(-50, 50, _N).astype(np.float32), np.zeros(16 << 20, np.uint8)
        run = reference_kernel("matmul_leaky_relu", options)[8](a, b, bias, c, workspace, _M, _N, _K)
        run.expect(c, np.maximum(product + bias, (product + bias) / 8))
    else:
        reference_kernel("matmul", options)[8](a, b, c, _M, _N, _K).expect(c, product)
    return c
