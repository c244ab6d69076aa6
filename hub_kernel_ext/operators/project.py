"""An operator project, as its files are at one moment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from hub_kernel_ext.backends import reporting
from hub_kernel_ext.backends.chips import compute_unit, family_of
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.operators import cmake
from hub_kernel_ext.operators.host import HostFile, build_host
from hub_kernel_ext.operators.host_standard import host_standards, unlisted_files
from hub_kernel_ext.operators.kernel import KernelSource
from hub_kernel_ext.operators.keys import NoSuchKernel, likely_key
from hub_kernel_ext.records.finding import Finding, Phrase, phrase
from hub_kernel_ext.toolchain.backend import Package
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import SourceFile, shown_name

HOST, KERNEL = "op_host", "op_kernel"
_HOST_SUFFIXES = (".cpp", ".cc")
_OWN_API = "op_api"  # aclnn functions written by hand, against CANN's internal operators
_CONFIG = "AddConfig"
_ARCHITECTURE = re.compile(r"arch\d\d")

# By project and operator, the dtype combination and the key of the latest call.
latest_calls: dict[tuple[Path, str], tuple[int, int]] = {}


def project_of(file: Path) -> Path | None:
    return next((folder.parent for folder in file.absolute().parents if folder.name in (HOST, KERNEL)), None)


def _is_host_source(name: str) -> bool:
    return name.endswith(_HOST_SUFFIXES) and _OWN_API not in name.split("/")


class Project:
    """Making one builds the host side. `cells` stand in for files, by their path in the project."""

    def __init__(self, folder: Path, options: Options, cells: Mapping[str, SourceFile] | None = None) -> None:
        self.folder, self.cells = folder.resolve(), cells or {}
        if not self.folder.is_dir():
            raise UsageError(
                tr("{folder}: there is no such folder. `ascendc-hub op new op.json` makes a project.", folder=folder)
            )
        hosts = {name: self._read(name) for name in self._names(HOST) if _is_host_source(name)}
        self.options = options = replace(options, backend=options.backend.for_project(self._units(hosts.values())))
        # The definition and the inference always come from the simulator's build, which needs no device.
        self.simulated = replace(options, backend=reporting(options.backend), operators=())
        names = [name for name in hosts if self._is_for_this_chip(name)]
        if not names:
            raise UsageError(
                tr("{host} has no .cpp file. A project keeps its definition and tiling there.", host=self._shown(HOST))
            )
        # An answer that stands for the kernel is not blamed for its exercise's host, which may predate this rule.
        strict = not self.cells or any(name.startswith(f"{HOST}/") for name in self.cells)
        standards, unlisted = host_standards(self.folder, names), unlisted_files(self.folder, names)
        files = [HostFile(hosts[name], each, name in unlisted) for name, each in zip(names, standards, strict=True)]
        own_folders = cmake.include_folders(self.folder, ("CMakeLists.txt", f"{HOST}/CMakeLists.txt"))
        self.host = build_host(files, self._searching(HOST, own_folders), strict=strict)
        if not self.host.definitions:
            raise UsageError(
                tr("{names}: no operator is defined. Is OP_ADD(...) missing?", names=commas(map(self._shown, names)))
            )
        self.kernels = {definition.type: self._kernel_of(definition) for definition in self.host.definitions}

    @cached_property
    def package(self) -> Package:
        return self.options.backend.operators.package(self.folder, self.cells, self.host.definitions)

    @property
    def remarks(self) -> list[Phrase]:
        support = self.options.backend.operators
        remarks = [remark for each in self.host.definitions for remark in support.remarks(each)]
        has_own_api = any((self.folder / each).is_dir() for each in (_OWN_API, f"{HOST}/{_OWN_API}"))
        return remarks + [phrase("own-api", folder=_OWN_API)] * (has_own_api and support.builds_on_demand)

    def build(self) -> list[Finding]:
        """Builds now what the next call most likely needs, so that a mistake in a kernel shows at once.

        Gives the warnings.
        """
        warnings: list[Finding] = []
        if not self.package.backend.operators.builds_on_demand:
            return warnings
        for op_type, kernel in self.kernels.items():
            combination, key = latest_calls.get((self.folder, op_type), (0, None))
            combination = min(combination, kernel.definition.combinations - 1)
            with suppress(NoSuchKernel):
                key = likely_key(kernel.definition, kernel.sources, combination) if key is None else key
                warnings += kernel.warnings(kernel.build(combination, key))
        return warnings

    def _units(self, hosts: Iterable[SourceFile]) -> list[str]:
        """The chips that it names. They are read from the text, since the host is built for one of them."""
        texts = (" ".join(token.text for token in file.tokens.code) for file in hosts if _CONFIG in file.tokens.names)
        named = [unit.lower() for text in texts for unit in re.findall(rf'{_CONFIG} \( "(\w+)"', text)]
        return [unit for unit in cmake.preset_units(self.folder) if unit in named] or named

    def _is_for_this_chip(self, name: str) -> bool:
        own = family_of(self.simulated.backend.soc).source_folders
        return all(part in own for part in name.split("/") if _ARCHITECTURE.fullmatch(part))

    def _searching(self, side: str, folders: Sequence[Path]) -> Options:
        """The learner's folders come first, and the side's own last."""
        own = filter(Path.is_dir, [*folders, self.folder / side])
        return replace(self.simulated, include_folders=list(dict.fromkeys([*self.simulated.include_folders, *own])))

    def _names(self, side: str) -> list[str]:
        if not (self.cells or (self.folder / HOST).exists() or (self.folder / KERNEL).exists()):
            # A flat project, whose sides differ only in having kernels.
            files = sorted(path.name for path in self.folder.glob("[!.]*.cpp"))
            kernels = [name for name in files if "__global__" in self._read(name).tokens.names]
            return kernels if side == KERNEL or not kernels else [name for name in files if name not in kernels]
        on_disk = (path.relative_to(self.folder) for path in (self.folder / side).rglob("*") if path.is_file())
        names = [path.as_posix() for path in on_disk if not any(part.startswith(".") for part in path.parts)]
        return sorted({*names, *(name for name in self.cells if name.startswith(f"{side}/"))})

    def _shown(self, name: str) -> str:
        return name if self.cells and not (self.folder / name).exists() else shown_name(self.folder / name)

    def _read(self, name: str) -> SourceFile:
        path = self.folder / name
        if name in self.cells:
            return replace(self.cells[name], folder=path.parent)
        return replace(SourceFile.of_path(path), name=self._shown(name))

    def _file_defining(self, kernel: str) -> str | None:
        """A project's CMakeLists.txt may give the kernel's file any name."""
        files = (name for name in self._names(KERNEL) if name.endswith(".cpp"))
        return next((name for name in files if {kernel, "__global__"} <= self._read(name).tokens.names), None)

    def _kernel_of(self, definition: Definition) -> KernelSource:
        wanted = f"{definition.kernel_file}.cpp"
        named = (name for name in self._names(KERNEL) if name.endswith(f"/{wanted}"))
        found = min(filter(self._is_for_this_chip, named), key=len, default=None)
        found = found or self._file_defining(definition.kernel_name)
        if found is None:
            raise UsageError(
                tr(
                    "{path} is missing. It must hold the kernel of {operator}.",
                    path=self._shown(f"{KERNEL}/{wanted}"),
                    operator=definition.type,
                )
            )
        others = {each.type for each in self.host.definitions} - {definition.type}
        own = cmake.kernel_options(self.folder, others, compute_unit(self.simulated.backend.soc))
        options = self._searching(KERNEL, own.folders)
        auto_sync = own.auto_sync if options.auto_sync is None else options.auto_sync
        options = replace(options, defines=[*own.defines, *options.defines], auto_sync=auto_sync)
        return KernelSource(definition, self.host, options.sources_of(self._read(found)), options)
