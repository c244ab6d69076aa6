"""A PyTorch harness: a setup.py for a C++ binding, and Python scripts that test it. It always runs on the simulator."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from hub_kernel_ext.cells.building import linked
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.project_tests.case import Case, Result, Verdict
from hub_kernel_ext.project_tests.scripts import (
    LEFT_BY_BUILDS,
    PYTHON,
    copy_of,
    lacks_a_package,
    last_lines,
    verdict_of,
)
from hub_kernel_ext.pytorch.building import NAME_MACRO, module_of, with_torch
from hub_kernel_ext.pytorch.importing import import_torch_alone
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.sources import SourceFile, read_source
from hub_kernel_ext.toolchain.torch import torch_folder

_ENTRY = Path(__file__).with_name("harness_entry.py")
_NOT_BINDINGS = {*LEFT_BY_BUILDS, "op_host", "op_kernel", "framework"}
_EXTENSION_NAME = re.compile(r"""Extension\(\s*(?:#.*\s*)*(?:name\s*=\s*)?["']([\w.]+)""")
# The contests' script holds its cases in a table, and takes one's number.
_NUMBERED_CASE = re.compile(r"""["']case(\d+)["']\s*:""")


def cases_in(folder: Path, name: str, project: Project) -> Iterator[Case]:
    if not (folder / "setup.py").is_file():
        return
    paths = (path for path in sorted(folder.rglob("*.cpp")) if _NOT_BINDINGS.isdisjoint(path.relative_to(folder).parts))
    texts = {
        path: text
        for path in paths
        if re.search(r"include\s*[<\"](torch|ATen|\S*npu_helper)", text := read_source(path))
    }
    if not any(re.search(rf"\baclnn{each}\b", text) for each in project.kernels for text in texts.values()):
        return
    setup = read_source(folder / "setup.py")
    sources = [path for path in texts if re.search(rf"\b{re.escape(path.name)}", setup)] or list(texts)
    for script in sorted(
        path for pattern in ("test*.py", "*_test.py", "test*/test*.py") for path in folder.glob(pattern)
    ):
        text, shown = read_source(script), script.relative_to(folder)
        numbers = dict.fromkeys(_NUMBERED_CASE.findall(re.sub("#.*", "", text))) if "sys.argv" in text else {}
        for words in [[str(shown), number] for number in numbers] or [[str(shown)]]:
            yield Case(
                " ".join([Path(name, shown).as_posix(), *words[1:]]),
                script,
                partial(_run, folder, sources, words, project),
            )


def _run(folder: Path, sources: list[Path], words: list[str], project: Project) -> Result:
    torch_folder()
    import_torch_alone()
    named = _EXTENSION_NAME.search(read_source(folder / "setup.py"))
    package, _, module = named[1].rpartition(".") if named else ("", "", "")
    headers = sorted({path.parent for path in folder.glob("*/*.h*") if path.parent.name not in _NOT_BINDINGS})
    options = replace(
        project.simulated,
        defines=[*project.options.defines, *([f"{NAME_MACRO}={module}"] if module else ())],
        include_folders=[*project.options.include_folders, folder, *headers],
        operators=[project.folder],
    )
    build = Build(options.sources_of(SourceFile.of_paths(sources)), Target.LIBRARY, options)
    build = with_torch(linked(build, quietly=True))
    build.product()
    backend = build.options.backend
    loader = [*PYTHON, str(_ENTRY), str(backend.acl_library()), str(backend.torch.device_library())]
    with copy_of(folder) as copy:
        run = Program(build, [package, module_of(build) or "", *words], copy, loader=loader).run().record
    if lacks_a_package(run.stdout):
        return Result(Verdict.NOT_RUN, last_lines(run.stdout).splitlines()[-1])
    verdict = verdict_of(run.stdout, read_source(folder / words[0]))
    return Result.of(run, verdict, last_lines(run.stdout) if run.exit_status or verdict is not Verdict.PASSED else "")
