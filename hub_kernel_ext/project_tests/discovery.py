"""Finds a project's test cases."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.operators.project import HOST, KERNEL, Project
from hub_kernel_ext.project_tests import harness, invocation, msopst
from hub_kernel_ext.project_tests.case import Case
from hub_kernel_ext.project_tests.scripts import LEFT_BY_BUILDS

_SKIPPED = {*LEFT_BY_BUILDS, HOST, KERNEL, "cmake", "third_party"}
_DEEPEST, _MOST_FOLDERS = 4, 2000


def project_in(folder: Path) -> Path:
    """The folder, or the one project below it."""
    below = [] if (folder / HOST).is_dir() else [each for each in _folders(folder) if (each / HOST).is_dir()]
    if len(below) > 1:
        raise UsageError(
            tr("{folder} holds several projects. Name one: {names}", folder=folder, names=commas(map(str, below)))
        )
    return below[0] if below else folder


def cases_of(project: Project, wanted: Sequence[str]) -> list[Case]:
    """Each of `wanted` is a folder, a file or a case's name. Without any, all in the project, or else beside it."""

    def own() -> list[Case]:
        return list(_cases_at(project.folder, project)) or list(_cases_at(project.folder.parent, project))

    if not wanted:
        if cases := own():
            return cases
        raise UsageError(
            tr(
                "No test case in or beside {folder} calls {operators}. Name a case's folder or file after the project.",
                folder=project.folder,
                operators=commas(project.kernels),
            )
        )
    cases = []
    for word in wanted:
        if path := next(filter(os.path.exists, (Path(word), project.folder / word)), None):
            found = list(_cases_at(path.resolve(), project))
        else:
            found = [each for each in own() if word in (each.name, each.name.partition("[")[0], each.path.name)]
        if not found:
            raise UsageError(
                tr("{case} is no test case that calls {operators}.", case=word, operators=commas(project.kernels))
            )
        cases += found
    return list({(each.path, each.name): each for each in cases}.values())


def _folders(top: Path) -> Iterator[Path]:
    """Nearest first. One that holds a project is not entered."""

    def walk() -> Iterator[Path]:
        level = [top]
        for _ in range(_DEEPEST + 1):
            yield from level
            entered = (each for each in level if each == top or not (each / HOST).is_dir())
            level = [each / name for each in entered for name in _names_in(each)]

    return islice(walk(), _MOST_FOLDERS)


def _names_in(folder: Path) -> list[str]:
    _, names, _ = next(os.walk(folder), ("", [], []))
    usable = (
        name for name in names if os.access(folder / name, os.R_OK | os.X_OK) and not (folder / name).is_symlink()
    )
    return sorted(name for name in usable if name not in _SKIPPED and not name.startswith("."))


def _cases_at(path: Path, project: Project) -> Iterator[Case]:
    if path.is_file():
        yield from msopst.cases_in(path, project) if path.suffix.lower() == ".json" else ()
        for kind in (invocation, harness):
            yield from (each for each in kind.cases_in(path.parent, path.parent.name, project) if each.path == path)
        return
    for folder in sorted(_folders(path)):
        if folder != project.folder and folder != path and (folder / HOST).is_dir():
            continue
        name = folder.name if folder == path else folder.relative_to(path).as_posix()
        yield from invocation.cases_in(folder, name, project)
        yield from harness.cases_in(folder, name, project)
        for file in filter(Path.is_file, sorted(folder.glob("*.[jJ][sS][oO][nN]"))):
            yield from msopst.cases_in(file, project)
