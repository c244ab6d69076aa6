"""An operator project, as its files are at one moment."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from hub_kernel_ext.backends import reporting
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.operators.host import build_host
from hub_kernel_ext.operators.host_standard import host_standards
from hub_kernel_ext.operators.kernel import KernelSource, cmake_defines
from hub_kernel_ext.operators.keys import NoSuchKernel, likely_key
from hub_kernel_ext.records.finding import Phrase
from hub_kernel_ext.toolchain.backend import Package
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import SourceFile, shown_name

HOST, KERNEL = "op_host", "op_kernel"
_HOST_SUFFIXES = (".cpp", ".cc")

# By project and operator, the dtype combination and the key of the latest call.
latest_calls: dict[tuple[Path, str], tuple[int, int]] = {}


def project_of(file: Path) -> Path | None:
    return next((folder.parent for folder in file.absolute().parents if folder.name in (HOST, KERNEL)), None)


class Project:
    """Making one builds the host side. `cells` stand in for files, by their path in the project."""

    def __init__(self, folder: Path, options: Options, cells: Mapping[str, SourceFile] | None = None) -> None:
        self.folder, self.options, self.cells = folder.resolve(), options, cells or {}
        if not self.folder.is_dir():
            raise UsageError(
                tr("{folder}: there is no such folder. `ascendc-hub op new op.json` makes a project.", folder=folder)
            )
        # The definition and the inference always come from the simulator's build, which needs no device.
        self.simulated = Options(reporting(options.backend), timeout=options.timeout)
        names = [name for name in self._names(HOST) if name.endswith(_HOST_SUFFIXES)]
        if not names:
            raise UsageError(
                tr("{host} has no .cpp file. A project keeps its definition and tiling there.", host=self._shown(HOST))
            )
        # An answer that stands for the kernel is not blamed for its exercise's host, which may predate this rule.
        strict = not self.cells or any(name.startswith(f"{HOST}/") for name in self.cells)
        files, standards = list(map(self._read, names)), host_standards(self.folder, names)
        self.host = build_host(files, standards, self.simulated, strict=strict)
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
        return [remark for each in self.host.definitions for remark in self.options.backend.operators.remarks(each)]

    def build(self) -> None:
        """Builds now what the next call most likely needs, so that a mistake in a kernel shows at once."""
        if not self.package.backend.operators.builds_on_demand:
            return
        for op_type, kernel in self.kernels.items():
            combination, key = latest_calls.get((self.folder, op_type), (0, None))
            combination = min(combination, kernel.definition.combinations - 1)
            with suppress(NoSuchKernel):
                kernel.build(
                    combination, likely_key(kernel.definition, kernel.sources, combination) if key is None else key
                )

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
        return shown_name(self.folder / name)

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
        found = min((name for name in self._names(KERNEL) if name.endswith(f"/{wanted}")), key=len, default=None)
        found = found or self._file_defining(definition.kernel_name)
        if found is None:
            raise UsageError(
                tr(
                    "{path} is missing. It must hold the kernel of {operator}.",
                    path=self._shown(f"{KERNEL}/{wanted}"),
                    operator=definition.type,
                )
            )
        options = replace(self.simulated, defines=cmake_defines(self.folder / KERNEL / "CMakeLists.txt"))
        return KernelSource(definition, self.host, options.sources_of(self._read(found)), options)
