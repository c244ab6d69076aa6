import csv
import json
import signal
import subprocess
import sys
import time

import nbformat
import pytest
from helpers import ROOT, command

ID = "start_here/own_slot"
FOLDER = ROOT / "lessons" / ID
RIGHT, WRONG, STARTER = ((FOLDER / name).read_text() for name in ("solution.asc", "wrong/packed.asc", "starter.asc"))


def hand_in(path, answer, *python):
    sources = ["%load_ext hub_kernel_ext", *python, f"%%ascendc --exercise {ID}\n{answer}"]
    cells = list(map(nbformat.v4.new_code_cell, sources))
    cells[-1].outputs = [nbformat.v4.new_output("stream", text="Passed")]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def marks(folder):
    assert (folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["learner"]: row for row in csv.DictReader(file)}


def test_a_class_is_marked_and_a_bad_submission_costs_only_itself(tmp_path):
    hand_in(tmp_path / "张 三/week 1/a.ipynb", RIGHT)
    hand_in(tmp_path / "=1+1<b>/a.ipynb", WRONG)
    (tmp_path / "=1+1<b>/.ascendc-hub").mkdir()
    (tmp_path / "=1+1<b>/.ascendc-hub/progress.json").write_text(json.dumps({"version": 1, "entries": {ID: {}}}))
    hand_in(tmp_path / "idle.ipynb", STARTER)
    hand_in(tmp_path / "borrower.ipynb", f'#include "{FOLDER}/solution.asc"', "1 / 0")
    hand_in(tmp_path / "greedy.ipynb", RIGHT, "import time\nheld = b'x' * 900_000_000\ntime.sleep(99)")
    (tmp_path / "broken.ipynb").write_text("{")
    with open(tmp_path / "huge.ipynb", "wb") as huge:
        huge.truncate(10**9)
    (tmp_path / "absent").mkdir()

    result = command("mark", tmp_path, "--memory", 800)
    assert result.returncode == 0, result.stderr
    rows = marks(tmp_path)
    assert {name: row[ID] for name, row in rows.items()} == {
        **{"张 三": "1", "greedy": "1", "'=1+1<b>": "0", "borrower": "0"},
        **dict.fromkeys(["idle", "broken", "huge", "absent"], ""),
    }
    assert rows["张 三"]["problems"] == ""
    problems = {"greedy": "out of memory", "borrower": "division by zero", "broken": "not a readable", "huge": "limit"}
    for name, words in problems.items():
        assert words in rows[name]["problems"]
    page = (tmp_path / "marks.html").read_text()
    assert "core-race" in page
    assert "=1+1&lt;b&gt;" in page


def test_a_hanging_notebook_is_stopped(tmp_path):
    hand_in(tmp_path / "sleeper.ipynb", RIGHT, "while True: pass")
    assert command("mark", tmp_path, "--timeout", 4).returncode == 0
    assert "ran out of time" in marks(tmp_path)["sleeper"]["problems"]


def test_an_interrupted_run_resumes(tmp_path):
    log, gate, folder = tmp_path / "log", tmp_path / "gate", tmp_path / "class"
    hand_in(folder / "a.ipynb", RIGHT, f"print('a', file=open({str(log)!r}, 'a'), flush=True)")
    waits = f"import os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.1)"
    hand_in(folder / "b.ipynb", RIGHT, f"print('b', file=open({str(log)!r}, 'a'), flush=True)", waits)
    with subprocess.Popen([sys.executable, "-m", "hub_kernel_ext.cli", "mark", folder, "--jobs", "1"]) as marking:
        while not (log.exists() and "b" in log.read_text()):
            assert marking.poll() is None
            time.sleep(0.1)
        marking.send_signal(signal.SIGINT)
    gate.touch()
    assert command("mark", folder).returncode == 0
    assert log.read_text().split() == ["a", "b", "b"]
    assert [row[ID] for row in marks(folder).values()] == ["1", "1"]


@pytest.mark.parametrize(("name", "words"), [("missing", "not a folder"), (".", "holds no notebooks")])
def test_a_wrong_folder_is_explained(tmp_path, name, words):
    result = command("mark", tmp_path / name)
    assert (result.returncode, words in result.stderr) == (2, True)
