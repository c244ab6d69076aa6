"""Makes operator projects, and drives them as a learner does."""

import io
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from helpers import ROOT, shell

from hub_kernel_ext import HubError

HOST, KERNEL = "op_host/clamp.cpp", "op_kernel/clamp.cpp"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def clamp_project(*edits):
    """A copy of Clamp in the current folder. The same relative paths let tests share cached builds."""
    folder = Path("clamp")
    shutil.copytree(ROOT / "kernels/clamp", folder)
    for name, old, new in edits:
        edit(folder / name, old, new)
    return folder


def write_project(name, files):
    folder = Path(name)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


def operator(folder, name="clamp", line="--run None"):
    """By default no kernel is built until a call needs one."""
    with redirect_stdout(io.StringIO()):
        shell().run_line_magic("ascendc_op", f"'{folder}' {line}")
    return shell().user_ns[name]


def failure(call, *arguments, **named):
    """The first error finding of a call that must fail."""
    with pytest.raises(HubError) as raised:
        call(*arguments, **named)
    return next(finding for finding in raised.value.findings if finding.is_error)


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().split("\n"), 1) if text in line)


CLAMP_CALLER = f"""
#include "{ROOT}/lessons/aclnn/device.h"
#include "aclnn_clamp.h"

int main() {{
  Device device;
  Memory input{{-1, 2, 5}}, output(input.bytes);
  aclTensor *x = Describe(input.data, {{3}}), *y = Describe(output.data, {{3}});
  uint64_t size;
  aclOpExecutor* executor;
  if (const int status = aclnnClampGetWorkspaceSize(x, 2.5, y, &size, &executor)) return printf("%d\\n", status);
  Memory workspace(size);
  aclnnClamp(workspace.data, size, executor, device.stream);
  aclrtSynchronizeStream(device.stream);
  output.Print();
  aclDestroyTensor(x);
  aclDestroyTensor(y);
}}
"""
