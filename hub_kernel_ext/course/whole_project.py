"""An answer that is a whole operator project: one source with a section for each file, or a folder."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from hub_kernel_ext.backends.chips import compute_unit, family_of
from hub_kernel_ext.base.cache import store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cells.building import Built, build_operators
from hub_kernel_ext.course.answer import Rejected
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sections import Section, file_of, heading, placed_in, sections_of
from hub_kernel_ext.toolchain.sources import SourceFile, shown_name, to_bytes
from hub_kernel_ext.toolchain.tokens import tokenize

_SIDES = ("op_host", "op_kernel")
_SUFFIXES = (".h", ".hpp", ".inc", ".cpp", ".cc")  # in the order of their sections


@dataclass
class _Folder(SourceFile):
    """Its text is what a cell would hold. Its files are built under their own names, which findings then show."""

    files: dict[str, SourceFile] = field(default_factory=dict)


def source_of_folder(folder: Path) -> SourceFile:
    paths = [
        path for suffix in _SUFFIXES for side in _SIDES for path in sorted((folder / side).rglob(f"[!.]*{suffix}"))
    ]
    if not paths:
        raise UsageError(tr("{folder} has no source in op_host or op_kernel.", folder=folder))
    files = {
        path.relative_to(folder).as_posix(): replace(SourceFile.of_path(path), name=shown_name(path)) for path in paths
    }
    text = "\n".join(f"{heading(name)}\n{file.text.rstrip()}\n" for name, file in files.items())
    return _Folder(str(folder), text, folder.absolute(), files=files)


def write_folder(source: str, folder: Path) -> list[Path]:
    """Writes nothing if one of its files exists."""
    bodies = {folder / name: source[start:end].partition("\n")[2] for name, start, end in sections_of(source)}
    if taken := [path for path in bodies if path.exists()]:
        raise UsageError(tr("{path} exists, so nothing was written. Give a new folder.", path=taken[0]))
    for path, body in bodies.items():
        write_atomically(path, to_bytes(f"{body.strip()}\n"))
    return list(bodies)


def build_whole_project(main: SourceFile, options: Options) -> Built:
    from hub_kernel_ext.operators.project import Project

    files = main.files if isinstance(main, _Folder) else {each.name: file_of(main, each) for each in _sections(main)}
    root = store("project-of-sections", lambda folder: None).resolve()
    project = Project(root, options, placed_in(root, files))
    if family_of(project.options.backend.soc) != family_of(soc := options.backend.soc):
        advice = tr('This exercise is for {soc}. Keep `AddConfig("{unit}")`.', soc=soc, unit=compute_unit(soc))
        raise Rejected("interface", advice)
    return build_operators(project)


def _sections(main: SourceFile) -> list[Section]:
    sections = sections_of(main.text)
    names = [each.name for each in sections]
    for side in _SIDES:
        if not any(name.startswith(side) and name.endswith(".cpp") for name in names):
            raise Rejected(
                "interface",
                tr(
                    "The answer needs a line `{line}` above that file, as the starter has.",
                    line=heading(f"{side}/NAME.cpp"),
                ),
            )
    if twice := [name for name in names if names.count(name) > 1]:
        raise Rejected("interface", tr("The line `{line}` stands twice.", line=heading(twice[0])))
    if any(tokenize(main.text[: sections[0].start])):
        raise Rejected("interface", tr("The code above `{line}` belongs to no file.", line=heading(names[0])))
    return sections
