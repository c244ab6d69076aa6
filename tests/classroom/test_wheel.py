"""The wheel, installed outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT

from deploy.trial import free_port, running, wait_for


def build_wheel(folder, *options):
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    # To pip, 0 means "do not isolate": the build then needs no network.
    environment = {**os.environ, "PATH": path, "PIP_NO_BUILD_ISOLATION": "0"}
    return subprocess.check_output([ROOT / "deploy/build-wheel", folder, *options], env=environment, text=True).strip()


def install(wheel, folder):
    """The dependencies are borrowed from this environment; the checkout is not."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "bin/python",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
    ]
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "JUPYTER_PATH")}
    subprocess.run([*pip, wheel], check=True, env=environment)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return {**environment, "JUPYTERLAB_DIR": f"{sys.prefix}/share/jupyter/lab", "PYTHONDONTWRITEBYTECODE": "1"}


def listing(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_the_wheel_gives_a_lab_with_the_course_the_simulator_and_the_highlighting(tmp_path):
    environment = install(build_wheel(tmp_path), tmp_path / "venv")
    program, port, before = tmp_path / "venv/bin/ascendc-hub", free_port(), listing(tmp_path / "venv")
    subprocess.run([program, "doctor"], cwd=tmp_path, env=environment, check=True)

    options = ["--no-browser", f"--port={port}", "--IdentityProvider.token=trial", "--ServerApp.ip=127.0.0.1"]
    with running([program, "lab", *options], cwd=tmp_path, env=environment):
        address = f"http://127.0.0.1:{port}"
        assert "03_tiling.ipynb" in wait_for(f"{address}/api/contents?token=trial").text
        assert '"name": "ascendc-hub"' in wait_for(f"{address}/lab?token=trial").text

    subprocess.run([program, "verify", "start_here"], cwd=tmp_path, env=environment, check=True)
    assert listing(tmp_path / "venv") == before, "an installation must work read-only"


@pytest.mark.exhaustive
def test_a_first_start_builds_only_what_is_needed(tmp_path):
    """With clang++ where there is one, since all other tests use g++."""
    environment = install(build_wheel(tmp_path), tmp_path / "venv")
    environment |= {"CXX": "clang++"} if shutil.which("clang++") else {}
    environment |= {"ASCENDC_HUB_CACHE": str(tmp_path / "cache"), "ASCENDC_SIM_BUILD": "plain"}
    program, before = tmp_path / "venv/bin/ascendc-hub", listing(tmp_path / "venv")
    subprocess.run([program, "doctor"], cwd=tmp_path, env=environment, check=True)

    # The first library has no Matmul, which is built when a source needs it.
    assert list((tmp_path / "cache").glob("classic-simulator-*")) == []
    lessons = ["start_here", "tiling", "debugging", "matmul"]
    result = subprocess.run(
        [program, "verify", *lessons], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert list((tmp_path / "cache").glob("simulator-*")) == [], "only a source for Ascend 950 waits for its parts"
    assert listing(tmp_path / "venv") == before, "an installation must work read-only"


def test_a_wheel_without_solutions_still_grades(tmp_path):
    wheel = build_wheel(tmp_path, "--without-solutions")
    withheld = ("/solution.", "/wrong/", "/equivalent.toml")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if any(part in name for part in withheld)]
    options = {"cwd": tmp_path, "env": install(wheel, tmp_path / "venv"), "capture_output": True, "text": True}
    program, name = tmp_path / "venv/bin/ascendc-hub", "start_here/roll_call"
    assert subprocess.run([program, "grade", name, ROOT / "lessons" / name / "solution.asc"], **options).returncode == 0
    assert "has no solution" in subprocess.run([program, "exercise", name, "--solution"], **options).stderr
