"""A saved result is reused while all that it depends on is unchanged, and no longer."""

import json
import os
import shutil

import pytest
from class_helpers import ID, LESSONS, answer, mark, notebook, write
from helpers import ROOT, command


@pytest.mark.exhaustive
def test_a_result_follows_the_files_the_exercise_and_what_is_installed(tmp_path, monkeypatch):
    folder, log, own = tmp_path / "class", tmp_path / "log", tmp_path / "lessons" / ID
    shutil.copytree(LESSONS / ID, own)
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(tmp_path / "lessons"))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(tmp_path / "packages")]))
    counts = f"with open({str(log)!r}, 'a') as log: log.write('.')"
    write(folder / "mei/a.ipynb", notebook(counts, answer(ID, header="k.inc", needs="K")))

    def mark_and_runs():
        return mark(folder)["mei"][ID], len(log.read_text())

    write(folder / "mei/k.inc", "#define K 0")
    assert mark_and_runs() == ("0", 1)
    write(folder / "mei/other.ipynb", notebook())
    assert mark_and_runs() == ("0", 1)
    write(folder / "mei/k.inc", "#define K 1")
    assert mark_and_runs() == ("1", 2)
    write(tmp_path / "packages/new-1.0.dist-info/METADATA", "Name: new\nVersion: 1.0\n")
    assert mark_and_runs() == ("1", 3)
    write(own / "exercise.toml", 'needs = ["absent_package"]\n' + (own / "exercise.toml").read_text())
    assert mark_and_runs() == ("not graded", 4)
    assert mark_and_runs() == ("not graded", 5)


def saved_by_the_first_release(reason):
    marks = [{"exercise": ID, "reason": reason, "findings": [reason] if reason else []}]
    return {"result": {"key": "7f89e5835cd9fa507c7ba63c", "problem": "", "marks": marks}}


def test_the_first_releases_records_open_whole_and_its_wrong_zero_is_mended(tmp_path):
    records, of_mei = tmp_path / ".ascendc-hub", "marks-91f0201a40a4348087a68002"
    old = {
        "marking": {"run": {"seed": "9f309c0734a4f95d"}},
        of_mei: {**saved_by_the_first_release("compile-error"), "other": {"kept": 1}},
        "marks-c141cb91af36d7cf33e8b847": saved_by_the_first_release(""),
    }
    for name, entries in old.items():
        write(records / f"{name}.json", json.dumps({"version": 1, "entries": entries}))
    write(tmp_path / "mei/a.ipynb", notebook(answer(ID, "-D K=1", needs="K")))
    write(tmp_path / "marks.csv", "mei,95")

    assert mark(tmp_path)["mei"][ID] == "1"
    now = {path.stem: json.loads(path.read_text())["entries"] for path in records.glob("*.json*")}
    assert now[of_mei].pop("result") != old[of_mei].pop("result")
    assert now == old
    assert [path.read_text() for path in tmp_path.glob("marks.csv.*")] == ["mei,95"]
    assert "Did not read" not in command("mark", tmp_path).stdout
