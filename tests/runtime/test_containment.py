"""Whatever a cell does, the notebook lives on and no process is left."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from helpers import ROOT, build, kinds, launch, marked_line, run_program
from sample_kernels import HEADER

from hub_kernel_ext import KernelError

FAULTS = (
    HEADER
    + """
__global__ __vector__ void spin(volatile __gm__ int32_t* x) {
  while (x[0] == 0) {}  // <- spin
}
__global__ __vector__ void wild(uint64_t address) {
  *(__gm__ int32_t*)address = 1;  // <- wild
}
__global__ __vector__ void chatter() {
  for (;;) AscendC::printf("and so on, and so on, and so on\\n");
}
__global__ __vector__ void increment(__gm__ int32_t* x) { x[0] += 1; }
"""
)


@pytest.fixture(scope="module")
def kernels():
    return build(FAULTS, "--timeout 2")


@pytest.fixture(autouse=True)
def the_next_run_works_on_a_single_worker(kernels):
    def simulator_children():
        return [child for child in psutil.Process().children(recursive=True) if child.status() != "zombie"]

    kernels.increment[1](np.zeros(1, np.int32))
    before = len(simulator_children())
    yield
    x = np.array([1], np.int32)
    kernels.increment[1](x)
    assert x[0] == 2
    assert len(simulator_children()) <= before


def test_an_endless_loop_is_stopped_at_its_line(kernels):
    run = launch(kernels.spin[1], np.zeros(1, np.int32))
    assert [(each.kind, each.line) for each in run.findings] == [("timeout", marked_line(FAULTS, "<- spin"))]


def test_a_wild_pointer_is_named_at_its_line(kernels):
    run = launch(kernels.wild[1], 8)
    assert [(each.kind, each.line) for each in run.findings] == [("gm-invalid-pointer", marked_line(FAULTS, "<- wild"))]


def test_endless_printing_is_cut_off(kernels, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_OUTPUT_BYTES", "50000")
    run = launch(kernels.chatter[1])
    assert "output-limit" in kinds(run)
    assert run.stdout.startswith("and so on")
    assert len(run.stdout) <= 50000


def test_a_segfault_in_a_program_is_named_at_its_line():
    source = "int main() {\n  int* volatile nowhere = nullptr;\n  return *nowhere;  // <-\n}"
    assert [(each.kind, each.line) for each in run_program(source).findings] == [("crash", marked_line(source))]


def test_a_crash_while_a_cell_loads():
    with pytest.raises(KernelError, match="crash"):
        build(HEADER + "int* volatile nowhere; const int value = *nowhere;\n__global__ __vector__ void k() {}")


def test_a_program_that_eats_memory_is_stopped(monkeypatch):
    source = "#include <cstdlib>\n#include <cstring>\n#include <unistd.h>\n"
    source += "int main() { for (int i = 0; i < 900; ++i) memset(malloc(1 << 20), 1, 1 << 20); sleep(20); }"
    monkeypatch.setenv("ASCENDC_HUB_HOST_BYTES", str(300 << 20))
    monkeypatch.setenv("ASCENDC_HUB_DEVICE_BYTES", str(1 << 20))
    (finding,) = run_program(source).findings
    assert finding.kind == "crash"
    assert "memory" in finding.message


def test_a_programs_own_failure_raises_with_its_output():
    run = run_program('#include <cstdio>\nint main() { puts("no luck"); return 3; }')
    assert (run.failed, run.exit_status, run.stdout, run.findings) == (True, 3, "no luck\n", [])


def test_what_a_program_forks_ends_with_it():
    source = (
        '#include <cstdio>\n#include <unistd.h>\nint main() { if (int id = fork()) printf("%d", id); else sleep(99); }'
    )
    assert_ends(int(run_program(source).stdout))


def test_an_interrupt_stops_the_kernel(kernels):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt, match="stopped"):
        kernels.spin[1](np.zeros(1, np.int32))


def test_a_worker_killed_from_outside(kernels):
    (worker,) = [child for child in psutil.Process().children() if "libascendc_sim" in " ".join(child.cmdline())]
    threading.Timer(0.3, worker.kill).start()
    (finding,) = launch(kernels.spin[1], np.zeros(1, np.int32)).findings
    assert finding.kind == "crash"
    assert "Killed" in finding.message


def test_a_program_dies_with_a_killed_notebook(tmp_path):
    (tmp_path / "p.asc").write_text(
        '#include <cstdio>\n#include <unistd.h>\nint main() { printf("%d\\n", getpid()); fflush(0); sleep(99); }'
    )
    line = [sys.executable, "-m", "hub_kernel_ext.cli", "run", tmp_path / "p.asc"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, cwd=ROOT) as parent:
        program = int(parent.stdout.readline())
        # On a busy machine the program can print before its parent has finished starting it.
        while Path(f"/proc/{program}/oom_score_adj").read_text() != "1000\n":
            time.sleep(0.01)
        parent.kill()
    assert_ends(program)


def assert_ends(pid):
    for _ in range(500):
        try:
            if psutil.Process(pid).status() == "zombie":
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.02)
    pytest.fail(f"process {pid} is still running")
