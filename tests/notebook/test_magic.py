import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, build, cell, marked_line, shell
from IPython.utils.capture import capture_output
from sample_kernels import ADD, HEADER, HELLO_PROGRAM, add_inputs

from hub_kernel_ext import CompileError, HubError, KernelError, Mismatch, expecting

STORE = HEADER + "__global__ __vector__ void store(__gm__ int32_t* x) { x[0] = VALUE; }\n"
ADD_CALL = "add[8](x, y, z, {'length': x.size, 'tile': 64})"


def add_variables():
    return dict(zip("xyz", add_inputs(1000), strict=False))


def test_run_evaluates_python_with_braces_and_quotes():
    variables = add_variables()
    run = cell(ADD, f'--run "{ADD_CALL}.expect(z, x + y)"', **variables)
    np.testing.assert_array_equal(variables["z"], variables["x"] + variables["y"])
    assert "sim" in repr(run)


def test_a_mismatch_raises_and_shows_a_view_in_place_of_a_traceback():
    shell().user_ns.update(add_variables())
    with capture_output() as shown:
        result = shell().run_cell(f'%%ascendc --run "{ADD_CALL}.expect(z, x - y)"\n{ADD}')
    assert isinstance(result.error_in_exec, Mismatch)
    assert "1,000 of 1,000 elements of `z` are wrong" in shown.stdout
    assert "Traceback" not in shown.stdout
    assert "text/html" in shown.outputs[0].data


def test_a_program_runs():
    run = cell(HELLO_PROGRAM)
    assert run.stdout == "core 0\ncore 1\n"


def test_an_edit_takes_effect_even_in_inline_state():
    source = HEADER + "template <int> struct Box { static constexpr int32_t values[1] = {VALUE}; };\n"
    source += "__global__ __vector__ void store(__gm__ int32_t* x) { x[0] = Box<0>::values[x[0]]; }"
    for value in (1, 2, 1):
        x = np.zeros(1, np.int32)
        build(source, f"-DVALUE={value}").store[1](x)
        assert x[0] == value


@pytest.mark.parametrize("broken", [STORE, STORE.replace("{", ""), STORE.replace("(__gm__", " __gm__")])
def test_after_a_failed_build_the_old_kernel_is_not_callable(broken):
    cell(STORE, "-D VALUE=1")
    with pytest.raises(CompileError):
        cell(broken)
    with pytest.raises(HubError, match="latest build of store failed"):
        shell().user_ns["store"][1](np.zeros(1, np.int32))


@pytest.mark.parametrize(
    ("line", "culprit", "words"),
    [
        ('/* 中文 */ printf("%d", missing);', "missing", "missing"),
        ("int x = 1 int y;", " int y", "expected"),
        ("AscendC::LocalTensor<half> t; AscendC::Adds(t, t, 1.0f, 8);", "AscendC::Adds", "conflicting types"),
        ("LocalTensor<float> t;", "LocalTensor", "LocalTensor"),
    ],
)
def test_a_compile_error_points_at_the_learners_line(line, culprit, words):
    source = f"{HEADER}__global__ __vector__ void k() {{\n  {line}  // <-\n}}\n"
    with pytest.raises(CompileError) as raised:
        cell(source)
    (finding,) = raised.value.findings
    assert (finding.kind, finding.line) == ("compile-error", marked_line(source))
    assert finding.place.text[finding.place.column - 1 :].startswith(culprit)
    assert words in finding.message
    assert "ascendc_sim" not in finding.text()
    assert len(finding.text().splitlines()) < 16


def test_a_missing_include_is_not_hidden_by_the_precompiled_header():
    with pytest.raises(CompileError, match="AscendC"):
        cell("__global__ __vector__ void k() { AscendC::GetBlockIdx(); }")


def test_a_function_with_no_body_is_a_link_error():
    with pytest.raises(CompileError, match="helper"):
        cell(HEADER + "__aicore__ void helper();\n__global__ __vector__ void k() { helper(); }")


def test_expect_passes_only_when_the_finding_is_there():
    overrun = {"x": np.zeros(0, np.int32)}
    cell(STORE, '-DVALUE=1 --expect gm-invalid-pointer --run "store[1](x)"', **overrun)
    cell(STORE, "--expect compile-error")
    with pytest.raises(HubError, match="meant to show deadlock, but it showed gm-invalid-pointer"):
        cell(STORE, '-DVALUE=1 --expect deadlock --run "store[1](x)"', **overrun)
    with pytest.raises(HubError, match="nothing wrong"):
        cell(STORE, "-DVALUE=1 --expect crash")
    with pytest.raises(KernelError):
        cell(STORE, '-DVALUE=1 --run "store[1](x)"', **overrun)


def test_expecting_wrong_values():
    x = np.zeros(1, np.int32)
    store = build(STORE, "-DVALUE=1").store
    with expecting("mismatch"):
        store[1](x).expect(x, 2)
    with pytest.raises(HubError), expecting("mismatch"):
        store[1](x).expect(x, 1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--frobnicate", "frobnicate"),
        ("--run 'unclosed", "quotation"),
        ("-DVALUE=1 --run 'x ='", "one Python expression"),
        ("--timeout -1", "positive number"),
        ("--soc Ascend310B", "Ascend310B4"),
        ("--expect nonsense", "kinds are"),
        ("-I no/such/folder", "no such folder"),
        ("--backend gpu", "gpu"),
    ],
)
def test_a_bad_option_is_explained(line, words):
    with pytest.raises(HubError, match=words):
        cell(STORE, line)


def test_a_cell_past_the_limit_is_refused():
    with pytest.raises(HubError, match="limit is 2,000,000"):
        cell("//" + "x" * 2_000_000)


def test_a_header_cell_is_seen_by_the_next_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    x = np.zeros(1, np.int32)
    for value in (5, 6):
        shell().run_cell_magic("ascendc_file", '"my headers/value.h"', f"#define VALUE {value}\n")
        build('#include "value.h"\n' + STORE, '-I "my headers"').store[1](x)
        assert x[0] == value
    assert [path.name for path in (tmp_path / "my headers").iterdir()] == ["value.h"]


def test_a_file_cell_keeps_what_was_edited_elsewhere(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.h").write_text("// an evening's work")
    shell().run_cell_magic("ascendc_file", "a.h", "// new\n")
    assert (tmp_path / "a.h").read_text() == "// new\n"
    assert (tmp_path / "a.h.bak").read_text() == "// an evening's work"
    assert "a.h.bak" in capsys.readouterr().out


def test_info_says_which_back_end_and_why(capsys):
    shell().run_line_magic("ascendc_info", "")
    assert "Back end: sim (Ascend910B1)" in capsys.readouterr().out


def test_slow_imports_wait_until_they_are_needed(tmp_path):
    script = """
import sys, numpy as np
from helpers import ROOT, build, shell
shell().run_line_magic("ascendc_exercise", "tiling/any_size --hint 1")
bits = np.zeros(1, np.uint16)
build("__global__ __vector__ void put(GM_ADDR x, half v) { *(__gm__ half*)x = v; }").put[1](bits, 1.5)
print(hex(bits[0]), sorted({"ml_dtypes", "nbformat"} & set(sys.modules)))
build("__global__ __vector__ void put(GM_ADDR x, bfloat16_t v) { *(__gm__ bfloat16_t*)x = v; }").put[1](bits, 1.5)
print(hex(bits[0]))
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines()[-2:] == ["0x3e00 []", "0x3fc0"], done.stderr


@pytest.mark.parametrize("blank_lines", [0, 1, 3])
def test_lines_are_numbered_as_in_the_gutter(blank_lines):
    text = " \n" * blank_lines + "%%ascendc\n\nint x = missing;\n"
    with capture_output():
        error = shell().run_cell(text).error_in_exec
    assert error.findings[0].line == text.split("\n").index("int x = missing;") + 1


@pytest.mark.parametrize("above", ["// 我的 kernel", "/* two\n lines */", "# mine\n\n// too", '#include "x.h"'])
def test_a_comment_above_the_magic_gets_advice(above):
    with capture_output():
        error = shell().run_cell(f"{above}\n%%ascendc\n{STORE}").error_in_exec
    assert "must be the first line" in str(error)


def test_a_run_option_that_lacks_a_name_says_what_to_do():
    with pytest.raises(NameError, match="run the cells above"):
        cell(STORE, '-DVALUE=1 --run "store[1](never_defined)"')


def test_a_with_block_is_not_told_to_remove_an_option():
    with pytest.raises(HubError, match="take away the `with expecting` line"), expecting("deadlock"):
        pass


def test_a_deleted_working_folder_is_named(tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    for magic, line in (("ascendc", "-DVALUE=1"), ("ascendc_file", "a.h")):
        with pytest.raises(HubError, match="working folder has been deleted"):
            shell().run_cell_magic(magic, line, STORE)
