"""The torch_sip bindings over the AscendSiP stand-in, against NumPy."""

import itertools
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, cell, kinds

from hub_kernel_ext import KernelError, last_run
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.paths import KERNELS


@pytest.fixture(scope="module")
def sip(torch):
    cell(Path(__file__).with_name("sip_by_hand.asc").read_text(), f"-I {shlex.quote(str(KERNELS / 'torch_sip'))}")
    return torch.ops.torch_sip


@pytest.fixture
def random(torch):
    generator = torch.Generator().manual_seed(0)
    return lambda *shape: torch.randn(shape, dtype=torch.complex64, generator=generator)


def exact(tensor):
    return tensor.cpu().resolve_conj().numpy().astype(np.complex128)


def assert_close(actual, expected, tolerance=1e-5):
    assert kinds(last_run()) == []
    np.testing.assert_allclose(exact(actual), expected, atol=tolerance * np.abs(expected).max(initial=1), rtol=0)


@pytest.mark.parametrize("shape", [(), (0,), (1,), (10, 10), (1023,), (1025,), (41, 1031)])
def test_mul(sip, random, shape):
    x, y = random(*shape), random(*shape)
    assert_close(sip.asd_mul(x.npu(), y.npu()), exact(x) * exact(y))


def test_mul_of_views(sip, random):
    x, y = random(5, 5).npu(), random(9, 5).npu()
    assert_close(sip.asd_mul(x.t().conj(), y[2:7]), exact(x).T.conj() * exact(y)[2:7])


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_mul_in_half_precision(sip, torch, random):
    x = random(1500).to(torch.complex32)
    assert_close(sip.bare_mul(x.npu()).to(torch.complex64), exact(x.to(torch.complex64)) ** 2, 2e-3)


def test_mul_refuses_real_numbers_and_slices(sip, random, capsys):
    with pytest.raises(RuntimeError, match="100026"):
        sip.bare_mul(random(4).real.contiguous().npu())
    with pytest.raises(RuntimeError, match="100021"):
        sip.bare_mul(random(4).npu()[1:])
    assert "must be complex64" in capsys.readouterr().out


@pytest.mark.parametrize("shape", [(1, 1), (3, 199), (1, 32768), (2, 6, 10), (2, 3, 4, 5)])
def test_fft_is_unscaled_both_ways(sip, random, shape):
    x, axes = random(*shape).npu(), range(1, len(shape))
    assert_close(sip.asd_fft_c2c(x, True), np.fft.fftn(exact(x), axes=axes))
    assert_close(sip.asd_fft_c2c(x, False), np.fft.ifftn(exact(x), axes=axes, norm="forward"))


def test_the_ten_latest_fft_plans_are_kept(sip, random):
    def plans_for(*lengths):
        before = sip.fft_plans_made()
        for length in lengths:
            sip.asd_fft_c2c(random(7, length).npu(), True)
        return sip.fft_plans_made() - before

    assert plans_for(*range(1, 11), 1) == 10
    assert plans_for(11, 1) == 1
    assert plans_for(2) == 1


def test_a_failed_plan_is_not_kept(sip, random, capsys):
    for _ in range(2):
        with pytest.raises(RuntimeError, match="The plan failed"):
            sip.asd_fft_c2c(random(1, 211).npu(), True)
    assert capsys.readouterr().out.count("no prime factor above 199") == 2


def test_a_long_fft_destroys_its_input(sip, random):
    x = random(32768, 2)
    assert_close(sip.fft_by_hand(given := x.npu(), ""), np.fft.fft(exact(x), axis=0))
    assert np.isnan(exact(given)).all()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [("no plan", "no plan"), ("two plans", "one plan"), ("no workspace", "none was set"), ("destroyed", "destroyed")],
)
def test_a_misused_handle_is_refused(sip, random, capsys, mistake, words):
    with pytest.raises(RuntimeError, match="100000"):
        sip.fft_by_hand(random(8, 2).npu(), mistake)
    assert words in capsys.readouterr().out


@pytest.mark.parametrize("n", [1, 2, 45])
def test_every_ctrmv_reads_only_its_triangle_by_columns(sip, torch, random, n):
    for uplo, trans, diag in itertools.product(range(2), range(3), range(2)):
        matrix, x = exact(random(n, n)), random(n)
        used = np.triu(np.ones((n, n), bool), diag) if uplo else np.tril(np.ones((n, n), bool), -diag)
        triangle = matrix * used + diag * np.eye(n)
        by_columns = torch.from_numpy(np.where(used, matrix, np.nan).T.astype(np.complex64, order="C"))
        given = x.npu()
        assert sip.asd_blas_ctrmv(by_columns.npu(), given, uplo, trans, diag) is given
        assert_close(given, [triangle, triangle.T, triangle.conj().T][trans] @ exact(x))


def test_ctrmv_over_several_tiles_and_with_gaps(sip, random, capsys):
    matrix, x = random(1030, 1030), random(1030, 2)
    given, expected = x.npu(), exact(x)
    for _ in range(2):
        sip.strided_trmv(matrix.npu(), given[:, 1])
        expected[:, 1] = np.tril(exact(matrix).T) @ expected[:, 1]
    assert_close(given, expected)
    assert capsys.readouterr().out == "planned 1030\n"


def test_a_small_workspace_is_a_finding(sip, random):
    with pytest.raises(KernelError) as caught:
        sip.fft_by_hand(random(8, 2).npu(), "small workspace")
    assert kinds(caught.value.run) == ["gm-out-of-bounds"]


AFTER_A_PURGE = """import helpers, os, pathlib, shutil, hub_kernel_ext as hub
torch = hub.import_torch()
helpers.cell((helpers.ROOT / "kernels/torch_sip/asd_mul.cpp").read_text())
for entry in pathlib.Path(os.environ["ASCENDC_HUB_CACHE"]).glob("build-*/"):
    shutil.rmtree(entry)
x = torch.randn(100, dtype=torch.complex64)
assert torch.allclose(torch.ops.torch_sip.asd_mul(x.npu(), x.npu()).cpu(), x * x)
"""


@pytest.mark.exhaustive
def test_an_operator_outlives_the_cache_entries_that_it_was_linked_with(torch, tmp_path):
    caches = {"ASCENDC_HUB_CACHE": str(tmp_path), "ASCENDC_HUB_PREBUILT": str(cache_folder())}
    environment = {**os.environ, **caches, "PYTHONPATH": str(ROOT / "tests")}
    result = subprocess.run([sys.executable, "-c", AFTER_A_PURGE], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
