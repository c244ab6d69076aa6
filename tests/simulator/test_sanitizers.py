"""The sanitized library is instrumented, is the one that runs, and its reports fail a run that ignores them."""

import os
import subprocess
import sys

import pytest
from helpers import ROOT
from sanitizer_reports import IS_SANITIZED

# The faulty store is the library's, through a pointer that it has to trust.
CARELESS_TESTS = """
from contextlib import suppress

import pytest
from helpers import build, run_program

from hub_kernel_ext import KernelError

HEADERS = '#include "kernel_operator.h"\\n#include "acl/acl.h"\\n'


def test_overflow_in_a_program():
    run_program(HEADERS + "int main() { aclInit(nullptr); aclrtGetDeviceCount((uint32_t*)new char); }")


@pytest.fixture(scope="module")
def misalignment_in_the_worker():
    source = "uint32_t two[2]; const int code = aclrtGetDeviceCount((uint32_t*)((char*)two + 1));"
    with suppress(KernelError):
        build(HEADERS + source + "__global__ __vector__ void kernel() {}")


def test_after_a_fixture(misalignment_in_the_worker):
    pass
"""


@pytest.mark.skipif(not IS_SANITIZED, reason="needs ASCENDC_SIM_BUILD=sanitized")
@pytest.mark.parametrize(
    ("test", "outcome", "fault"),
    [
        ("test_overflow_in_a_program", "1 passed, 1 error in", "AddressSanitizer: heap-buffer-overflow"),
        ("test_after_a_fixture", "1 passed in", "runtime error: store to misaligned address"),
    ],
)
def test_a_report_fails_the_run(tmp_path, test, outcome, fault):
    (tmp_path / "test_careless.py").write_text(CARELESS_TESTS)
    line = [sys.executable, "-m", "pytest", "-q", "-p", "sanitizer_reports", f"test_careless.py::{test}"]
    environment = {**os.environ, "PYTHONPATH": f"{ROOT}:{ROOT / 'tests'}"}
    result = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == pytest.ExitCode.TESTS_FAILED, result.stdout + result.stderr
    assert outcome in result.stdout
    assert fault in result.stdout
    assert "in aclrtGetDeviceCount src/acl/" in result.stdout
