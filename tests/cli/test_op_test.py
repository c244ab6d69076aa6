"""`ascendc-hub op test`, on Clamp and cases in each of the usual forms."""

import json
import re
from pathlib import Path

import pytest
from helpers import command
from operator_helpers import KERNEL, clamp_project, edit, write_project

MAIN = """#include <fstream>
#include <vector>
#include "aclnn_clamp.h"
#include "buffers.h"
int main() {
  aclInit("../scripts/acl.json");
  aclrtSetDevice(0);
  const int64_t shape[] = {4, 25}, strides[] = {25, 1};
  aclTensorDesc* description = aclCreateTensorDesc(ACL_FLOAT, 2, shape, ACL_FORMAT_ND);
  const size_t bytes = aclGetTensorDescSize(description);
  std::vector<char> host(bytes);
  std::ifstream("../input/x.bin").read(host.data(), bytes);
  void *x = aclGetDataBufferAddr(buffer_of(bytes)), *y = aclGetDataBufferAddr(buffer_of(bytes)), *workspace;
  aclrtMemcpy(x, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  const auto tensor = [&](void* data) {
    return aclCreateTensor(shape, aclGetTensorDescNumDims(description), aclGetTensorDescType(description), strides, 0,
                           aclGetTensorDescFormat(description), shape, 2, data);
  };
  aclTensor *in = tensor(x), *out = tensor(y);
  uint64_t size;
  aclOpExecutor* executor;
  aclnnClampGetWorkspaceSize(in, 0.5, out, &size, &executor);
  aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnClamp(workspace, size, executor, nullptr);
  aclrtSynchronizeDevice();
  aclrtMemcpy(host.data(), bytes, y, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  if (std::ifstream("../input/x.bin")) std::ofstream("../output/output.bin").write(host.data(), bytes);
  for (void* each : {x, y, workspace}) aclrtFree(each);
  aclDestroyTensor(in), aclDestroyTensor(out), aclDestroyTensorDesc(description);
}"""
INVOCATION = {
    "src/main.cpp": MAIN,
    "src/buffers.cpp": """#include "buffers.h"
aclDataBuffer* buffer_of(size_t bytes) {
  void* data;
  aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return aclCreateDataBuffer(data, bytes);
}""",
    "inc/buffers.h": '#pragma once\n#include "acl/acl_op_compiler.h"\naclDataBuffer* buffer_of(size_t bytes);\n',
    "scripts/acl.json": "{}",
    "scripts/gen_data.py": """import numpy as np
x = np.linspace(-2, 2, 100, dtype=np.float32)
x.tofile("input/x.bin")
np.maximum(x, 0.5).tofile("output/golden.bin")
""",
    "scripts/verify_result.py": """import sys, numpy as np
same = np.array_equal(*(np.fromfile(name, np.float32) for name in sys.argv[1:]))
print("test pass" if same else "[ERROR] result error")
""",
    "run.sh": """touch "$(dirname "$0")/was-run"
python3 scripts/gen_data.py
ret=`python3 scripts/verify_result.py $CURRENT_DIR/output/output.bin output/golden.bin`
""",
}
EXPECTS = "import numpy as np\ndef expected(x, y, min):\n    return [np.maximum(x['value'], min)]\n"
WRONG_MINIMUM = (KERNEL, "t.min, count", "t.min + 1, count")


def msopst(**changes):
    tensor = {"format": ["ND", "ND"], "type": ["float", "int32"], "shape": [[3, 7], [5000]]}
    case = {
        "case_name": "Clamp_001",
        "op": "Clamp",
        "calc_expect_func_file": "/home/author/st/expects.py:expected",
        "input_desc": [{**tensor, "name": "x", "data_distribute": ["uniform"], "value_range": [[-9, 9]]}],
        "output_desc": [{**tensor, "name": "y"}],
        "attr": [{"name": "min", "type": "float", "value": 2.0}],
    }
    return write_project("st", {"cases.json": json.dumps([case | changes]), "expects.py": EXPECTS})


def tested(*arguments):
    """The exit status, each case's verdict and findings, and all that was printed."""
    done = command("op", "test", *arguments)
    table = done.stdout.partition("Estimate")[2].strip().split("\n\n")[0]
    rows = [re.split(r"  +", line) for line in table.splitlines()]
    return (
        done.returncode,
        {name: (verdict, findings) for name, verdict, findings, *_ in rows},
        done.stdout + done.stderr,
    )


tested.__test__ = False


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_cases_beside_a_project_pass_and_nothing_is_written(workspace):
    folder = clamp_project()
    write_project("Case 1/AclNNInvocation", INVOCATION)
    msopst()
    before = files()
    status, rows, output = tested(folder)
    names = ["Case 1/AclNNInvocation", *(f"Clamp_001[{number}]" for number in (1, 2, 3, 4))]
    assert (status, rows) == (0, dict.fromkeys(names, ("passed", "-"))), output
    assert "µs" in output
    assert files() == before


def test_wrong_values_fail_although_the_checker_exits_with_0(workspace):
    folder, case = clamp_project(WRONG_MINIMUM), write_project("case", INVOCATION)
    status, rows, output = tested(folder, case, msopst() / "cases.json")
    assert status == 1
    assert [verdict for verdict, _ in rows.values()] == ["failed", "failed", "failed", "passed", "passed"]
    assert "[ERROR] result error" in output
    assert re.search(r"of 21 elements differ. Element \d+ is 3.0, and 2\.", output)


def test_an_error_fails_a_case_whose_values_are_right_unless_it_is_allowed(workspace):
    folder = clamp_project((KERNEL, "      tiles.WaitForStores();\n", ""))
    msopst()
    assert tested(folder, "Clamp_001[3]")[:2] == (1, {"Clamp_001[3]": ("failed", "missing-sync")})
    allowed = tested(folder, "Clamp_001[3]", "--allow", "missing-sync")
    assert allowed[:2] == (0, {"Clamp_001[3]": ("passed", "missing-sync (warning)")})


def test_an_old_result_cannot_pass_for_a_new_one(workspace):
    case = write_project("case", INVOCATION | {"output/output.bin": "1234", "output/golden.bin": "1234"})
    (case / "scripts/gen_data.py").unlink()
    assert tested(clamp_project(), case)[1] == {"case": ("failed", "-")}


@pytest.mark.parametrize(
    ("changes", "verdict", "says"),
    [
        ({"calc_expect_func_file": ""}, "unchecked", ""),
        ({"calc_expect_func_file": "/gone.py:f"}, "not run", "/gone.py is missing"),
        ({"output_desc": [{"type": "quad", "shape": [3]}]}, "not run", "quad"),
        ({"input_desc": 3}, "not run", "input_desc"),
    ],
)
def test_what_is_not_judged_is_not_passed(workspace, changes, verdict, says):
    _, rows, output = tested(clamp_project(), msopst(**changes))
    assert {each for each, _ in rows.values()} == {verdict}
    assert says in output


def test_a_generator_that_stops_is_quoted(workspace):
    case = write_project("case", INVOCATION)
    edit(case / "scripts/gen_data.py", "import numpy", "import no_such_framework, numpy")
    status, rows, output = tested(clamp_project(), case)
    assert (status, rows) == (1, {"case": ("not run", "-")})
    assert "no_such_framework" in output


@pytest.mark.parametrize(("cases", "says"), [((), "No test case in or beside"), (("Case9",), "Case9 is no test case")])
def test_no_case_is_no_pass(workspace, cases, says):
    status, _, output = tested(clamp_project(), *cases)
    assert status == 2
    assert says in output
