"""Runs the samples of each family of instructions."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from hub_kernel_ext.backends import core_counts, reporting
from hub_kernel_ext.cells.building import build_cell
from hub_kernel_ext.cli.parity.instruction_table import COUNT, DTYPES, FAMILIES, Sample
from hub_kernel_ext.cli.parity.kernels import SOURCES, built
from hub_kernel_ext.cli.parity.trial import Trial, Wrong
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.runs.kernel import Kernel
from hub_kernel_ext.runtime.arrays import Array, dtype_named
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

_CORE_EXCHANGES = ("SyncAll", "SyncAll-software", "CrossCoreSetFlag", "IBSet")
_NUMBERS = {sample: number for number, sample in enumerate(each for family in FAMILIES.values() for each in family)}

# By the back end's name and the samples in the build.
_builds: dict[tuple[str, Sequence[Sample]], dict[str, Kernel] | CompileError] = {}


def trials() -> Iterator[Trial]:
    trial = partial(Trial, "instructions")
    for family, samples in FAMILIES.items():
        yield from (trial(family, sample.name, partial(_run, sample, samples), 1) for sample in samples)
    yield from (trial("cores", name, partial(_exchange, how)) for how, name in enumerate(_CORE_EXCHANGES))
    yield trial("cube", "Mmad", _one_fractal, 1)


def _kernel_of(sample: Sample, family: Sequence[Sample], options: Options) -> Kernel:
    """One build for all is quickest. After a failure, smaller ones find which samples are to blame."""
    for samples in (tuple(_NUMBERS), family, (sample,)):
        if (key := (options.backend.name, samples)) not in _builds:
            text = "".join(['#include "bench.h"\n', *(each.kernel(f"sample{_NUMBERS[each]}") for each in samples)])
            try:
                _builds[key] = build_cell(options.sources_of(SourceFile.of_cell(text, SOURCES)), options).kernels
            except CompileError as error:
                _builds[key] = error
        if isinstance(made := _builds[key], dict):
            return made[f"sample{_NUMBERS[sample]}"]
        failure = made
    raise failure


def _run(sample: Sample, family: Sequence[Sample], options: Options) -> Array:
    source, result = (dtype_named(DTYPES[name]) for name in (sample.source, sample.result or sample.source))
    # All different, so that no order or choice is left open.
    a, b = (np.random.default_rng(seed).permutation(np.linspace(*sample.span, COUNT)).astype(source) for seed in (1, 2))
    wide = np.int64 if source.kind in "iu" else np.float64
    expected, d = np.ravel(sample.model(a.astype(wide), b.astype(wide))), np.zeros(COUNT, result)
    run = _kernel_of(sample, family, options)[1](a, b, d)
    run.expect(d[: expected.size], expected, sample.tolerance, sample.tolerance)
    if sample.prints not in run.stdout:
        raise Wrong(run.stdout)
    return d[: expected.size]


def _exchange(how: int, options: Options) -> None:
    cores = core_counts(reporting(options.backend).soc).vector
    slots, flags = np.zeros((2, cores, 8), np.int32), np.zeros((cores, 256), np.int32)
    run = built(SOURCES / "cores.asc", options).kernels["exchange"][cores](slots, flags, how)
    run.expect(slots[1], np.roll(np.arange(1, cores + 1), -1).repeat(8).reshape(cores, 8))


def _one_fractal(options: Options) -> Array:
    a, b = np.random.default_rng(0).integers(-8, 9, (2, 16, 16)).astype(np.float16)
    c = np.zeros((16, 16), np.float32)
    built(SOURCES / "cube.asc", options).kernels["one_fractal"][1](a, b, c).expect(c, a.astype(float) @ b)
    return c
