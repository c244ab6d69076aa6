"""op_host is held to what CANN builds it with."""

import subprocess

import numpy as np
import pytest
from helpers import cell
from operator_helpers import HOST, clamp_project, edit, failure, line_of, operator

from ascendc_sim.build import ROOT
from hub_kernel_ext.backends import choose_backend

pytestmark = pytest.mark.usefixtures("workspace")
X = np.linspace(-2, 2, 9001, dtype=np.float32)
PLAIN, CLAMPED = "tiling->min = min;", "tiling->min = std::clamp(min, min, min);"
GENERATOR = "npu_op_code_gen(SRC {} PACKAGE ${{package_name}} {} OUT_DIR ${{ASCEND_AUTOGEN_PATH}})"
ALL_FILES = "aux_source_directory(${CMAKE_CURRENT_SOURCE_DIR} files)\n"
HOST_SCRIPT = "op_host/CMakeLists.txt"


@pytest.mark.parametrize(
    ("code", "named"), [(CLAMPED, "clamp"), ("tiling->min = [](auto x) { return x; }(min);", "auto")]
)
def test_later_cpp_is_refused_with_its_cause(code, named):
    folder = clamp_project((HOST, PLAIN, code))
    finding = failure(operator, folder)
    assert (finding.code, finding.line) == ("compile-error.host-standard", line_of(folder / HOST, code))
    assert "c++11" in finding.message
    assert named in finding.message


def test_an_ordinary_mistake_is_not_blamed_on_the_standard():
    finding = failure(operator, clamp_project((HOST, PLAIN, "tiling->min = oops;")))
    assert finding.code != "compile-error.host-standard"
    assert "oops" in finding.message


def test_what_the_compiler_only_warns_about_still_builds():
    folder = clamp_project((HOST, PLAIN, "if constexpr (__cplusplus == 201103L) tiling->min = min;"))
    operator(folder)(X, min=1).expect(np.maximum(X, 1))


@pytest.mark.parametrize(
    ("script", "text", "builds"),
    [
        (HOST_SCRIPT, ALL_FILES + GENERATOR.format("${files}", "COMPILE_OPTIONS -g -std=c++17"), True),
        ("CMakeLists.txt", 'set(own "-std=c++17")\n' + GENERATOR.format("${x}", "COMPILE_OPTIONS ${own}"), True),
        (HOST_SCRIPT, "file(GLOB files *_def.cpp)\n" + GENERATOR.format("${files}", ""), True),
        (HOST_SCRIPT, "add_modules_sources(OPTYPE clamp ACLNNTYPE aclnn)", True),
        ("cmake/func.cmake", "execute_process(COMMAND g++ -std=c++17 ${OPBUILD_OPS_SRC})", True),
        (HOST_SCRIPT, "set(CMAKE_CXX_STANDARD 17)\n" + ALL_FILES + GENERATOR.format("${files}", ""), False),
        (HOST_SCRIPT, GENERATOR.format("${HERE}/clamp.cpp", "# COMPILE_OPTIONS -std=c++17\n"), False),
        (HOST_SCRIPT, GENERATOR.format("clamp.cpp", "LINK_OPTIONS -std=c++17"), False),
    ],
)
def test_only_the_code_generators_options_raise_the_standard(script, text, builds):
    folder = clamp_project((HOST, PLAIN, CLAMPED))
    (folder / script).parent.mkdir(exist_ok=True)
    (folder / script).write_text(text)
    if builds:
        operator(folder)(X, min=1).expect(np.maximum(X, 1))
    else:
        assert failure(operator, folder).code == "compile-error.host-standard"


def test_every_header_for_the_host_is_cpp11():
    tools, include = choose_backend("sim").tools, ROOT / "include"
    folders = ("register", "exe_graph", "graph", "log", "util", "tiling", "ascendc/host_api")
    headers = [path.relative_to(include) for folder in folders for path in sorted((include / folder).rglob("*.h"))]
    source = "".join(f'#include "{name}"\n' for name in ["ascendc_sim/operator_host_prelude.h", *headers])
    command = [tools.simulator.compiler, "-std=c++11", "-Wall", "-Werror", "-fsyntax-only", f"-I{tools.include()}"]
    built = subprocess.run([*command, "-x", "c++", "-"], input=source, capture_output=True, text=True, check=False)
    assert (built.returncode, built.stderr) == (0, "")


def test_a_model_that_the_definition_leaves_out_is_noted():
    folder, line = clamp_project(), "--run None --soc Ascend910_9362"
    assert "AddConfig" not in repr(operator(folder, line=line)(X).run)
    edit(folder / HOST, '.AddConfig("ascend910_93")', "")
    assert 'Add `AddConfig("ascend910_93")`' in repr(operator(folder, line=line)(X).run)


def test_the_names_of_return_codes_need_their_own_header():
    program = '#include "aclnn/aclnn_base.h"\nint main() { return ACLNN_ERR_PARAM_INVALID - 161002; }'
    assert "ACLNN_ERR_PARAM_INVALID" in failure(cell, program).message
    assert cell(f'#include "aclnn/opdev/op_errno.h"\n{program}').exit_status == 0
