"""An AclNNInvocation folder: a script makes the data, a C++ program calls the operator, and a script checks.

Its run.sh is read and never run: it needs CANN, and deletes files in the home folder.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hub_kernel_ext.cells.building import linked
from hub_kernel_ext.cells.rehearsals import run_program
from hub_kernel_ext.operators import cmake
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.project_tests.case import Case, Result, Verdict
from hub_kernel_ext.project_tests.scripts import copy_of, lacks_a_package, last_lines, run_script, stopped, verdict_of
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.sources import SourceFile, read_source

_CMAKE_FILES = ("CMakeLists.txt", "src/CMakeLists.txt")
_PYTHON_CALL = re.compile(r"^[^#\n]*?\bpython[\d.]* +([^`)|;&>#\n]+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"""^\s*(?:export +)?(\w+)=["']?([\w./-]+)["']?\s*$""", re.MULTILINE)
_GENERATOR, _CHECKER = re.compile(r"gen\w*\.py$"), re.compile(r"(verify|check|compare)\w*\.py$")


def cases_in(folder: Path, name: str, project: Project) -> Iterator[Case]:
    if folder.name == "src" and (folder.parent / "scripts").is_dir():
        return
    texts = {path: read_source(path) for path in _sources(folder)}
    mains = [path for path, text in texts.items() if re.search(r"\bint\w*\s+main\s*\(", text)]
    for main in mains:
        sources = [path for path in texts if path == main or path not in mains]
        if any(f"aclnn{each}GetWorkspaceSize" in texts[path] for each in project.kernels for path in sources):
            own_name, path = (f"{name}/{main.name}", main) if len(mains) > 1 else (name, folder)
            yield Case(own_name, path, partial(_run, folder, sources, project))


def _sources(folder: Path) -> list[Path]:
    for command, words, here in cmake.commands(folder, _CMAKE_FILES):
        listed = [here / word for word in dict.fromkeys(words[1:]) if word.endswith((".cpp", ".cc"))]
        if command == "add_executable" and listed and all(map(Path.is_file, listed)):
            return listed
    return sorted(folder.glob("src/*.cpp")) or sorted(folder.glob("*.cpp"))


def _build(folder: Path, sources: list[Path], project: Project) -> Build:
    own = [*cmake.include_folders(folder, _CMAKE_FILES), folder / "inc", folder / "include"]
    folders = [*project.options.include_folders, *filter(Path.is_dir, own)]
    options = replace(project.options, include_folders=folders, operators=[project.folder])
    return linked(Build(options.sources_of(SourceFile.of_paths(sources)), Target.PROGRAM, options), quietly=True)


def _calls(folder: Path, script: re.Pattern[str]) -> list[list[str]]:
    """Each call of such a script in run.sh. Without any, the script with the arguments that are usual."""
    shell = read_source(folder / "run.sh").replace("\\\n", " ") if (folder / "run.sh").is_file() else ""
    values: dict[str, str] = dict(_ASSIGNMENT.findall(shell))

    def value_of(variable: re.Match[str]) -> str:
        return values.get(variable[1], "." if re.search("DIR|PATH|PWD", variable[1]) else "")

    calls = []
    for line in _PYTHON_CALL.findall(shell):
        with suppress(ValueError):
            words = shlex.split(re.sub(r"\$\{?(\w+)\}?", value_of, line).removesuffix(" 2"))
            if words and script.search(words[0]) and (folder / words[0]).is_file() and words not in calls:
                calls.append(words)
    if calls:
        return calls
    found = (path for path in sorted([*folder.glob("scripts/*.py"), *folder.glob("*.py")]) if script.match(path.name))
    results = [
        each.relative_to(folder).as_posix()
        for kind in ("output", "golden")
        for each in sorted(folder.glob(f"output/{kind}*"))
    ]
    return [[str(path), *(results if script is _CHECKER else ())] for path in found][:1]


def _run(folder: Path, sources: list[Path], project: Project) -> Result:
    build, seconds = _build(folder, sources, project), project.options.timeout
    build.product()
    with copy_of(folder) as copy:
        # An earlier run's result must not stand in for this one's.
        for stale in copy.glob("output/out*"):
            stale.unlink()
        for each in ("input", "output"):
            (copy / each).mkdir(exist_ok=True)
        for words in _calls(copy, _GENERATOR):
            ended_well, output = run_script(words, copy, seconds)
            if not ended_well:
                return Result(Verdict.NOT_RUN, stopped(words[0], output))
        is_below = any('"../' in line for file in build.sources.learner_files for line in file.lines if "#" not in line)
        run = run_program(Program(build, folder=copy / "output" if is_below else copy)).record
        checkers = _calls(copy, _CHECKER)
        if run.failed or not checkers:
            verdict = verdict_of(run.stdout)
            return Result.of(
                run, verdict, last_lines(run.stdout) if run.exit_status or verdict is Verdict.FAILED else ""
            )
        for words in checkers:
            ended_well, output = run_script(words, copy, seconds)
            if lacks_a_package(output):
                return Result.of(run, Verdict.UNCHECKED, stopped(words[0], output))
            verdict = verdict_of(output, read_source(copy / words[0])) if ended_well else Verdict.FAILED
            if verdict is not Verdict.PASSED:
                return Result.of(run, verdict, last_lines(output))
    return Result.of(run, Verdict.PASSED)
