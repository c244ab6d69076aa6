import json

import pytest
from helpers import command, marked_line
from sample_kernels import HELLO_PROGRAM


def run(folder, source, *options, name="k.asc"):
    (folder / name).write_bytes(source.encode() if isinstance(source, str) else source)
    result = command("run", name, "--report", "r.json", *options, cwd=folder)
    return result, json.loads((folder / "r.json").read_text())


def test_a_clean_program(tmp_path):
    result, report = run(tmp_path, HELLO_PROGRAM, "--", "-x", "two words")
    assert (result.returncode, result.stdout) == (0, "core 0\ncore 1\n[-x]\n[two words]\n")
    (launch,) = report.pop("launches")
    assert report == {"version": 1, "backend": "sim", "findings": []}
    assert (launch["kernel"], launch["blocks"]) == ("hello", 2)
    assert launch["estimated_us"] > 0


BROKEN = HELLO_PROGRAM.replace("<<<2,", "<<<0,")
COMMENTED = BROKEN.replace("int main", '/* 主函数 k<<<1>>>() " */ int main')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("k.asc", BROKEN.encode()),
        ('my "内核" \\ 1.cpp', b"\xef\xbb\xbf" + COMMENTED.replace("\n", "\r\n").encode()),
        ("gbk.asc", COMMENTED.encode("gbk")),
    ],
)
def test_a_finding_has_its_file_and_line_however_the_file_was_saved(tmp_path, name, content):
    result, report = run(tmp_path, content, name=name)
    (finding,) = report["findings"]
    assert result.returncode == 1
    assert (finding["kind"], finding["severity"]) == ("bad-parameter", "error")
    assert (finding["file"], finding["line"]) == (name, marked_line(BROKEN) - 1)
    assert "hello<<<0" in result.stderr


def test_a_launch_in_an_included_file_with_defines(tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc" / "all.h").write_text(HELLO_PROGRAM.replace("hello<<<2,", "hello\n<<<BLOCKS,"))
    result, _ = run(tmp_path, "#include <all.h>\n", "-Iinc", "-DBLOCKS=1")
    assert (result.returncode, result.stdout) == (0, "core 0\n")


def test_a_failed_build_still_writes_the_report(tmp_path):
    result, report = run(tmp_path, "int main() {\n  return oops;\n}\n")
    assert result.returncode == 2
    assert [(each["kind"], each["line"]) for each in report["findings"]] == [("compile-error", 2)]


def test_the_programs_own_failure(tmp_path):
    result, report = run(tmp_path, "int main() { return 7; }")
    assert (result.returncode, report["findings"]) == (1, [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["missing.asc"], "missing.asc"), (["."], "not a file"), (["k.asc", "--backend", "npu"], "CANN")],
)
def test_bad_usage(tmp_path, arguments, words, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "nowhere"))
    (tmp_path / "k.asc").write_text(HELLO_PROGRAM)
    result = command("run", *arguments, cwd=tmp_path)
    assert result.returncode == 2
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_doctor_tries_a_kernel():
    result = command("doctor")
    assert result.returncode == 0
    assert "right answer" in result.stdout


def test_with_no_compiler_the_message_says_how_to_get_one(monkeypatch):
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setenv("PATH", "")
    result = command("doctor")
    assert result.returncode == 2
    assert "apt install g++" in result.stderr


def test_a_program_in_several_files(tmp_path):
    kernels = HELLO_PROGRAM.replace("<<<2,", "<<<0,").replace("int main", "int start")
    (tmp_path / "my kernels.asc").write_text(kernels)
    main = "int start(int, char**);\nint main(int count, char** words) { return start(count, words); }\n"
    result, report = run(tmp_path, main, "--with", "my kernels.asc", name="main.cpp")
    (finding,) = report["findings"]
    assert result.returncode == 1
    assert (finding["file"], finding["line"]) == ("my kernels.asc", marked_line(kernels) - 1)
    assert command("run", "main.cpp", "--with", "absent.asc", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize("option", ["--report", "--trace"])
@pytest.mark.parametrize("name", ["h.h", "k.asc", "link.json", "settings.json", "folder"])
def test_an_output_never_replaces_a_file_of_the_learners(tmp_path, option, name):
    files = {"k.asc": f'#include "h.h"\n{HELLO_PROGRAM}', "h.h": "// mine\n", "settings.json": '{"version": 1}'}
    for each, text in files.items():
        (tmp_path / each).write_text(text)
    (tmp_path / "link.json").symlink_to("h.h")
    (tmp_path / "folder").mkdir()
    result = command("run", "k.asc", option, name, cwd=tmp_path)
    assert result.returncode == 2
    assert name in result.stderr
    assert {each: (tmp_path / each).read_text() for each in files} == files


def test_an_output_replaces_an_earlier_one_of_its_kind(tmp_path):
    for blocks in (2, 3):
        _, report = run(tmp_path, HELLO_PROGRAM.replace("<<<2,", f"<<<{blocks},"), "--trace", "t.json")
        assert report["launches"][0]["blocks"] == blocks
