import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from operator_helpers import clamp_project

from hub_kernel_ext import CompileError, HubError, KernelError, check, load, step

SOURCE = """#include "kernel_operator.h"
// 填充
__global__ __vector__ void fill(__gm__ TYPE* x, int32_t n) {
  for (int32_t i = 0; i < n; ++i) x[i] = VALUE;
}
"""
DEFINES = {"TYPE": np.int32, "VALUE": 7}
PROGRAM = """#include <cstdio>
int main(int count, char** arguments) { printf("%s\\n", arguments[count - 1]); }
"""


def written(text=SOURCE, name="fill.asc", **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, **options)
    return name


def fills(module, value=7, dtype=np.int32):
    x = np.zeros(4, dtype)
    return module.fill[1](x, 4).expect(x, np.full(4, value)).findings == []


def test_each_load_has_its_own_macros(workspace):
    first, second = load(written(), defines=DEFINES), load(Path("fill.asc"), defines=["TYPE=float", "VALUE=0.5f"])
    assert fills(first) and fills(second, 0.5, np.float32) and dir(first) == ["fill"]


def test_a_file_as_people_save_it(workspace):
    assert fills(load(written(name="my 核/fill 2.asc", encoding="utf-8-sig", newline="\r\n"), defines=DEFINES))


def test_the_options_of_the_magic(workspace):
    written("#define TYPE int\n#define VALUE 7\n", "headers/values.h")
    module = load(written('#include "values.h"\n' + SOURCE), include="headers", soc="Ascend910B4", timeout=5)
    with pytest.raises(KernelError) as raised:
        module.fill[1](np.zeros(4, np.int32), 999)
    assert (raised.value.run.soc, raised.value.findings[0].file, raised.value.findings[0].line) == (
        "Ascend910B4",
        "fill.asc",
        5,
    )


def test_a_program_has_main_and_its_kernels(workspace):
    module = load(written(SOURCE + PROGRAM), defines=DEFINES)
    assert module.main("a", 42).stdout == "42\n" and fills(module)


def test_a_project_gives_its_operators(workspace):
    x = np.linspace(-2, 2, 100, dtype=np.float32)
    assert load(clamp_project()).clamp(x, -1).expect(np.maximum(x, -1)).findings == []


def test_mistakes(workspace):
    with pytest.raises(CompileError) as raised:
        load(written())
    assert raised.value.findings[0].line == 3
    with pytest.raises(AttributeError, match=r"has no fil\. It has fill"):
        load("fill.asc", defines=DEFINES).fil  # noqa: B018
    for path, message in (("missing.asc", "missing.asc"), (SOURCE, "takes the path"), (".", "op_host")):
        with pytest.raises(HubError, match=message):
            load(path)


def test_a_script_needs_no_ipython(workspace):
    script = f"""import sys
import numpy as np
from hub_kernel_ext import check, load, tune

module = load({written()!r}, defines={{"TYPE": np.int32, "VALUE": 7}})

def launch(n):
    x = np.zeros(n, np.int32)
    return module.fill[1](x, min(n, 300)).expect(x, np.full(n, 7))

print(tune(launch, n=[8, 64, 512]).best, "floor" in repr(launch(8).analysis()))
try:
    check(launch, n=range(1, 5000))
finally:
    print("IPython" in sys.modules)
"""
    result = subprocess.run([sys.executable, written(script, "try.py")], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "{'n': 8} True\nFalse\n") and "Fails for n=301" in result.stderr


def test_an_operator_s_result_can_be_checked_and_stepped(workspace):
    clamp = load(clamp_project()).clamp

    def launch(n):
        x = np.linspace(-2, 2, n, dtype=np.float32)
        return clamp(x, -1).expect(np.maximum(x, -1))

    assert repr(check(launch, n=[1, 9, 4097])).startswith("Correct in 3 cases")
    assert step(launch(512 * 7168), at=2).values("loaded")[0] == -2
