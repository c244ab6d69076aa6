"""The cache, seen through how often the compiler runs."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest
import stand_in
from exercise_helpers import replaced
from helpers import ROOT, build, cell, command

from hub_kernel_ext import HubError
from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.folders import cache_folder

PROGRAM = '#include <cstdio>\n#include "value.h"\nint main() { printf("%d", VALUE + EXTRA); }\n'
RUN = [sys.executable, "-m", "hub_kernel_ext.cli", "run", "p.asc", "-DEXTRA=0"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache over the shared one, so that the simulator is not built again."""

    choose_backend().prepare()
    monkeypatch.setenv("ASCENDC_HUB_PREBUILT", str(cache_folder()))
    monkeypatch.setenv("ASCENDC_HUB_CACHE", str(tmp_path / "my cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.asc").write_text(PROGRAM)
    (tmp_path / "value.h").write_text("#define VALUE 1\n")
    return tmp_path / "my cache"


def products(cache):
    return {path: path.stat().st_mtime_ns for path in cache.glob("*/product")}


def test_only_a_change_that_matters_runs_the_compiler(cache, tmp_path):
    assert cell(PROGRAM, "-DEXTRA=0").stdout == "1"
    first = products(cache)
    assert cell(PROGRAM, "-DEXTRA=0 --timeout 9").stdout == "1"
    assert products(cache) == first
    (tmp_path / "value.h").write_text("#define VALUE 2\n")
    assert cell(PROGRAM, "-DEXTRA=0").stdout == "2"
    assert cell(PROGRAM, "-DEXTRA=5").stdout == "7"
    assert len(products(cache)) == 3


def test_a_file_that_a_macro_includes_is_never_stale(cache, tmp_path):
    source = '#define FILE_NAME "value.h"\n#include FILE_NAME\n#include <cstdio>\nint main() { printf("%d", VALUE); }'
    for value in "12":
        (tmp_path / "value.h").write_text(f"#define VALUE {value}\n")
        assert cell(source).stdout == value


def test_several_processes_share_one_build(cache, toolkit):
    before = len(stand_in.calls(toolkit, "bisheng"))
    runs = [subprocess.Popen([*RUN, "--backend", "npu"], stdout=subprocess.PIPE) for _ in range(3)]
    assert [run.communicate()[0] for run in runs] == [b"1"] * 3
    assert len(stand_in.calls(toolkit, "bisheng")) == before + 1


@pytest.mark.parametrize("victim", ["compiler", "everything"])
def test_a_killed_build_leaves_nothing_that_the_next_one_trusts(cache, tmp_path, victim):
    # The compiler waits for ever to read a pipe.
    os.mkfifo(tmp_path / "pipe.h")
    (tmp_path / "value.h").write_text(f'#if __has_include("{tmp_path}/pipe.h")\n#endif\n#define VALUE 1\n')
    with subprocess.Popen(RUN, stderr=subprocess.PIPE, text=True) as run:
        while not (compilers := psutil.Process(run.pid).children()):
            assert run.poll() is None
            time.sleep(0.02)
        (compilers[0] if victim == "compiler" else run).kill()
        assert ("compiler was killed" in run.communicate()[1]) == (victim == "compiler")
    (tmp_path / "pipe.h").unlink()
    assert command(*RUN[3:]).stdout == "1"


def test_the_cache_is_bounded_and_a_dropped_kernel_is_built_again(cache, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_CACHE_BYTES", "1000")
    source = "__global__ __vector__ void store(__gm__ int32_t* x) { x[0] = VALUE; }"
    oldest = build(source, "-DVALUE=1").store
    for value in (2, 3, 4):
        for path in cache.glob("*/*"):
            os.utime(path, (0, 0))
        build(source, f"-DVALUE={value}")
        assert len(products(cache)) == 1
    x = np.zeros(1, np.int32)
    oldest[1](x)
    assert x[0] == 1


def test_the_number_of_entries_is_bounded(cache, monkeypatch):
    source = "__global__ __vector__ void store(__gm__ int32_t* x) { x[0] = VALUE; }"
    for value in (1, 2, 3):
        build(source, f"-DVALUE={value}")
    assert len(products(cache)) == 3
    for path in cache.glob("*/*"):
        os.utime(path, (0, 0))
    monkeypatch.setenv("ASCENDC_HUB_CACHE_ENTRIES", "2")
    # These builds fit, but each is now large enough to start a trim.
    monkeypatch.setenv("ASCENDC_HUB_CACHE_BYTES", str(32 * min(products(cache)).stat().st_size))
    build(source, "-DVALUE=4")
    assert len(products(cache)) == 1


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.write_text("a file is in the way")
    with pytest.raises(HubError, match="ASCENDC_HUB_CACHE"):
        cell(PROGRAM, "-DEXTRA=0")


def test_a_build_past_its_time_is_stopped(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_BUILD_SECONDS", "0.3")
    os.mkfifo(tmp_path / "pipe.h")
    with pytest.raises(HubError, match="timeout"):
        cell(f'#include "{tmp_path}/pipe.h"\nint main() {{}}')


def test_a_full_disk_is_named_and_the_next_run_works(cache):
    cache.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200k", "tmpfs", cache], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        with pytest.raises(HubError, match="No space left on device"):
            for extra in range(40):
                cell(PROGRAM, f"-DEXTRA={extra}")
        assert cell(PROGRAM, f"-DEXTRA={extra}").stdout == str(extra + 1)
    finally:
        subprocess.run(["umount", "--lazy", cache], check=True)


def test_trimming_leaves_alone_what_is_not_the_caches(cache, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_CACHE_BYTES", "1000")
    others = [cache / name for name in ("uv.lock", "thesis.lock", "thesis/one.tex", "build-2.lock", "build-2/complete")]
    for path in others:
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text("1")
    for extra in range(3):
        for path in cache.glob("*/*"):
            os.utime(path, (0, 0))
        cell(PROGRAM, f"-DEXTRA={extra}")
    assert len(products(cache)) == 1
    assert [path.read_text() for path in others] == ["1"] * len(others)


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: b"", lambda data: bytes(len(data))])
def test_a_damaged_product_is_built_again(cache, damage):
    store = build("__global__ __vector__ void store(__gm__ int32_t* x) { x[0] += 7; }").store
    x = np.zeros(1, np.int32)
    for _ in range(2):
        assert cell(PROGRAM, "-DEXTRA=0").stdout == "1"
        store[1](x)
        for path in products(cache):
            path.write_bytes(damage(path.read_bytes()))
    assert x[0] == 14


@pytest.mark.parametrize(("operand", "line"), [('"extra.h"', ""), ("<extra.h>", "-I .")])
def test_a_header_that_is_only_asked_about_counts_as_an_input(cache, tmp_path, operand, line):
    source = f"#if __has_include({operand})\n#define EXTRA 10\n#else\n#define EXTRA 0\n#endif\n{PROGRAM}"
    assert cell(source, line).stdout == "1"
    (tmp_path / "extra.h").touch()
    assert cell(source, line).stdout == "11"


@pytest.mark.parametrize("variable", ["CPATH", "CPLUS_INCLUDE_PATH"])
def test_a_header_on_the_compilers_own_path_is_never_stale(cache, tmp_path, monkeypatch, variable):
    (tmp_path / "far").mkdir()
    monkeypatch.setenv(variable, str(tmp_path / "far"))
    for extra in (1, 2):
        (tmp_path / "far/extra.h").write_text(f"#define EXTRA {extra}\n")
        assert cell(f"#include <extra.h>\n{PROGRAM}").stdout == str(1 + extra)


@pytest.mark.parametrize("path", ["ascendc_front_end/scalars.py", "hub_kernel_ext/backends/simulated/rewrite.py"])
def test_a_release_with_a_new_rule_builds_again(cache, tmp_path, path):
    for package in ("hub_kernel_ext", "ascendc_front_end"):
        shutil.copytree(ROOT / package, tmp_path / package)
    assert command(*RUN[3:]).stdout == "1"
    with open(tmp_path / path, "a") as rules:
        rules.write("\n# A new rule.\n")
    assert command(*RUN[3:]).stdout == "1"
    assert len(products(cache)) == 2


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("ascendc_sim/build.py", '"-O0", ', '"-O0", "-DA_NEW_FLAG", '),
        ("hub_kernel_ext/toolchain/exports.h", "#pragma once", "#pragma once\n// Changed."),
    ],
    ids=["a flag", "the glue"],
)
def test_a_release_with_another_command_or_glue_builds_again(cache, tmp_path, path, old, new):
    for package in ("hub_kernel_ext", "ascendc_sim"):
        shutil.copytree(ROOT / package, tmp_path / package)
    before = trial_builds(cache)
    assert trial_builds(cache) == before
    (tmp_path / path).write_text(replaced((tmp_path / path).read_text(), (old, new)))
    assert trial_builds(cache) == before + 1


def trial_builds(cache):
    script = (
        "from IPython.core.interactiveshell import InteractiveShell; shell = InteractiveShell.instance();"
        "shell.run_line_magic('load_ext', 'hub_kernel_ext');"
        "shell.run_cell_magic('ascendc', '', '__global__ __vector__ void k() {}')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    return len(products(cache))


def test_the_models_of_a_family_share_a_build(cache):
    for soc in ("Ascend910B1", "Ascend910B4", "ascend910b4"):
        assert cell(PROGRAM, f"-DEXTRA=0 --soc {soc}").stdout == "1"
    assert len(products(cache)) == 1
