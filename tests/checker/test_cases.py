"""Each file under cases/ holds one mistake, on the line marked `// <-`, and its correct twin.

The comments at the top say what to expect: `expect` is the one finding, `says` a part of its text, `blocks` the number
of blocks, `options` those of the magic, and `npu_check` the classes of the vendor's checker that the case stands for.
A case chooses between the two with `faulty` at run time, or with FAULTY when the mistake stops the build. Those under
clean/ have no mistake.
"""

import platform
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import build, launch, marked_line, run_program

from hub_kernel_ext import CompileError

CASES = Path(__file__).with_name("cases")
FILES = sorted(CASES.glob("*/*.asc"))


def notes_of(source):
    return dict(re.findall(r"^// (\w+): (.*)", source, re.MULTILINE))


def findings_of(source, faulty, monkeypatch):
    line = f'-I "{CASES}" {notes_of(source).get("options", "")}' + f" -DFAULTY={int(faulty)}" * ("FAULTY" in source)
    try:
        if "int main" in source:
            monkeypatch.setenv("CASE_IS_FAULTY", str(int(faulty)))
            return run_program(source, line).findings
        kernel = build(source, line).kernel
    except CompileError as error:
        return error.findings
    arguments = [np.ones(256, np.float32), np.zeros(256, np.float32)] + [faulty] * ("bool faulty" in source)
    return launch(kernel[int(notes_of(source).get("blocks", 1))], *arguments).findings


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_mistake_is_named_at_its_line_and_the_twin_is_clean(path, monkeypatch):
    source = path.read_text()
    notes = notes_of(source)
    if notes.get("machine", platform.machine()) != platform.machine():
        pytest.skip(f"only on {notes['machine']}")
    assert findings_of(source, False, monkeypatch) == []
    if path.parent.name == "clean":
        return
    findings = findings_of(source, True, monkeypatch)
    assert [(each.code, each.file, each.line) for each in findings] == [(notes["expect"], "cell", marked_line(source))]
    assert findings[0].kind == path.parent.name
    text = findings[0].text()
    assert "// <-" in text
    assert notes.get("says", "") in text
    assert len(text.splitlines()) < 15


def test_every_class_of_npu_check_has_a_case():
    numbered = {"Read": (1, 2, 3, 4), "Write": (1, 2, 3, 4), "Sync": (1, 2, 3, 4), "Buffer": (0, 1, 2, 3, 4)}
    classes = {"ErrorLeak", "ErrorFree", *(f"Error{name}{n}" for name, numbers in numbered.items() for n in numbers)}
    assert {name for path in FILES for name in notes_of(path.read_text()).get("npu_check", "").split()} == classes


def test_repeats_over_cores_and_tiles_fold_into_one_finding():
    source = """#include "bench.h"
__global__ __vector__ void kernel() {
  Bench b;
  for (int tile = 0; tile < 5; ++tile) Abs(b.fresh[GetBlockIdx() > 0 && tile > 1], b.ones, 8);
}"""
    (finding,) = launch(build(source, f'-I "{CASES}"').kernel[8]).findings
    assert (finding.core, finding.tile, finding.count, finding.cores) == (1, 2, 7 * 3, 7)


def test_the_run_goes_on_and_a_cause_comes_before_its_effect():
    source = """#include "bench.h"
__global__ __vector__ void kernel(GM_ADDR x) {
  Bench b;
  DataCopy(b.fresh, global(x), 60);
  order<HardEvent::MTE2_MTE3>();
  DataCopy(global(x), b.fresh, 64);
  SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
}"""
    run = launch(build(source, f'-I "{CASES}"').kernel[1], np.ones(64, np.float32))
    assert [(each.kind, each.line) for each in run.findings] == [
        ("copy-truncated", 5),
        ("uninitialized", 7),
        ("flag-misuse", 8),
    ]


def test_a_hang_gives_the_host_the_devices_code_and_its_effects_are_not_listed():
    source = """#include <cstdio>
#include "host.h"
__global__ __vector__ void hang(GM_ADDR) { WaitFlag<HardEvent::V_MTE2>(EVENT_ID0); }
int main() {
  Device d;
  hang<<<1, nullptr, d.stream>>>(d.memory);
  std::printf("%d", aclrtSynchronizeStream(d.stream));
  float result[8];
  aclrtMemcpy(result, 32, d.memory, 32, ACL_MEMCPY_DEVICE_TO_HOST);
  std::exit(1);
}"""
    run = run_program(source, f'-I "{CASES}"')
    assert (run.stdout, [each.kind for each in run.findings]) == ("507034", ["deadlock"])
