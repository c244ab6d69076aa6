"""Answers to the course's exercises, and small exercises of an instructor's own."""

from helpers import ROOT, cell

PRELUDE = '#include "kernel_operator.h"\nusing namespace AscendC;\n'


def grade(name, source, flags=""):
    return cell(source, f"--exercise {name} {flags}")


def replaced(source, *edits):
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    return source


def solution_of(name, *edits):
    (path,) = (ROOT / "lessons" / name).glob("solution.*")
    return replaced(path.read_text(), *edits)


def write_exercise(folder, *, version, keys, reference, solution):
    """`keys` end with the cases. The folder is `<lessons>/<lesson>/<exercise>`."""
    folder.mkdir(parents=True)
    words = 'order = 1\ntitle = "Mine"\ntask = "Do it."\nhints = ["Try."]\nwhy = "It works."'
    (folder / "exercise.toml").write_text(f"version = {version}\n{words}\n{keys}\n")
    (folder / "reference.py").write_text(f"import numpy as np\n{reference}")
    (folder / "starter.asc").write_text(PRELUDE)
    if solution:
        (folder / "solution.asc").write_text(solution)
    return folder
