"""Projects as other people lay them out, and hints at slips in their host code. Each is Clamp with a few edits."""

import shutil

import numpy as np
import pytest
from helpers import kinds, launch
from operator_helpers import HOST, KERNEL, clamp_project, edit, line_of, operator, write_project

X = np.linspace(-2, 2, 100, dtype=np.float32)
READS_ITS_INPUT = (HOST, "tiling->min = min;", "tiling->min = context->GetInputTensor(0)->GetData<float>()[0];")
NEVER_SETS = (HOST, "tiling->min = min;", "")
WRITES_HALF = (HOST, "tiling->length = length;", "tiling->length = length / 2;")


def clamps(folder, line=""):
    return operator(folder, line=f"{line} --run None")(X).expect(np.maximum(X, 0))


def test_shared_headers_come_from_the_command_or_from_cmake(workspace):
    folder = clamp_project((KERNEL, "t.min, count", "t.min + SHIFT, count"))
    (workspace / "common").mkdir()
    shutil.move(folder / "op_kernel/clamp_tiles.h", "common")
    clamps(folder, "-I common -DSHIFT=0")
    options = "add_ops_compile_options(OP_NAME Clamp OPTIONS -DSHIFT=0 -I${CMAKE_CURRENT_SOURCE_DIR}/../../common)"
    write_project(folder, {"op_host/CMakeLists.txt": options})
    clamps(folder)


def test_cann_headers_that_only_forward(workspace):
    kernel = "".join(f'#include "{name}"\n' for name in ("kernel_type.h", "kernel_operator_intf.h", "kernel_tensor.h"))
    host = """#include "graph/operator_reg.h"
#include "platform/platform_info.h"
namespace ge {
REG_OP(Clamp).INPUT(x, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT}))
    .ATTR(min, Float, 0).OP_END_FACTORY_REG(Clamp)
}
#include <cmath>"""
    clamps(
        clamp_project(
            (KERNEL, '#include "clamp_tiles.h"', f'{kernel}#include "clamp_tiles.h"'), (HOST, "#include <cmath>", host)
        )
    )


def test_other_chips_folders_and_a_hand_written_api_are_left_out(workspace):
    folder = clamp_project()
    write_project(folder, {"op_host/arch35/tiling.cpp": "#error", "op_host/op_api/aclnn_clamp.cpp": "#error"})
    assert "op_api are not built" in repr(clamps(folder).run)


def test_auto_sync_is_the_projects_own_unless_told_otherwise(workspace):
    unordered = """Tiles tiles(pipe, t.tile * sizeof(T));
  TBuf<TPosition::VECCALC> own;
  pipe.InitBuffer(own, 32);
  Duplicate(own.Get<float>(), 1.0f, 8);
  own.Get<float>().GetValue(0);"""
    folder = clamp_project((KERNEL, "Tiles tiles(pipe, t.tile * sizeof(T));", unordered))
    write_project(
        folder, {"op_host/CMakeLists.txt": "add_ops_compile_options(OP_NAME Clamp OPTIONS --cce-auto-sync=off)"}
    )
    assert kinds(launch(operator(folder), X)) == ["missing-sync"]
    assert clamps(folder, "--auto-sync on").findings == []


def test_an_operator_without_outputs_updates_its_input(workspace):
    folder = clamp_project((KERNEL, "GM_ADDR y, ", ""), (KERNEL, "(__gm__ T*)y + at", "from"))
    edit(folder / HOST, 'Output("y")', "// ")
    edit(folder / HOST, "SetInferShape(InferShape)", "// ")
    x = X.copy()
    operator(folder)(x)
    assert np.array_equal(x, np.maximum(X, 0))


@pytest.mark.parametrize(
    ("change", "code", "file", "text"),
    [
        (NEVER_SETS, "uninitialized.tiling-field", KERNEL, "t.min"),
        (WRITES_HALF, "unwritten-output.stub-shape", HOST, "*context->GetOutputShape(0)"),
        (READS_ITS_INPUT, "gm-invalid-pointer.tiling-access", HOST, "GetData<float>"),
    ],
)
def test_a_slip_on_the_host_is_named(workspace, change, code, file, text):
    folder = clamp_project(change)
    findings = launch(operator(folder), X).findings
    assert (str(folder / file), line_of(folder / file, text)) in [
        (each.file, each.line) for each in findings if each.code == code
    ]


def test_on_a_board_the_tiling_function_may_read_an_input(workspace):
    folder = clamp_project(READS_ITS_INPUT)
    operator(folder, line="--soc Ascend310B1 --run None")(X[60:][::-1].copy()).expect(np.full(40, 2, np.float32))


def test_a_table_may_follow_the_tiling_struct(workspace):
    appends = "tiling->min = min; const int table[8] = {}; context->GetRawTilingData()->Append(table, 8);"
    clamps(clamp_project((HOST, "tiling->min = min;", appends)))
