"""What a caller links with: the generated `aclnn_<op>.h` files and the library of their functions."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.errors import CompileError, UsageError
from hub_kernel_ext.findings import make_finding
from hub_kernel_ext.operators.definition import Definition
from hub_kernel_ext.operators.dtypes import DTYPES, FORMATS
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.cache import digest, store
from hub_kernel_ext.toolchain.cann import NpuBackend
from hub_kernel_ext.toolchain.sources import SourceFile, Sources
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
_FORMAT_NAMES = {number: name for name, number in FORMATS.items()}


class Package(NamedTuple):
    include: Path
    library: Path
    backend: Backend  # on which the operators can be found


def simulated_package(definitions: Sequence[Definition], options: Options) -> Package:
    """It depends on the signatures alone, so most edits leave it, and the programs linked with it, as they are."""
    headers = {f"aclnn_{each.name}.h": each.header for each in definitions}

    def write(folder: Path) -> None:
        for name, text in headers.items():
            (folder / name).write_text(text)

    text = '#include "ascendc_sim/operator_api.h"\n' + "".join(each.simulated_api for each in definitions)
    library = Build(Sources(SourceFile("op_api", text, Path(os.devnull), is_library=True)), Target.LIBRARY, options)
    return Package(store(f"aclnn-headers-{digest(headers)}", write), library.product(), options.backend)


def install_package(
    folder: Path, cells: Mapping[str, SourceFile], definitions: Sequence[Definition], backend: Backend
) -> Package:
    """Builds a copy of the project with CANN's tools, and installs it in a folder of its own.

    The folder is named after the files' content, so an older build can never be mistaken for this one.
    """
    assert isinstance(backend, NpuBackend)
    paths = (path for name in _PROJECT_FILES for path in (folder / name, *sorted((folder / name).rglob("*"))))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}
    files |= {name: cell.text.encode(errors="replace") for name, cell in cells.items()}
    entry = store(
        f"package-{digest(backend.fingerprint, files)}", lambda into: _install(into, files, definitions, backend)
    )
    vendor = _vendor_folder(entry)
    return Package(vendor / "op_api/include", vendor / "op_api/lib/libcust_opapi.so", _with_package(vendor, backend))


def _with_package(vendor: Path, backend: NpuBackend) -> NpuBackend:
    """The back end with what the package's set_env.bash sets. A process reads it once, so it gets a new worker."""
    variables, before = dict(backend.cann.variables), backend.environment()
    for name, path in (("ASCEND_CUSTOM_OPP_PATH", vendor), ("LD_LIBRARY_PATH", vendor / "op_api/lib")):
        variables[name] = os.pathsep.join(filter(None, [str(path), before.get(name)]))
    extended = NpuBackend(replace(backend.cann, variables=variables), backend.soc)
    extended.fingerprint = digest(backend.fingerprint, vendor)
    return extended


def _vendor_folder(entry: Path) -> Path:
    library = next(entry.glob("installed/vendors/*/op_api/lib/libcust_opapi.so"), None)
    if library is None:
        raise _failure("Installing the package", "it holds no op_api/lib/libcust_opapi.so.")
    return library.parents[2]


def _failure(step: str, output: str) -> CompileError:
    errors = [line for line in output.splitlines() if "error" in line.lower()]
    return CompileError(
        [make_finding("compile-error.package", step=step, text="\n".join(errors[:5])[:1200] or output[-1200:])]
    )


def _install(into: Path, files: dict[str, bytes], definitions: Sequence[Definition], backend: NpuBackend) -> None:
    project, environment = into / "project", backend.environment()

    def step(done: int, name: str, *command: object, folder: Path = into) -> None:
        show_progress("Building the operator package", done, 3)
        succeeded, output = run_tool(list(map(str, command)), environment, folder)
        if not succeeded:
            raise _failure(name, output)

    try:
        if "build.sh" not in files:
            msopgen = _find_msopgen(backend)
            for number, definition in enumerate(definitions):
                # msopgen refuses a file that others may write to, and takes one operator at a time.
                (description := into / f"{definition.name}.json").write_text(json.dumps([_op_json(definition)]))
                description.chmod(0o600)
                options = (
                    "-c",
                    f"ai_core-{backend.soc}",
                    "-lan",
                    "cpp",
                    "-out",
                    project,
                    *(("-m", "1") if number else ()),
                )
                step(0, "msopgen", msopgen, "gen", "-i", description, *options)
            for skeleton in (path for pattern in ("op_*/*.cpp", "op_*/*.h") for path in list(project.glob(pattern))):
                skeleton.unlink()
        for name, content in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_bytes(content)
            (project / name).chmod(0o700)
        _set_presets(project / "CMakePresets.json", backend)
        step(1, "build.sh", "bash", "build.sh", folder=project)
        installer = next(project.glob("build_out/custom_opp_*.run"), None)
        if installer is None:
            raise _failure("build.sh", "it made no build_out/custom_opp_*.run.")
        step(2, installer.name, "bash", installer, "--quiet", f"--install-path={into / 'installed'}")
        _vendor_folder(into)
        shutil.rmtree(project)
    finally:
        show_progress("Building the operator package", 3, 3)


def _find_msopgen(backend: NpuBackend) -> str:
    folders = [str(backend.cann.home / "python/site-packages/bin"), backend.environment().get("PATH", "")]
    found = shutil.which("msopgen", path=os.pathsep.join(folders))
    if found is None:
        raise UsageError(
            f"The CANN toolkit in {backend.cann.home} has no msopgen, which makes a project's build scripts."
        )
    return found


def _set_presets(path: Path, backend: NpuBackend) -> None:
    """A project remembers where CANN was on the machine that made it."""
    try:
        presets = json.loads(path.read_text(encoding="utf-8-sig"))
        for preset in presets["configurePresets"]:
            preset.setdefault("cacheVariables", {}).update(
                ASCEND_CANN_PACKAGE_PATH={"type": "PATH", "value": str(backend.cann.home)},
                ENABLE_BINARY_PACKAGE={"type": "BOOL", "value": "True"},
            )
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"The project's CMakePresets.json is missing or cannot be read: {error!r}.") from None
    path.write_text(json.dumps(presets, indent=2))


def _op_json(definition: Definition) -> dict[str, object]:
    """Only the build scripts are kept of what msopgen makes, and attributes do not shape those."""
    sides = {
        key: [
            {
                "name": each.name,
                "param_type": "dynamic"
                if each.type == "aclTensorList"
                else "optional"
                if each.optional
                else "required",
                "format": [_FORMAT_NAMES.get(number, "ND") for number in each.formats],
                "type": [DTYPES.get(number, DTYPES[0]).spellings[0] for number in each.dtypes],
            }
            for each in tensors
        ]
        for key, tensors in (("input_desc", definition.inputs), ("output_desc", definition.outputs))
    }
    return {"op": definition.type, **sides}
