import json
import shutil
import signal
import subprocess
import sys
import time

import pytest
from class_helpers import ID, LESSONS, answer, mark, marks, notebook, source_of, write
from helpers import command

FOLDER = LESSONS / ID
RIGHT = source_of(ID) + "static_assert(true);"
WRONG, STARTER = source_of(ID, "wrong/packed"), source_of(ID, "starter")


def hand_in(path, source, *python):
    write(path, notebook("%load_ext hub_kernel_ext", *python, f"%%ascendc --exercise {ID}\n{source}"))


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
    assert "href='marks.csv'" in page
    assert "Failing case: <code>" in page
    assert "张 三<small>1 passed of 1" in page
    assert "=1+1&lt;b&gt;" in page


def test_a_hanging_notebook_is_stopped(tmp_path):
    hand_in(tmp_path / "sleeper.ipynb", RIGHT, "while True: pass")
    assert command("mark", tmp_path, "--timeout", 4).returncode == 0
    assert "ran out of time" in marks(tmp_path)["sleeper"]["problems"]


@pytest.mark.exhaustive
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


def test_an_answer_that_brings_the_grader_down_costs_only_itself(tmp_path, monkeypatch):
    for name, check in (("raises", "1 / 0"), ("dies", "import os; os._exit(3)")):
        shutil.copytree(FOLDER, tmp_path / "lessons/own" / name)
        write(tmp_path / "lessons/own" / name / "reference.py", f"def check(*_, **__): {check}")
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(tmp_path / "lessons"))
    cells = [f"%%ascendc --exercise own/{name}\n{RIGHT}" for name in ("raises", "dies")]
    write(tmp_path / "class/mei.ipynb", notebook(*cells, answer(ID)))
    row = mark(tmp_path / "class")["mei"]
    assert [row[name] for name in ("own/raises", "own/dies", ID)] == ["not graded", "not graded", "1"]
    assert "own/raises was not graded: ZeroDivisionError" in row["problems"]


@pytest.mark.parametrize(("name", "words"), [("missing", "not a folder"), (".", "holds no notebooks")])
def test_a_wrong_folder_is_explained(tmp_path, name, words):
    result = command("mark", tmp_path / name)
    assert (result.returncode, words in result.stderr) == (2, True)
