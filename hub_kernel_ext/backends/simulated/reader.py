"""Has the front end read a source against the simulator's headers. Both back ends do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path

import msgspec

from ascendc_front_end.model import File, Precompile, Read, Reading, Threads
from hub_kernel_ext.backends.simulated import preludes, spellings
from hub_kernel_ext.backends.simulated.toolkit import Toolkit
from hub_kernel_ext.backends.simulated.ub_arrays import static_edits
from hub_kernel_ext.base.cache import digest, digest_of_code, store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.progress import working
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain import front_end
from hub_kernel_ext.toolchain.backend import Question
from hub_kernel_ext.toolchain.simt import threads_in
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources, to_bytes
from hub_kernel_ext.toolchain.tools import run_tool
from hub_kernel_ext.toolchain.torch import installed_torch

_FLAGS = (
    *("-std=c++17", "-DASC_FRONT_END", "-nostdinc", "-ferror-limit=0", "-Xclang", "-fno-validate-pch"),
    *("-Wno-everything", "-Wc++20-extensions", "-Werror=c++11-narrowing", "-Werror=register"),
)
_SOURCE_FLAG = re.compile(r"-[DUI]|-std=")
_SEARCH_LIST = re.compile(r"<\.\.\.> search starts here:\n(.*)End of search list", re.DOTALL)


@dataclass(frozen=True)
class Reader:
    tools: Toolkit
    macros: Mapping[str, int]  # those of the device's pass
    is_quiet: bool = False  # it shows no progress, since no cell is running

    @property
    def fingerprint(self) -> str:
        return digest(self.tools.fingerprint, self.macros, _version())

    def read(self, question: Question) -> Reading:
        def fill(folder: Path) -> None:
            (folder / "reading.json").write_bytes(msgspec.json.encode(front_end.read(self.request(question))))

        sources, flags = question.sources, list(_source_flags(question.flags))
        key = digest(self.fingerprint, cache_folder(), sources.identity, flags, question[2:])
        return msgspec.json.decode((store(f"reading-{key}", fill) / "reading.json").read_bytes(), type=Reading)

    def prepare(self, headers: Sequence[str]) -> None:
        self._precompiled(headers, [])

    def request(self, question: Question, prelude: str | None = None) -> Read:
        """Precompiles the headers that it starts from: by default, those that the source includes."""
        sources, headers, library_flags = question.sources, [prelude or preludes.header_for(question.sources)], []
        flags = [*_source_flags(question.flags), *(f"-I{Path(each).absolute()}" for each in sources.searched_folders)]
        if "torch/library.h" in question.flags:
            headers, library_flags = [*preludes.torch_headers(sources), *headers], list(installed_torch().compile_flags)
            flags += ["-include", "torch/library.h"]
        flags = [*self._precompiled(headers, library_flags), *flags]
        if not sources.mentions("__global__", "__aicore__", "<<<"):
            # Host code alone is built with g++, which lets this pass.
            flags.append("-Wno-c++11-narrowing")
        is_mixed = sources.mentions("<<<", "ICPU_RUN_KF", *self.macros) or any(
            name in flag for name in self.macros for flag in flags
        )
        threads = threads_in(sources, self.tools.chip.family.architecture)
        return Read(
            [_file(sources.staged_name(index), file, sources, threads) for index, file in enumerate(sources.files)],
            flags,
            str(self.tools.include()),
            preludes.intrinsics_for(sources, threads) + question.prologue,
            {**dict.fromkeys(self.tools.chip.family.design.software.macros), **self.macros},
            is_mixed and not question.is_device_only,
            {name: list(texts) for name, texts in question.instances.items()},
            question.is_device_only,
            threads,
        )

    def _precompiled(self, headers: Sequence[str], library_flags: Sequence[str]) -> list[str]:
        """The flags with which clang starts from these headers."""
        tools, text = self.tools, "".join(f"#include <{header}>\n" for header in headers)

        def fill(folder: Path) -> None:
            flags = clang_flags(tools, library_flags)
            (folder / "input.h").write_text(text)
            (folder / "flags.json").write_bytes(msgspec.json.encode(flags))
            label = tr("Precompiling {header}", header=Path(headers[0]).name)
            with nullcontext() if self.is_quiet else working(label):
                errors = front_end.precompile(Precompile(str(folder / "input.h"), flags, str(folder / "input.pch")))
            if errors:
                raise UsageError(
                    tr(
                        "The front end cannot read the headers of {compiler}: {errors}",
                        compiler=tools.simulator.compiler,
                        errors="\n".join(errors[:5]),
                    )
                )

        torch = library_flags and installed_torch().fingerprint
        key = digest(tools.simulator.toolchain, tools.include(), _version(), _home_of_libclang(), text, torch)
        folder = store(f"parsed-{key}", fill)
        flags = msgspec.json.decode((folder / "flags.json").read_bytes(), type=list[str])
        return [*flags, "-include-pch", str(folder / "input.pch")]


def clang_flags(tools: Toolkit, library_flags: Sequence[str]) -> list[str]:
    return [*_FLAGS, f"-I{tools.include()}", *library_flags, *_system_folders(tools.simulator.compiler)]


@cache
def _version() -> str:
    return digest(version("libclang-ng"), front_end.version(), digest_of_code(Path(__file__).parent))


@cache
def _home_of_libclang() -> str:
    """Stored flags name its headers, and several environments may share one cache."""
    return str(distribution("libclang-ng").locate_file(""))


def _file(name: str, file: SourceFile, sources: Sources, threads: Threads) -> File:
    calls = spellings.sided_calls(file, sources)
    sided = (Edit(token.start, token.end, f" ::ascendc_sim::either_{token.text}") for token in calls)
    static = static_edits(file.tokens.code) if threads == "functions" else ()
    edits = file.with_includes([*spellings.plain_edits(file.text), *sided, *static])
    return File(name, to_bytes(file.text), list(edits), file.is_library)


def _source_flags(flags: Sequence[str]) -> Iterator[str]:
    for before, flag in zip(["", *flags], flags, strict=False):
        if "-isystem" in (before, flag) or _SOURCE_FLAG.match(flag):
            yield flag


def _system_folders(compiler: str) -> Iterator[str]:
    """The compiler's own, so that both read one standard library. Only its built-in headers are no use to clang."""
    from clang.cindex import Config

    _, output = run_tool([compiler, "-E", "-v", "-x", "c++", "/dev/null"], {"PATH": str(Path(compiler).parent)})
    listed = _SEARCH_LIST.search(output)
    for folder in map(str.strip, listed[1].splitlines() if listed else ()):
        is_built_in = Path(folder, "stdarg.h").exists() and Path(folder, "stdalign.h").exists()
        yield from ("-isystem", f"{Config.resource_dir}/include" if is_built_in else folder)
