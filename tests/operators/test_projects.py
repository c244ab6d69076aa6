import json
import math
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, cell, command, kinds, shell
from operator_helpers import CLAMP_CALLER, HOST, KERNEL, clamp_project, edit, failure, line_of, operator, write_project

from hub_kernel_ext import CompileError, HubError, Mismatch
from hub_kernel_ext.toolchain import build as building

pytestmark = pytest.mark.usefixtures("workspace")
X = np.linspace(-2, 2, 20001, dtype=np.float32)
N = np.arange(-10000, 10000, dtype=np.int32)


@pytest.mark.parametrize("shape", [(), (0,), (1,), (7,), (2049,), (8193,), (3, 5, 4099), (500001,)])
def test_clamp_is_exact_for_every_size(shape):
    clamp, rng = operator(clamp_project()), np.random.default_rng(0)
    x = np.asarray(rng.normal(size=shape), np.float32)
    n = np.asarray(rng.integers(-(2**31), 2**31, shape), np.int32)
    for given, least, bound in ((x, 0.5, 0.5), (n, 2.5, 3), (n, -math.inf, -(2**31)), (n, 1e20, 2**31 - 1)):
        y = clamp(given, min=least)
        assert (y.shape, y.dtype, y.findings) == (shape, given.dtype, [])
        np.testing.assert_array_equal(y, np.maximum(given, bound))


def test_the_result_is_an_array_that_shows_the_hosts_choices():
    y = operator(clamp_project())(N, 0.1)
    assert y.tiling.data == {"length": 20000, "share": 8192, "tile": 2048, "min": 0.1, "intMin": 1}
    assert (y.tiling.key, y.tiling.blocks, y.tiling.workspace) == (3, 3, 2**24 + 3 * 8192)
    for shown in shell().display_formatter.format(y)[0].values():
        for words in ("share=8192", "T=int32_t", "Blocks", "24,576 for the kernel"):
            assert words in shown
    assert type(y + 1) is np.ndarray
    assert type(y.sum()) is np.int64
    assert "array([1, 1]" in shell().display_formatter.format(y[:2])[0]["text/plain"]
    with pytest.raises(Mismatch):
        y.expect(N)


def test_defaults_strides_and_given_outputs():
    clamp, matrix = operator(clamp_project()), X[:-1].reshape(100, 200)
    clamp(matrix.T).expect(np.maximum(matrix.T, 0))
    out = np.zeros_like(matrix)
    clamp(x=matrix[:, ::2], min=1, out=out[:, 1::2])
    np.testing.assert_array_equal(out[:, 1::2], np.maximum(matrix[:, ::2], 1))
    assert not out[:, ::2].any()


@pytest.mark.parametrize(
    ("values", "named", "words"),
    [
        ((), {}, "nothing was given for `x`"),
        ((X, 1, X), {}, "given 3 arguments"),
        ((X,), {"max": 1}, "`max` is not a parameter"),
        (([1.0],), {}, "takes a NumPy array"),
        ((X, "one"), {}, "takes a number"),
        ((X.astype(np.float16),), {}, "161002.*FLOAT16"),
        ((X,), {"out": N}, "161002"),
        ((None,), {}, "161001"),
    ],
)
def test_a_wrong_call_names_its_cause(values, named, words):
    with pytest.raises(HubError, match=words):
        operator(clamp_project())(*values, **named)


def test_only_what_changed_is_rebuilt(monkeypatch, tmp_path):
    folder = clamp_project()
    clamp = operator(folder)
    clamp(X)
    compiled, compile_ = [], building.Build._compile

    def counting(build, into):
        compiled.append(build.sources.main.name)
        compile_(build, into)

    monkeypatch.setattr(building.Build, "_compile", counting)
    edit(folder / KERNEL, "t.min, count);", f"t.min + 1, count);  // {tmp_path} {np.random.rand()}")
    clamp(X).expect(np.maximum(X, 1))
    edit(folder / HOST, "tiling->min = min;", f"tiling->min = min - 3;  // {np.random.rand()}")
    operator(folder, line="")(X).expect(np.maximum(X, -2))
    assert compiled == [f"clamp/{KERNEL}", f"clamp/{HOST}"]


@pytest.mark.parametrize(("name", "old"), [(KERNEL, "TPipe pipe;"), (HOST, "tiling->min = min;")])
def test_a_failed_build_leaves_no_old_operator(name, old):
    folder = clamp_project()
    clamp = operator(folder)
    clamp(X)
    edit(folder / name, old, f"{old} oops();")
    for attempt in (lambda: operator(folder, line=""), lambda: clamp(X)):
        finding = failure(attempt)
        assert (finding.kind, finding.file, finding.line) == (
            "compile-error",
            f"clamp/{name}",
            line_of(folder / name, "oops"),
        )
    edit(folder / name, " oops();", "")
    clamp(X).expect(np.maximum(X, 0))


SET_MIN, SET_BLOCKS = "tiling->min = min;", "context->SetBlockDim(blocks);"
OWN_STRUCT = "#include <cstdint>\nstruct ClampTilingData {{ uint64_t {}; uint32_t tile; float min; int32_t intMin; }};"
# The finished project, which the other tests run, is the clean twin of each.
FAULTS = {
    "tiling fails": (HOST, SET_MIN, "return ge::GRAPH_FAILED;", "bad-parameter.host-function", "Tiling(gert"),
    "tiling throws": (HOST, SET_MIN, "std::vector<int>().at(1);", "bad-parameter.host-function", "Tiling(gert"),
    "tiling crashes": (
        HOST,
        SET_MIN,
        "tiling->min = *context->GetAttrs()->GetFloat(1);",
        "crash.segfault",
        "GetFloat(1)",
    ),
    "attribute type": (HOST, "GetFloat(0)", "GetInt(0)", "bad-parameter.attribute-type", "GetInt(0)"),
    "no blocks": (HOST, SET_BLOCKS, "", "bad-parameter.no-block-dim", "Tiling(gert"),
    "zero blocks": (HOST, SET_BLOCKS, "context->SetBlockDim(0);", "bad-parameter.range", "SetBlockDim"),
    "undeclared argument": (HOST, "static_cast<uint32_t>(dtype)", "1", "bad-parameter.template-key", "SEL_PARAM"),
    "unselected key": (
        HOST,
        "ASCENDC_TPL_SEL_PARAM(context, ",
        "context->SetTilingKey(1 + ",
        "bad-parameter.tiling-key",
        "SetTilingKey",
    ),
    "uneven lists": (
        HOST,
        'Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32, ',
        'Output("y").DataType({',
        "compile-error.definition",
        'Output("y")',
    ),
    "swapped parameters": (
        KERNEL,
        "workspace, GM_ADDR tiling",
        "tiling, GM_ADDR workspace",
        "bad-parameter.tiling-pointer",
        "GET_TILING_DATA",
    ),
    "larger struct": (
        KERNEL,
        '#include "clamp_tiling.h"',
        OWN_STRUCT.format("length, share, more"),
        "bad-parameter.tiling-size",
        "GET_TILING_DATA",
    ),
    "reordered struct": (
        KERNEL,
        '#include "clamp_tiling.h"',
        OWN_STRUCT.format("share, length"),
        "bad-parameter.tiling-layout",
        "struct Clamp",
    ),
    "attribute as parameter": (
        KERNEL,
        "GM_ADDR y,",
        "GM_ADDR y, float min,",
        "compile-error.kernel-signature",
        "void clamp",
    ),
    "undeclared template parameter": (
        KERNEL,
        "template <typename T>",
        "template <typename T, int kMore>",
        "compile-error.kernel-template",
        "void clamp",
    ),
    "unregistered struct": (
        KERNEL,
        "REGISTER_TILING_DEFAULT(ClampTilingData);",
        "",
        "compile-error.no-tiling-struct",
        "GET_TILING_DATA",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_on_its_line(fault):
    name, old, new, code, marked = FAULTS[fault]
    folder = clamp_project((name, old, new))
    finding = failure(lambda: operator(folder)(N))
    assert (finding.code, finding.file, finding.line) == (code, f"clamp/{name}", line_of(folder / name, marked))


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ((KERNEL, "workspace + GetBlockIdx() * t.tile", "workspace"), "core-race"),
        ((HOST, " + slots", ""), "gm-out-of-bounds"),
    ],
)
def test_the_kernels_part_of_the_workspace_is_checked(change, kind):
    finding = failure(operator(clamp_project(change)), N)
    assert finding.kind == kind
    assert "`workspace`" in finding.message


def test_a_lost_tail_is_a_warning_and_does_not_look_right():
    y = operator(clamp_project((HOST, "tiling->length = length;", "tiling->length = length / 8 * 8;")))(X)
    assert kinds(y) == ["unwritten-output"]
    assert np.isnan(y[-1])


def test_a_tiling_function_cannot_hang_the_notebook():
    folder = clamp_project((HOST, SET_MIN, "for (volatile int i = 0;; i = i + 1) {}"))
    finding = failure(operator(folder, line="--timeout 0.5 --run None"), X)
    assert (finding.kind, finding.line) == ("timeout", line_of(folder / HOST, "volatile"))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda folder: (folder / KERNEL).unlink(), "clamp/op_kernel/clamp.cpp is missing"),
        (lambda folder: (folder / HOST).unlink(), "clamp/op_host has no .cpp file"),
        (
            lambda folder: (folder / "op_kernel/clamp_tiling.h").unlink(),
            r"(?s)clamp/op_host/clamp.cpp:7\b.*#include.*clamp_tiling.h",
        ),
        (lambda folder: folder.rename("other"), "clamp: there is no such folder"),
        (lambda folder: edit(folder / HOST, "OP_ADD(Clamp);", ""), "clamp/op_host/clamp.cpp: no operator is defined"),
        (lambda folder: edit(folder / KERNEL, "void clamp", "void clip"), "no `__global__` function named clamp"),
    ],
)
def test_what_is_missing_is_named(spoil, words):
    spoil(folder := clamp_project())
    with pytest.raises(HubError, match=words):
        operator(folder, line="")


def test_line_ends_comments_and_spaces_change_nothing():
    folder = clamp_project().rename("我的 算子")
    for path in folder.glob("op_*/*"):
        path.write_bytes(("\ufeff// 注释\n" + path.read_text()).replace("\n", "\r\n").encode())
    operator(folder)(X).expect(np.maximum(X, 0))


def test_another_chip_builds_with_a_note():
    y = operator(clamp_project((HOST, '"ascend910b").AddConfig("ascend910_93"', '"ascend910"')))(X).expect(
        np.maximum(X, 0)
    )
    assert "ascend910. The simulator applies the rules of Atlas A2" in repr(y.run)


def test_one_cell_edits_builds_and_calls():
    folder = clamp_project()
    shell().user_ns["x"] = X
    y = shell().run_cell_magic("ascendc_file", f'clamp/{KERNEL} --run "clamp(x, 1)"', (folder / KERNEL).read_text())
    np.testing.assert_array_equal(y, np.maximum(X, 1))


def test_a_program_calls_the_operator():
    Path("main.cpp").write_text(CLAMP_CALLER)
    done = command("run", "main.cpp", "--op", clamp_project(), "--report", "r.json")
    assert (done.returncode, done.stdout) == (0, "2.5 2.5 5 \n")
    report = json.loads(Path("r.json").read_text())
    assert (report["findings"], [each["kernel"] for each in report["launches"]]) == ([], ["clamp"])


def test_a_program_with_a_broken_kernel_is_a_failed_build():
    Path("main.cpp").write_text(CLAMP_CALLER)
    done = command("run", "main.cpp", "--op", clamp_project((KERNEL, "TPipe pipe;", "TPipe pipe; oops();")))
    assert done.returncode == 2
    assert f"compile-error at clamp/{KERNEL}" in done.stderr


def test_an_operator_that_is_not_installed():
    with pytest.raises(CompileError, match="Add `--op DIR`"):
        cell(CLAMP_CALLER)
    assert cell(CLAMP_CALLER, f"--op {clamp_project()}").stdout == "2.5 2.5 5 \n"
    hidden = CLAMP_CALLER.replace("Device device;", 'Device device; unsetenv("ASCENDC_SIM_OPERATOR_BUILDER");')
    assert failure(cell, "#include <cstdlib>" + hidden, "--op clamp").code == "acl-misuse.operator-not-found"


def test_build_shows_the_documented_signature():
    done = command("op", "build", ROOT / "kernels/clamp")
    assert done.stdout.splitlines()[1:] == [
        "aclnnStatus aclnnClampGetWorkspaceSize(const aclTensor* x, double min, const aclTensor* out, "
        "uint64_t* workspaceSize, aclOpExecutor** executor);",
        "aclnnStatus aclnnClamp(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);",
    ]


def test_a_flat_project_with_its_own_file_names_and_tiling_offered_to_the_device():
    folder = clamp_project()
    host = (folder / HOST).read_text().replace("../op_kernel/", "")
    offer = (
        '#include "register/device_op_impl_registry.h"\n'
        "static ge::graphStatus refuse(gert::TilingContext*) { return ge::GRAPH_FAILED; }\n"
        "DEVICE_IMPL_OP_OPTILING(Clamp).Tiling(refuse);\n"
    )
    files = {path.name.replace(".cpp", "_kernel.cpp"): path.read_text() for path in (folder / "op_kernel").iterdir()}
    flat = write_project("flat", {**files, "clamp_host.cpp": host + offer})
    operator(flat)(X).expect(np.maximum(X, 0))
