"""With and without torch, torch_npu and AscendSiP. No test here compiles against PyTorch."""

import os
import shutil
import subprocess
import sys

import pytest
import stand_in
from helpers import ROOT, cell

from hub_kernel_ext import CompileError, HubError

BINDING = '#include "pytorch_npu_helper.hpp"\nTORCH_LIBRARY(elsewhere, m) {}'


def python(code, *folders):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [*folders, ROOT, ROOT / "tests"]))}
    start = "import sys, helpers, hub_kernel_ext as hub\nhelpers.shell()\n"
    result = subprocess.run([sys.executable, "-c", start + code], env=environment, capture_output=True, text=True)
    return result.stdout + result.stderr


def package(folder, text=""):
    (folder / "torch_npu").mkdir()
    (folder / "torch_npu/__init__.py").write_text(text)
    return folder


def test_torch_is_not_imported_unasked_and_its_absence_says_what_to_install():
    output = python(
        f"""print("imported:", "torch" in sys.modules)
sys.modules["torch"] = None
for attempt in (hub.import_torch, lambda: helpers.cell({BINDING!r}), lambda: __import__("torch_npu")):
    try:
        attempt()
    except hub.HubError as error:
        print(error)"""
    )
    assert "imported: False" in output
    assert output.count("pip install torch") == 3


@pytest.mark.usefixtures("torch")
def test_a_real_torch_npu_is_not_shadowed_and_need_not_work(tmp_path):
    package(tmp_path, "raise OSError('the real one lacks libhccl.so')")
    (metadata := tmp_path / "torch_npu-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: torch_npu\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[torch.backends]\ntorch_npu = torch_npu:load\n")
    output = python("print(hub.import_torch().ones(1).npu())\nimport torch_npu", tmp_path)
    assert "device='npu:0'" in output
    assert "the real one lacks" in output


@pytest.mark.usefixtures("torch")
def test_an_npu_build_uses_the_vendors_packages(toolkit, tmp_path, monkeypatch):
    # A copy of the toolkit whose compiler only records its command: the stand-in cannot compile PyTorch's headers.
    home = shutil.copytree(toolkit, tmp_path / "cann", ignore=shutil.ignore_patterns("calls.log", "set_env.sh"))
    next(home.rglob("bisheng")).write_text('#!/bin/sh\necho bisheng "$@" >> "$ASCEND_HOME_PATH/calls.log"\nexit 1\n')
    monkeypatch.setenv("ASCEND_HOME_PATH", str(home))
    monkeypatch.setenv("ASDSIP_HOME_PATH", str(sip := tmp_path / "sip"))
    monkeypatch.delitem(sys.modules, "torch_npu", raising=False)
    with pytest.raises(HubError, match="pip install torch_npu"):
        cell(BINDING, "--backend npu")
    monkeypatch.syspath_prepend(package(tmp_path))
    with pytest.raises(HubError, match="Set ASDSIP_HOME_PATH"):
        cell(BINDING, "--backend npu")
    (sip / "lib").mkdir(parents=True)
    (sip / "lib/libasdsip.so").touch()
    with pytest.raises(CompileError):
        cell(BINDING, "--backend npu")
    (command,) = stand_in.calls(home, "bisheng")
    for flag in (f"-I{sip}/include", "-lasdsip", f"-I{tmp_path}/torch_npu/include", "-ltorch_npu", "-ltorch_cpu"):
        assert flag in command
    assert "stand_in" not in command


@pytest.mark.npu
def test_a_binding_on_a_device():
    source = (ROOT / "kernels/torch_sip/asd_mul.cpp").read_text()
    output = python(
        f"""try:
    hub.use_backend("npu")
except hub.HubError:
    sys.exit("no device")
torch = hub.import_torch()
helpers.cell({source!r})
x = torch.randn(100, dtype=torch.complex64)
z = torch.ops.torch_sip.asd_mul(x.npu(), x.npu())
print("ran on", hub.last_run().expect(z, x * x).backend)"""
    )
    if "no device" in output:
        pytest.skip("no NPU")
    assert "ran on npu" in output
