"""The simulator's headers, precompiled headers and library for this machine, each built when first asked for."""

import copy
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

from ascendc_sim import sanitizers
from ascendc_sim.build import LIBRARY_NAME, NINJA, ROOT, Extent, Mode, Simulator
from ascendc_sim.chips import Chip
from hub_kernel_ext.base.cache import digest, place_of, store, workshop
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.progress import show_progress, working
from hub_kernel_ext.base.words import commas, sentences, tr, tr_later
from hub_kernel_ext.toolchain.tools import run_tool

_HOW_TO_GET_ONE = tr_later(
    "Install g++ 11 or later (`sudo apt install g++`, `sudo dnf install gcc-c++`, or "
    "`conda env create -f environment.yml`), or name a compiler in the CXX environment variable."
)
_MOST_JOBS = 8
# In units of the limit for one run of the compiler. A first start is seldom on an idle machine.
_PATIENCE_FOR_ONE_FILE, _PATIENCE_FOR_LIBRARY = 5, 30
_NINJA_STATUS = re.compile(rb"^\[(\d+)/(\d+)\] .*\n", re.MULTILINE)


def toolkit_for(chip: Chip, release: str | None = None) -> "Toolkit":
    return _toolkit(_find_compiler(), os.environ.get("ASCENDC_SIM_BUILD") or Mode.PLAIN, chip, release)


@cache
def _toolkit(compiler: str, mode: str, chip: Chip, release: str | None) -> "Toolkit":
    if mode == Mode.SANITIZED:
        return SanitizedToolkit(_simulator(compiler, mode), _toolkit(compiler, Mode.STRICT, chip, release))
    return Toolkit(_simulator(compiler, mode), chip, release)


@cache
def _simulator(compiler: str, mode: str) -> Simulator:
    if mode not in list(Mode):
        raise UsageError(tr("ASCENDC_SIM_BUILD must be one of {modes}, not {mode!r}.", modes=commas(Mode), mode=mode))
    return Simulator(compiler, Mode(mode))


def _find_compiler() -> str:
    chosen = os.environ.get("CXX")
    for name in [chosen] if chosen else ["g++", "clang++"]:
        if found := shutil.which(name):
            return os.path.abspath(found)
    if chosen:
        cause = tr("The simulator needs a C++ compiler, and CXX names {name!r}, which was not found.", name=chosen)
    else:
        cause = tr("The simulator needs a C++ compiler, and no g++ or clang++ was found.")
    raise UsageError(sentences(cause, tr(_HOW_TO_GET_ONE)))


class Toolkit:
    _store: Callable[[str, Callable[[Path], None]], Path]

    def __init__(self, simulator: Simulator, chip: Chip, release: str | None) -> None:
        self.simulator, self.chip, self.release, self._store = simulator, chip, release, store
        self._headers, self._project = simulator.headers(chip, release), simulator.project()
        self._headers_key = _digest_of_files(self._headers)
        version = digest(simulator.toolchain, simulator.processor, _digest_of_files(self._project))
        self._whole_key = f"simulator-{version}"
        # Not the model, which is known only at run time: a family's models share their builds.
        self.fingerprint = digest(self._whole_key, self._headers_key, chip.family.text)

    @cached_property
    def unbuilt(self) -> "Toolkit":
        """Gives the same paths at once, whether or not anything is there yet."""
        twin = copy.copy(self)
        twin._store = lambda key, _: place_of(key)
        return twin

    def include(self) -> Path:
        """A copy of the headers that never changes, since precompiled headers refer to them by path."""
        return (
            self._store(f"headers-{self._headers_key}", lambda at: _mirror(self._headers, at / "include")) / "include"
        )

    @property
    def is_partial(self) -> bool:
        """Whether the library still lacks parts that this chip has."""
        return self._extent < Extent.of_chip(self.chip)

    def complete(self) -> None:
        if self.is_partial:
            self._library(extent := Extent.of_chip(self.chip))
            self._wish(extent).touch()

    @property
    def _extent(self) -> Extent:
        if self.simulator.mode is not Mode.PLAIN:
            return Extent.WHOLE
        wanted = (each for each in Extent if self._wish(each).exists() or place_of(self._key(each)).exists())
        return max(wanted, default=Extent.BASIC)

    def _key(self, extent: Extent) -> str:
        return self._whole_key if extent is Extent.WHOLE else f"{extent.name.lower()}-{self._whole_key}"

    def _wish(self, extent: Extent) -> Path:
        """It outlasts that library in the cache, as builds that need it may."""
        return cache_folder() / f"{self._key(extent)}.wanted"

    def library(self) -> Path:
        """One serves every chip and release."""
        return self._library(self._extent)

    def _library(self, extent: Extent) -> Path:
        return self._store(self._key(extent), partial(self._build_library, extent.target)) / LIBRARY_NAME

    def link_flags(self) -> list[str]:
        larger = [place_of(self._key(each)) for each in reversed(Extent) if each > self._extent]
        return self.simulator.link_flags(self.library(), larger)

    def environment(self) -> dict[str, str]:
        """For a process that loads the library."""
        return self.simulator.environment(self.chip)

    def own_header(self, name: str, *flags: str) -> Path:
        """One of the simulator's, precompiled."""
        label = tr("Precompiling {header}", header=Path(name).name)
        return self.precompiled([name], [f"-I{self.include()}", *flags], label, self._cannot_build())

    def precompiled(
        self, headers: Sequence[str], flags: Sequence[str], label: str, refusal: str, version: str = ""
    ) -> Path:
        """A file to pass to `-include`, which stands for the headers and loads at once."""
        text = "".join(f"#include <{header}>\n" for header in headers)
        arguments = [*self.simulator.cell_flags, *flags, "-x", "c++-header", "input.h", "-o", "input.h.gch"]
        return self.built_once(text, arguments, label, refusal, version) / "input.h"

    def built_once(self, text: str, arguments: Sequence[str], label: str, refusal: str, version: str) -> Path:
        """The folder of `text`, as `input.h`, and what the compiler made of it. `version` is of all else it reads."""

        def fill(folder: Path) -> None:
            (folder / "input.h").write_text(text)
            with working(label):
                command = [self.simulator.compiler, *arguments]
                succeeded, output = run_tool(command, folder=folder, patience=_PATIENCE_FOR_ONE_FILE)
            if not succeeded:
                raise UsageError(f"{refusal}\n{output[:3000]}")

        return self._store(f"compiled-{digest(self.simulator.toolchain, text, arguments, version)}", fill)

    def _build_library(self, target: str, into: Path) -> None:
        label, jobs = tr("Building the simulator"), min(_MOST_JOBS, len(os.sched_getaffinity(0)))

        def follow(output: bytearray) -> None:
            if (steps := _NINJA_STATUS.findall(output)) and int(steps[-1][0]) < int(steps[-1][1]):
                show_progress(label, *map(int, steps[-1]))

        simulator = self.simulator
        with workshop(f"objects-{digest(simulator.toolchain, simulator.processor, simulator.mode, ROOT)}") as folder:
            _mirror(self._project, folder)
            environment = {**os.environ, "NINJA_STATUS": "[%f/%t] "}
            with working(label):
                succeeded, output = run_tool(
                    [NINJA, f"-j{jobs}", target],
                    environment,
                    folder,
                    patience=_PATIENCE_FOR_LIBRARY,
                    jobs=jobs,
                    on_output=follow,
                )
            if not succeeded:
                messages = _NINJA_STATUS.sub(b"", output.encode()).decode()
                raise UsageError(f"{self._cannot_build()}\n{messages[:3000]}")
            shutil.copy(folder / target, into)

    def _cannot_build(self) -> str:
        cause = tr("{compiler} could not build the simulator.", compiler=self.simulator.compiler)
        return sentences(cause, tr(_HOW_TO_GET_ONE))


class SanitizedToolkit(Toolkit):
    """Sources are built as for the strict library, and so share its cache. This library replaces it as they load."""

    def __init__(self, simulator: Simulator, strict: Toolkit) -> None:
        if simulator.is_clang:
            raise UsageError(tr("ASCENDC_SIM_BUILD=sanitized needs g++, not {compiler}.", compiler=simulator.compiler))
        super().__init__(simulator, strict.chip, strict.release)
        self._strict, self.fingerprint = strict, strict.fingerprint

    @cached_property
    def unbuilt(self) -> Toolkit:
        return self._strict.unbuilt

    def link_flags(self) -> list[str]:
        return self._strict.link_flags()

    def environment(self) -> dict[str, str]:
        return super().environment() | sanitizers.environment(self.simulator.compiler, self.library())


def _digest_of_files(files: Mapping[str, bytes]) -> str:
    return digest([(name, hashlib.sha256(content).digest()) for name, content in files.items()])


def _mirror(files: Mapping[str, bytes], folder: Path) -> None:
    """Writes only what differs. Ninja goes by times, and an installer may give a new file an old one."""
    for top in {name.partition("/")[0] for name in files}:
        for path in (folder / top).rglob("*"):
            if path.is_file() and path.relative_to(folder).as_posix() not in files:
                path.unlink()
    for name, content in files.items():
        if not ((path := folder / name).is_file() and path.read_bytes() == content):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
