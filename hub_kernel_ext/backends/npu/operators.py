"""Builds and installs an operator project with CANN's tools."""

import json
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hub_kernel_ext.backends.chips import compute_unit
from hub_kernel_ext.backends.npu.cann import Cann
from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Phrase, make_finding, phrase
from hub_kernel_ext.toolchain.backend import Backend, OperatorSupport, Package
from hub_kernel_ext.toolchain.dtypes import DTYPES, FORMATS
from hub_kernel_ext.toolchain.operator_definition import Definition, Tensor
from hub_kernel_ext.toolchain.sources import SourceFile
from hub_kernel_ext.toolchain.tools import run_tool

_PROJECT_FILES = (
    "build.sh",
    "CMakeLists.txt",
    "CMakePresets.json",
    "cmake",
    "scripts",
    "framework",
    "op_host",
    "op_kernel",
)
_LIBRARY, _INSTALLER = "op_api/lib/libcust_opapi.so", "build_out/custom_opp_*.run"
_AREAS = ("math", "nn", "cv", "transformer")
_FORMAT_NAMES = {number: name for name, number in FORMATS.items()}


@dataclass
class NpuOperators(OperatorSupport):
    cann: Cann
    soc: str
    fingerprint: str
    with_package: Callable[[Path], Backend]

    builds_on_demand = False
    links_several_packages = False  # every package's library has one name

    def package(self, folder: Path, cells: Mapping[str, SourceFile], definitions: Sequence[Definition]) -> Package:
        """A copy is installed in a folder named after its content, so an older build is never mistaken for it."""
        unit = compute_unit(self.soc)
        for each in definitions:
            if not each.is_for(unit):
                raise CompileError(
                    [make_finding("compile-error.no-config", operator=each.type, soc=self.soc, unit=unit)]
                )
        paths = (path for name in _PROJECT_FILES for path in (folder / name, *sorted((folder / name).rglob("*"))))
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}
        files |= {name: cell.text.encode(errors="replace") for name, cell in cells.items()}
        key = f"package-{digest(self.fingerprint, files)}"
        vendor = _vendor_folder(store(key, lambda into: _install(into, files, definitions, self.cann, self.soc)))
        return Package(vendor / "op_api/include", vendor / _LIBRARY, self.with_package(vendor))

    def built_ins(self) -> list[Path]:
        """CANN 8.5 split libopapi.so by area, and deprecated it."""
        folder = self.cann.home / "lib64"
        areas = (folder / f"libopapi_{area}.so" for area in _AREAS)
        return list(filter(Path.exists, areas)) or [folder / "libopapi.so"]

    def link_flags(self, libraries: Sequence[Path]) -> list[str]:
        named = (flag for each in libraries for flag in (f"-L{each.parent}", f"-l{each.stem.removeprefix('lib')}"))
        return [f"-I{self.cann.home / 'include'}", *named, "-lnnopbase"]


def _vendor_folder(entry: Path) -> Path:
    library = next(entry.glob(f"installed/vendors/*/{_LIBRARY}"), None)
    if library is None:
        raise _failure(phrase("installing-package"), phrase("package-lacks", file=_LIBRARY))
    return library.parents[2]


def _failure(step: str | Phrase, text: str | Phrase) -> CompileError:
    return CompileError([make_finding("compile-error.package", step=step, text=text)])


def _errors_in(output: str) -> str:
    errors = [line for line in output.splitlines() if "error" in line.lower()]
    return "\n".join(errors[:5])[:1200] or output[-1200:]


def _install(into: Path, files: dict[str, bytes], definitions: Sequence[Definition], cann: Cann, soc: str) -> None:
    project, environment = into / "project", cann.environment()

    def step(done: int, name: str, *command: object, folder: Path = into) -> None:
        show_progress(tr("Building the operator package"), done, 3)
        succeeded, output = run_tool(list(map(str, command)), environment, folder)
        if not succeeded:
            raise _failure(name, _errors_in(output))

    try:
        if "build.sh" not in files:
            msopgen = _find_msopgen(cann)
            for number, definition in enumerate(definitions):
                # msopgen refuses a file that others may write to, and takes one operator at a time.
                (description := into / f"{definition.name}.json").write_text(json.dumps([_op_json(definition)]))
                description.chmod(0o600)
                options = ["-c", f"ai_core-{soc}", "-lan", "cpp", "-out", project, *(("-m", "1") if number else ())]
                step(0, "msopgen", msopgen, "gen", "-i", description, *options)
            for skeleton in (path for pattern in ("op_*/*.cpp", "op_*/*.h") for path in list(project.glob(pattern))):
                skeleton.unlink()
        for name, content in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(content)
            (project / name).chmod(0o700)
        _set_presets(project / "CMakePresets.json", cann, soc)
        step(1, "build.sh", "bash", "build.sh", folder=project)
        installer = next(project.glob(_INSTALLER), None)
        if installer is None:
            raise _failure("build.sh", phrase("step-made-no", file=_INSTALLER))
        step(2, installer.name, "bash", installer, "--quiet", f"--install-path={into / 'installed'}")
        _vendor_folder(into)
        shutil.rmtree(project)
    finally:
        show_progress(tr("Building the operator package"), 3, 3)


def _find_msopgen(cann: Cann) -> str:
    folders = [str(cann.home / "python/site-packages/bin"), cann.environment().get("PATH", "")]
    found = shutil.which("msopgen", path=os.pathsep.join(folders))
    if found is None:
        raise UsageError(
            tr("The CANN toolkit in {home} has no msopgen, which makes a project's build scripts.", home=cann.home)
        )
    return found


def _set_presets(path: Path, cann: Cann, soc: str) -> None:
    """A project remembers the chip of the machine that made it, and where CANN was there."""
    try:
        presets = json.loads(path.read_text(encoding="utf-8-sig"))
        for preset in presets["configurePresets"]:
            preset.setdefault("cacheVariables", {}).update(
                ASCEND_CANN_PACKAGE_PATH={"type": "PATH", "value": str(cann.home)},
                ASCEND_COMPUTE_UNIT={"type": "STRING", "value": compute_unit(soc)},
                ENABLE_BINARY_PACKAGE={"type": "BOOL", "value": "True"},
            )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(
            tr("The project's CMakePresets.json is missing or cannot be read: {error!r}.", error=error)
        ) from None
    path.write_text(json.dumps(presets, indent=2))


def _parameter_type(tensor: Tensor) -> str:
    if tensor.type == "aclTensorList":
        return "dynamic"
    return "optional" if tensor.optional else "required"


def _op_json(definition: Definition) -> dict[str, object]:
    """Only the build scripts are kept of what msopgen makes, and attributes do not shape those."""
    sides = {
        key: [
            {
                "name": each.name,
                "param_type": _parameter_type(each),
                "format": [_FORMAT_NAMES.get(number, "ND") for number in each.formats],
                "type": [DTYPES.get(number, DTYPES[0]).spellings[0] for number in each.dtypes],
            }
            for each in tensors
        ]
        for key, tensors in (("input_desc", definition.inputs), ("output_desc", definition.outputs))
    }
    return {"op": definition.type, **sides}
