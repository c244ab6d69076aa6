from functools import cache
from pathlib import Path

import pytest
from operator_helpers import line_of

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.cells.building import build_cell
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

PROGRAM = Path(__file__).with_name("lifetimes.cpp")


@cache
def program():
    options = Options(choose_backend())
    return build_cell(options.sources_of(SourceFile.of_path(PROGRAM)), options).program


@pytest.mark.parametrize(
    ("case", "printed"),
    [
        ("right", "7 1 7 4 7 2 7 5 7 3 7 6 \n"),
        ("repeatable", "7 9 7 9 7 9 7 9 7 9 7 9 \n"),
        ("queries", "3 2 1 161002 161001 161001 aclnnAbsGetWorkspaceSize returned 161001: workspaceSize is a null"),
    ],
)
def test_right_use_has_no_findings(case, printed):
    run = Program(program(), [case]).run().record
    assert run.findings == []
    assert run.stdout.startswith(printed)


@pytest.mark.parametrize(
    ("case", "code", "mark", "words"),
    [
        ("small-size", "acl-misuse.workspace-size", "second", "asked for"),
        ("no-workspace", "acl-misuse.workspace-size", "second", "given 0 bytes"),
        ("small-allocation", "acl-misuse.workspace-allocation", "second", "has only"),
        ("freed-before", "gm-invalid-pointer.aclnn-freed", "second", "`workspace`"),
        ("freed-early", "stream-order.free", "free", "`workspace`"),
        ("reused", "acl-misuse.executor-reused", "again", "used up"),
        ("other-operator", "acl-misuse.executor-of-another", "second", "aclnnAbsGetWorkspaceSize"),
        ("ignored-status", "acl-misuse.no-executor", "second", "161001: self is a null pointer"),
        ("destroyed-before", "acl-misuse.aclnn-destroyed", "first", "`self`"),
        ("destroyed-between", "acl-misuse.aclnn-destroyed", "second", "`self`"),
        ("destroyed-twice", "acl-misuse.aclnn-destroyed", "twice", "aclDestroyTensor"),
        ("not-a-tensor", "acl-misuse.aclnn-handle", "first", "aclTensor"),
        ("host", "gm-invalid-pointer.aclnn-host", "second", "a host address"),
        ("offset", "gm-out-of-bounds.aclnn-tensor", "second", "bytes 8 to 31"),
        ("leaked", "leak.aclnn-object", "made", "aclTensor"),
    ],
)
def test_a_fault_is_found_on_its_line(case, code, mark, words):
    finding = Program(program(), [case]).run().record.findings[0]
    assert (finding.code, finding.line) == (code, line_of(PROGRAM, f"// {mark}"))
    assert words in finding.message
