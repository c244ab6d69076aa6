"""How the simulator is built, and how a source is built against it. Whoever uses this runs and caches the builds.

`python -m ascendc_sim.build FOLDER` writes a compile_commands.json there, for an editor.
"""

import io
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from enum import IntEnum, StrEnum, auto
from functools import cached_property
from pathlib import Path

import ninja

from ascendc_sim import sanitizers
from ascendc_sim.chips import Chip, for_cpp, is_header_of_others
from ascendc_sim.forwarding import forwarding_headers

ROOT = Path(__file__).parent
STAND_INS = ROOT / "stand_ins"
LIBRARY_NAME = "libascendc_sim.so"
NINJA = str(Path(ninja.BIN_DIR, "ninja"))

_COMMON_FLAGS = ("-std=c++17", "-fPIC", "-fwrapv", "-ffp-contract=off", "-pipe")
_LIBRARY_FLAGS = (
    "-march=native",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-plt",
    "-fno-semantic-interposition",
)
_LINK_FLAGS = ("-shared", "-Wl,-z,defs,-Bsymbolic-functions", f"-Wl,-soname,{LIBRARY_NAME}", "-ldl", "-pthread")
# A cell's calls to these go to `__wrap_NAME` in src/hooks, which leaves the names themselves to the real sanitizers.
_HOOKS = (
    *(f"__asan_{access}{size}_noabort" for access in ("load", "store") for size in (1, 2, 4, 8, 16, "N")),
    *("__asan_handle_no_return", "__asan_before_dynamic_init", "__asan_after_dynamic_init"),
    *("__ubsan_handle_out_of_bounds", "__ubsan_handle_missing_return"),
    *("memcpy", "memmove", "memset"),
)
# Nearly every source includes these, and reading them would be half of the build.
_COMMON_HEADERS = "algorithm array cmath cstring deque functional map memory mutex optional set string vector"
_PRECOMPILED = "common.h"
_RARE_SOURCES = re.compile(
    r"src/(matmul/|aclnn/|operators/|acl/library_"
    r"|instructions/(library/|cube/(?!cube\.|layout_copies)|sort|slice|dequantise|transpose|pointer|control_|narrow_))"
)
_SOURCES_OF_950 = re.compile(r"src/(registers/|simt/|instructions/ascend950/|checks/cross_core/neighbours)")


class Extent(IntEnum):
    """How much of the library is built. A learner waits for a part only when a source first needs it."""

    BASIC = auto()  # without what a first kernel seldom needs
    CLASSIC = auto()  # without what only Ascend 950 has
    WHOLE = auto()

    @classmethod
    def of_chip(cls, chip: Chip) -> "Extent":
        return cls.WHOLE if chip.family.architecture == "dav-3510" else cls.CLASSIC

    @classmethod
    def of_source(cls, name: str) -> "Extent":
        return cls.WHOLE if _SOURCES_OF_950.match(name) else cls.CLASSIC if _RARE_SOURCES.match(name) else cls.BASIC

    @property
    def target(self) -> str:
        return LIBRARY_NAME if self is Extent.WHOLE else f"{self.name.lower()}/{LIBRARY_NAME}"


class Mode(StrEnum):
    """The values of ASCENDC_SIM_BUILD."""

    PLAIN = auto()  # a learner's compiler may be newer than any that we have tried, so a warning must not stop it
    STRICT = auto()
    SANITIZED = auto()  # strict, and the library runs under the real sanitizers


class Simulator:
    def __init__(self, compiler: str, mode: Mode) -> None:
        self.compiler, self.mode = compiler, mode
        program = Path(compiler).resolve()
        self.is_clang = "clang" in program.name
        self.toolchain = (str(program), program.stat().st_size, program.stat().st_mtime_ns)

    @cached_property
    def processor(self) -> str:
        """What `-march=native` depends on: a home folder may be shared by different machines."""
        with open("/proc/cpuinfo") as lines:
            return next((line for line in lines if line.startswith(("flags", "Features"))), platform.machine())

    @property
    def warning_flags(self) -> tuple[str, ...]:
        """For our own C++."""
        return () if self.mode is Mode.PLAIN else ("-Wall", "-Wextra", "-Werror")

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

    def link_flags(self, library: Path, successors: Sequence[Path]) -> list[str]:
        """For a source that is built against the library. It loads a successor's instead, once that exists."""
        # Only the compiler's own: a conda compiler passes options that the system's gold refuses.
        has_gold = Path(self.compiler).with_name("ld.gold").exists() and not self.is_clang
        quick_linker = ["-fuse-ld=gold"] if has_gold else []
        wrapped = ",".join(["-Wl", *(f"--wrap={name}" for name in _HOOKS)])
        # -Xlinker, since a path may hold a comma.
        folders = ":".join(map(str, dict.fromkeys([*successors, library.parent])))
        paths = (f"--version-script={ROOT / 'src/learner.map'}", f"-rpath={folders}")
        return [*quick_linker, wrapped, str(library), *(word for path in paths for word in ("-Xlinker", path))]

    def environment(self, chip: Chip) -> dict[str, str]:
        """For a process that loads the library."""
        return for_cpp.environment(chip)

    def headers(self, chip: Chip, release: str | None = None) -> dict[str, bytes]:
        """What a source for this chip and release of CANN may include, by path."""
        own = {name.removeprefix("include/"): text for name, text in self._files.items() if name.startswith("include/")}
        headers = forwarding_headers() | own | for_cpp.headers(chip, release)
        return {name: text for name, text in headers.items() if not is_header_of_others(name, chip.family)}

    def project(self) -> dict[str, bytes]:
        """The files of a folder in which Ninja makes the target of each extent, by path."""
        return self._files | self._generated("")

    def _generated(self, root: str) -> dict[str, bytes]:
        common = "".join(f"#include <{name}>\n" for name in _COMMON_HEADERS.split())
        return for_cpp.library_files() | {"build.ninja": self._ninja_file(root).encode(), _PRECOMPILED: common.encode()}

    @cached_property
    def _files(self) -> dict[str, bytes]:
        paths = (path for folder in ("include", "src") for path in sorted((ROOT / folder).rglob("*")))
        return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def _ninja_file(self, root: str) -> str:
        """`root` goes before the path of each source."""
        writer = ninja.Writer(text := io.StringIO(), width=120)  # type: ignore[arg-type]
        includes = (f"-I{root}src", f"-I{root}include", "-Igenerated")
        is_sanitized = self.mode is Mode.SANITIZED
        compiling, linking = (sanitizers.COMPILE_FLAGS, sanitizers.LINK_FLAGS) if is_sanitized else ((), ())
        flags = (*_COMMON_FLAGS, *_LIBRARY_FLAGS, *self.warning_flags, *compiling, *includes)
        compiler = f"{_words(self.compiler, *flags)} $options -MMD -MF $out.d -c $in -o $out"
        writer.rule("compile", compiler, "$in", depfile="$out.d", deps="gcc")
        writer.rule("link", f"{_words(self.compiler)} $in {_words(*_LINK_FLAGS, *linking)} -o $out", "$out")
        objects = {
            name: f"objects/{name}.o" for name in self._files if name.startswith("src/") and name.endswith(".cpp")
        }
        precompiled, level = f"{_PRECOMPILED}.gch", "-Og" if is_sanitized else "-O2"
        writer.build([precompiled], "compile", [_PRECOMPILED], variables={"options": f"{level} -x c++-header"})
        for source, made in objects.items():
            # Instructions are loops for the vectoriser; the rest gains nothing from -O3 and builds sooner without.
            optimise = "-O3" if source.startswith("src/instructions/") and not is_sanitized else level
            options = f"{optimise} -include {_PRECOMPILED}"
            writer.build([made], "compile", [root + source], implicit=[precompiled], variables={"options": options})
        for extent in Extent:
            writer.build(
                [extent.target], "link", [made for name, made in objects.items() if Extent.of_source(name) <= extent]
            )
        return text.getvalue()


def _words(*words: str) -> str:
    return str(ninja.escape(shlex.join(words)))


def _write_compile_commands(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    simulator = Simulator(shutil.which("c++") or "c++", Mode.STRICT)
    for name, text in simulator._generated(f"{ROOT}/").items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text)
    commands = subprocess.check_output([NINJA, "-C", folder, "-t", "compdb", "compile"])
    (folder / "compile_commands.json").write_bytes(commands)


if __name__ == "__main__":
    _write_compile_commands(Path(sys.argv[1]))
