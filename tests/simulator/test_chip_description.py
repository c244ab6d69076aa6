"""A new chip is a new folder: Python, the headers and the library all follow what it says."""

import json
import os
import shutil

import msgspec
import pytest
from helpers import ROOT, command

from ascendc_sim.chips import Family

CHANGES = {
    "chip.toml": {
        "'Ascend910(B\\d|_93)'": "'Toy'",
        '"Ascend910': '"Toy910',
        '"ascend910b"': '"toy"',
        'name = "Atlas A2"': 'name = "The toy"',
        "vector_cores = 48": "vector_cores = 6",
        "__NPU_ARCH__ = 2201": "__NPU_ARCH__ = 77",
        "auto_sync = true": "auto_sync = false",
        "__vector__ = [0, 1]": "__vector__ = [0, 2]",
        "bytes = 196_608": "bytes = 65_536",
        'target = "UB", fills = "MTE2", empties = "V"': 'target = "UB", fills = "MTE2", empties = "MTE3"',
        "task_us = 0.5": "task_us = 1000.5",
        "Div = [4, 2]": "Div = [4, 1850002]",
    },
    "dtypes.toml": {'Add = "half float int16_t int32_t"': 'Add = "half float"'},
    "of_other_chips.txt": {"AbsSub\n": "AbsSub\nJuggle\n"},
}
CHIPS = ("Ascend910B1", "Toy910B1")
PROGRAM = """
#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/platform/platform_ascendc.h"
using namespace AscendC;
__global__ __vector__ void kernel(GM_ADDR x) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  GlobalTensor<float> global;
  global.SetGlobalBuffer((__gm__ float*)x);
  pipe.InitBuffer(queue, 1, BYTES);
  LocalTensor<float> f = queue.AllocTensor<float>();
  BODY;
  queue.FreeTensor(f);
}
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  uint8_t* x;
  aclrtMalloc((void**)&x, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 256, 0, 256);
  kernel<<<1, nullptr, nullptr>>>(x);
  aclrtSynchronizeDevice();
  uint64_t ub;
  auto* platform = platform_ascendc::PlatformAscendCManager::GetInstance();
  platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
  printf("%s: %u cores, %lu bytes\\n", aclrtGetSocName(), platform->GetCoreNumAiv(), ub);
  aclrtFree(x);
}
"""


def described_toy(parent):
    folder = shutil.copytree(ROOT / "ascendc_sim/chips/a2", parent / "toy")
    for name, changes in CHANGES.items():
        text = (folder / name).read_text()
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def on_both(tmp_path_factory):
    """Runs a kernel's body on each chip, with a copy of the simulator that has the toy."""
    root = tmp_path_factory.mktemp("chips")
    described_toy(shutil.copytree(ROOT / "ascendc_sim", root / "ascendc_sim") / "chips")
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(root), str(ROOT)])}

    def run(soc, body, size):
        (root / "main.asc").write_text(PROGRAM.replace("BODY", body).replace("BYTES", str(size)))
        done = command("run", "main.asc", "--soc", soc, "--report", "report.json", cwd=root, env=environment)
        return done.stdout + done.stderr, json.loads((root / "report.json").read_text())

    return lambda body, size=256: [run(soc, body, size) for soc in CHIPS]


def kinds(reports):
    return [[finding["kind"] for finding in report["findings"]] for _, report in reports]


def test_cores_memories_and_macros(on_both):
    (real, _), (toy, _) = on_both('printf("arch %d\\n", __NPU_ARCH__)')
    assert real.count("arch 2201") == 1
    assert "Ascend910B1: 48 cores, 196352 bytes" in real
    assert toy.count("arch 77") == 2
    assert "Toy910B1: 6 cores, 65280 bytes" in toy


def test_a_memory_ends_where_it_is_said_to(on_both):
    assert kinds(on_both("", size=65536 + 32)) == [[], ["local-overflow"]]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("DataCopy(f, global, 64); queue.EnQue(f); f = queue.DeQue<float>(); Abs(f, f, 64)", id="paths"),
        pytest.param("Duplicate(f, 1.0f, 64); f.GetValue(0)", id="scalar after vector"),
        pytest.param("Duplicate(f, 1.0f, 64); Abs(f, f, 64)", id="vector after vector"),
    ],
)
def test_what_orders_the_pipes(on_both, body):
    assert kinds(on_both(body)) == [[], ["missing-sync"]]


def test_waits_by_hand_serve_where_the_compiler_adds_none(on_both):
    wait = "SetFlag<HardEvent::V_S>(0); WaitFlag<HardEvent::V_S>(0)"
    body = f"Duplicate(f, 1.0f, 64); PipeBarrier<PIPE_V>(); Abs(f, f, 64); {wait}; f.GetValue(0)"
    assert kinds(on_both(body)) == [[], []]


def test_dtypes(on_both):
    body = "auto i = f.ReinterpretCast<int32_t>(); Duplicate(i, 1, 64); Add(i, i, i, 64)"
    (_, real), (toy, _) = on_both(body)
    assert real["findings"] == []
    assert "Add does not take int32_t on The toy. It takes half, float." in toy


def test_names(on_both):
    assert kinds(on_both("AscendC::Juggle(f)")) == [["compile-error"], ["unsupported"]]


def test_costs(on_both):
    reports = on_both("Duplicate(f, 1.0f, 64); PipeBarrier<PIPE_V>(); Div(f, f, f, 64)")
    real, toy = (report["launches"][0]["estimated_us"] for _, report in reports)
    # A millisecond for the task, and another for one repeat at 1850 MHz.
    assert toy - real == pytest.approx(2000, abs=0.01)


def test_an_editors_own_files_are_no_part_of_it(tmp_path):
    folder = described_toy(tmp_path)
    before = Family(folder).text
    (folder / ".chip.toml.swp").write_bytes(b"\xff\xfe")
    (folder / ".ipynb_checkpoints").mkdir()
    assert Family(folder).text == before


def test_a_misspelt_field_is_named(tmp_path):
    file = described_toy(tmp_path) / "chip.toml"
    file.write_text(file.read_text().replace("closed_to", "shut_to", 1))
    with pytest.raises(msgspec.ValidationError, match="shut_to"):
        _ = Family(file.parent).design
