"""Operator projects, each the finished Clamp with one edit."""

from functools import partial

from helpers import cell
from operator_helpers import CLAMP_CALLER, HOST, KERNEL, clamp_project, operator
from operators.test_layouts import NEVER_SETS, READS_ITS_INPUT, WRITES_HALF
from operators.test_projects import FAULTS, N

KEYS = "op_kernel/tiling_key_clamp.h"
EDITS = {
    # Of several faults with one code, the first is the plainest.
    **{code: (file, old, new) for file, old, new, code, _ in reversed(FAULTS.values())},
    "bad-parameter.tiling-capacity": (
        HOST,
        "tiling->min = min;",
        "auto* raw = context->GetRawTilingData(); raw->SetDataSize(raw->GetCapacity() + 1);",
    ),
    "uninitialized.tiling-field": NEVER_SETS,
    "unwritten-output.stub-shape": WRITES_HALF,
    "gm-invalid-pointer.tiling-access": READS_ITS_INPUT,
    "compile-error.host-standard": (HOST, "tiling->min = min;", "tiling->min = std::clamp(min, min, min);"),
    "compile-error.kernel-missing": (KERNEL, "void clamp", "void clip"),
    "compile-error.template-range": (
        KEYS,
        "ASCENDC_TPL_INPUT(0))",
        "ASCENDC_TPL_INPUT(0)), ASCENDC_TPL_UINT_DECL(ROWS, ASCENDC_TPL_8_BW, ASCENDC_TPL_UI_RANGE, 1, 2)",
    ),
    # It links, but the loader has no room for so much static thread-local storage.
    "compile-error.operator-library": (
        HOST,
        "tiling->min = min;",
        'static thread_local volatile char table[1 << 20] __attribute__((tls_model("initial-exec"))); table[0] = 1;',
    ),
}


def edited(edit, workspace):
    return operator(clamp_project(edit))(N)


def without_its_builder(workspace):
    hidden = CLAMP_CALLER.replace("Device device;", 'Device device; unsetenv("ASCENDC_SIM_OPERATOR_BUILDER");')
    return cell("#include <cstdlib>" + hidden, f"--op {clamp_project()}")


TRIGGERS = {
    **{code: partial(edited, edit) for code, edit in EDITS.items()},
    "acl-misuse.operator-not-found": without_its_builder,
}
