"""Makes hand-ins, and reads their marks."""

import csv
import io
import json
import zipfile

from helpers import ROOT, command
from nbformat.v4 import new_code_cell, new_notebook, new_output

LESSONS = ROOT / "lessons"
ID, SECOND, THIRD = (f"start_here/{name}" for name in ("own_slot", "roll_call", "row_sums"))


def source_of(name, stem="solution"):
    return (LESSONS / name / f"{stem}.asc").read_text()


def answer(name, options="", header=None, needs="true"):
    """A right answer, if the condition `needs` holds."""
    include = f'#include "{header}"\n' if header else ""
    return f"%%ascendc --exercise {name} {options}\n{include}static_assert({needs});\n{source_of(name)}"


def notebook(*cells):
    """Its stored outputs claim a pass."""
    claim = [new_output("stream", text="Passed")]
    made = [new_code_cell(each, outputs=claim) if isinstance(each, str) else each for each in cells]
    return json.dumps({**new_notebook(), "cells": made})


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def marks(folder):
    assert (folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["learner"]: row for row in csv.DictReader(file)}


def mark(source, *options):
    result = command("mark", source, *options)
    assert result.returncode == 0, result.stderr
    return marks(source if source.is_dir() else source.with_name(f"{source.stem}-marks"))
