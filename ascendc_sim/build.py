"""Builds the simulator for this machine, piece by piece, into a cache that the caller supplies."""

import hashlib
import os
import platform
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

# Gives the folder for a key, after calling the function to fill it if it is new.
Store = Callable[[str, Callable[[Path], None]], Path]
RunTool = Callable[[Sequence[str]], None]
Progress = Callable[[str, int, int], None]

ROOT = Path(__file__).parent
LIBRARY_NAME = "libascendc_sim.so"

_COMMON_FLAGS = ("-std=c++17", "-fPIC", "-fwrapv", "-ffp-contract=off", "-pipe")
_LIBRARY_FLAGS = (
    "-O2",
    "-march=native",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-plt",
    "-fno-semantic-interposition",
)
_INCLUDE = re.compile(rb'^\s*#\s*include "([^"]+)"', re.MULTILINE)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _processor() -> str:
    """What `-march=native` depends on: a home folder may be shared by different machines."""
    with open("/proc/cpuinfo") as lines:
        return next((line for line in lines if line.startswith(("flags", "Features"))), platform.machine())


class Simulator:
    """The headers, precompiled headers and library, each built when first asked for."""

    def __init__(self, compiler: str, store: Store, run: RunTool, progress: Progress) -> None:
        self.compiler = compiler
        self._store, self._run, self._progress = store, run, progress
        program = Path(compiler).resolve()
        self.is_clang = "clang" in program.name
        self._toolchain = (str(program), program.stat().st_size, program.stat().st_mtime_ns)
        self._files = {
            path.relative_to(ROOT).as_posix(): path.read_bytes()
            for folder in ("include", "src")
            for path in sorted((ROOT / folder).rglob("*"))
            if path.is_file()
        }
        self._digests = {name: hashlib.sha256(content).hexdigest() for name, content in self._files.items()}
        self._headers_key = _digest([item for item in self._digests.items() if item[0].startswith("include/")])
        self.fingerprint = _digest(self._toolchain, self._digests, self.cell_flags, _LIBRARY_FLAGS, _processor())

    @cached_property
    def cell_flags(self) -> tuple[str, ...]:
        """Unoptimised for a quick build, with line tables, and with hooks on accesses, indices and missing returns."""
        hooks = ("instrumentation-with-call-threshold=0", "stack=0", "globals=0")
        if self.is_clang:
            every_access = (*hooks, "opt-same-temp=0")
            own = [part for hook in every_access for part in ("-mllvm", f"-asan-{hook}")]
            own += ["-Xclang", "-fno-pch-timestamp"]
            own += ["-fsanitize=array-bounds,return", "-fno-sanitize-link-runtime"]
        else:
            own = [f"--param=asan-{hook}" for hook in hooks]
            # Past the driver, which would link a runtime that may not be installed.
            own += [f"-Wp,-fsanitize={check}" for check in ("bounds-strict", "return")]
        return (*_COMMON_FLAGS, "-O0", "-g1", "-gdwarf-4", "-fsanitize=kernel-address", *own)

    def include(self) -> Path:
        """A copy of the headers that never changes, since precompiled headers refer to them by path."""

        def copy(folder: Path) -> None:
            for name, content in self._files.items():
                if name.startswith("include/"):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(content)

        return self._store(f"headers-{self._headers_key}", copy) / "include"

    def precompiled(self, header: str, flags: Sequence[str] = ()) -> Path:
        """A file to pass to `-include`, which stands for `header` and loads at once."""
        include = self.include()

        def precompile(folder: Path) -> None:
            self._progress(f"Precompiling {Path(header).name}", 0, 1)
            prelude = folder / "prelude.h"
            prelude.write_text(f'#include "{header}"\n')
            options = (*self.cell_flags, *flags, f"-I{include}", "-x", "c++-header")
            self._run([self.compiler, *options, str(prelude), "-o", f"{prelude}.gch"])
            self._progress(f"Precompiling {Path(header).name}", 1, 1)

        key = _digest(self._toolchain, self._headers_key, self.cell_flags, header, tuple(flags))
        return self._store(f"precompiled-{key}", precompile) / "prelude.h"

    def library(self) -> Path:
        return self._store(f"simulator-{self.fingerprint}", self._link) / LIBRARY_NAME

    def link_flags(self) -> list[str]:
        library = self.library()
        # Only the compiler's own: a conda compiler passes options that the system's gold refuses.
        has_gold = Path(self.compiler).with_name("ld.gold").exists() and not self.is_clang
        quick_linker = ["-fuse-ld=gold"] if has_gold else []
        wrapped = "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset"
        # -Xlinker, since a path may hold a comma.
        paths = (f"--version-script={ROOT / 'src/learner.map'}", f"-rpath={library.parent}")
        return [*quick_linker, wrapped, str(library), *(word for path in paths for word in ("-Xlinker", path))]

    def _link(self, folder: Path) -> None:
        sources = [name for name in self._files if name.startswith("src/") and name.endswith(".cpp")]
        objects: list[str] = []
        self._progress("Building the simulator", 0, len(sources) + 1)
        pool = ThreadPoolExecutor(min(8, len(os.sched_getaffinity(0))))
        try:
            for built in pool.map(self._object, sources):
                objects.append(str(built))
                self._progress("Building the simulator", len(objects), len(sources) + 1)
        finally:
            pool.shutdown(cancel_futures=True)
        options = ("-shared", "-Wl,-z,defs,-Bsymbolic-functions", f"-Wl,-soname,{LIBRARY_NAME}", "-ldl", "-pthread")
        self._run([self.compiler, *objects, *options, "-o", str(folder / LIBRARY_NAME)])
        self._progress("Building the simulator", len(sources) + 1, len(sources) + 1)

    def _object(self, source: str) -> Path:
        # Instructions are loops for the vectoriser; the rest gains nothing from -O3 and builds sooner without.
        flags = (*_COMMON_FLAGS, *_LIBRARY_FLAGS, *(["-O3"] if source.startswith("src/instructions/") else []))

        def compile_one(folder: Path) -> None:
            paths = (f"-I{ROOT / 'src'}", f"-I{ROOT / 'include'}", "-c", str(ROOT / source))
            self._run([self.compiler, *flags, *paths, "-o", str(folder / "object.o")])

        inputs = sorted((name, self._digests[name]) for name in self._reachable(source, set()))
        return self._store(f"object-{_digest(self._toolchain, _processor(), flags, inputs)}", compile_one) / "object.o"

    def _reachable(self, name: str, seen: set[str]) -> set[str]:
        seen.add(name)
        for included in _INCLUDE.findall(self._files[name]):
            for folder in ("src", "include", os.path.dirname(name)):
                candidate = f"{folder}/{included.decode()}"
                if candidate in self._files and candidate not in seen:
                    self._reachable(candidate, seen)
        return seen
