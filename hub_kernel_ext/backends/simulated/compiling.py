"""The compiler's runs for one build on the simulator."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from ascendc_front_end.model import Reading
from hub_kernel_ext.backends.simulated import preludes
from hub_kernel_ext.backends.simulated.rewrite import Rewriter
from hub_kernel_ext.backends.simulated.toolkit import Toolkit
from hub_kernel_ext.toolchain.additions import Language, Target
from hub_kernel_ext.toolchain.backend import MAIN, WITHOUT_AUTO_SYNC, Compilation, Step, Surroundings
from hub_kernel_ext.toolchain.sources import Edit, Sources

_DEVICE_FOLDER, _DEVICE_LIBRARY, _DEVICE_SCRIPT = "device/", "device.so", "device.ld"
_CUBE_FOLDER, _CUBE_LIBRARY = "cube/", "cube.so"
# The host's variables are in the device's library too, and must not be set up twice.
_WITHOUT_INITIALISERS = b"SECTIONS { /DISCARD/ : { *(.init_array .init_array.*) } } INSERT AFTER .text;\n"
_OWN_FLAGS = {WITHOUT_AUTO_SYNC: "-DASC_WITHOUT_AUTO_SYNC"}


def command(compilation: Compilation, tools: Toolkit, main: str = MAIN) -> list[str]:
    simulator, target = tools.simulator, compilation.target
    if simulator.is_clang:
        plain_messages = ["-fno-caret-diagnostics"]
    else:
        # A unique symbol would keep the value it had in the first version of a cell that the worker loaded.
        plain_messages = ["-fno-diagnostics-show-caret", "-fdiagnostics-column-unit=byte", "-fno-gnu-unique"]
    return [
        simulator.compiler,
        *compilation.first_flags,
        *simulator.cell_flags,
        *plain_messages,
        f"-Wframe-larger-than={tools.chip.family.design.software.stack_bytes}",
        *("-include", _prelude(compilation, tools)),
        *("-x", "c++", main, "-x", "none", *(_OWN_FLAGS.get(each, each) for each in compilation.flags)),
        f"-I{tools.include()}",
        *(["-pie"] if target is Target.PROGRAM else ["-shared", "-Wl,-Bsymbolic"]),
        *(["-Wl,-z,defs"] if target is Target.KERNELS else []),
        # Not -pthread: it defines a macro, and g++ then silently ignores the precompiled header.
        *("-o", compilation.output, *tools.link_flags(), "-lpthread"),
    ]


def _prelude(compilation: Compilation, tools: Toolkit) -> str:
    if compilation.language is Language.OPERATOR_HOST:
        standard = (flag for flag in compilation.flags if flag.startswith("-std="))
        return str(tools.own_header(preludes.OPERATOR_HOST, *standard))
    header = preludes.header_for(compilation.sources)
    if header == preludes.LANGUAGE or _mentions(compilation, "ASCENDC_DUMP"):
        return preludes.LANGUAGE
    return str(tools.own_header(header))


def _mentions(compilation: Compilation, macro: str) -> bool:
    return compilation.sources.mentions(macro) or any(macro in flag for flag in compilation.flags)


def _staged(sources: Sources, edits: Callable[[int], Iterable[Edit]], folder: str = "") -> dict[str, bytes]:
    return {folder + sources.staged_name(index): file.staged(edits(index)) for index, file in enumerate(sources.files)}


def plain_step(compilation: Compilation, around: Surroundings, tools: Toolkit) -> Step:
    """For C++ that has no kernels."""
    sources = compilation.sources
    return Step(around.staged(sources) | _staged(sources, lambda _: ()), command(compilation, tools))


@dataclass
class Steps:
    """Each is staged only when it is due, so that a file knows the edits that the compiler saw last."""

    compilation: Compilation
    around: Surroundings
    reading: Reading
    tools: Toolkit
    is_cube_pass: bool = False  # it makes the library with the code of the cube cores, for the other pass to link with
    on_cube: Reading | None = None  # what that pass read, if there was one

    def __post_init__(self) -> None:
        sources = self._sources = self.compilation.sources
        self._software = self.tools.chip.family.design.software
        # The device compiler inserts no waits around the calls of the C API.
        auto_sync = WITHOUT_AUTO_SYNC not in self.compilation.flags and preludes.C_API not in sources.outside_includes
        self._rewriter = Rewriter(
            sources,
            self.reading,
            self.tools.chip.family,
            _mentions(self.compilation, "ASCENDC_CUBE_ONLY"),
            auto_sync,
            self.reading if self.is_cube_pass else self.on_cube,
        )
        self._watching = [list(self._rewriter.watching_edits(index)) for index in range(len(sources.files))]
        # The host's half finds the kernels by name, and the glue must see them all.
        lacks_kernels = self.compilation.target is Target.KERNELS and self.reading.hidden_from_the_host
        is_linkable = not (lacks_kernels or any(each.is_local for each in self.reading.device.kernels))
        self._is_split = self.reading.sides_differ and is_linkable and not self.is_cube_pass

    def for_device(self) -> Iterator[Step]:
        """The first that succeeds counts: the edits that only watch are left out if they do not compile."""
        if any(self._watching):
            yield self._device_step(lambda index: chain(self._rewriter.device_edits(index), self._watching[index]))
        yield self._device_step(self._rewriter.device_edits)

    def for_host(self) -> Step | None:
        """None where the host would see the same code, as it mostly does."""
        if not (self._is_split and (host := self.reading.host)):
            return None
        undefined = "".join(f"#undef {name}\n" for name in self._software.macros)
        files = self._files(lambda index: self._rewriter.host_edits(index, host), "", undefined)
        compilation = self.compilation._replace(flags=[*self.compilation.flags, _DEVICE_LIBRARY])
        return Step(files, command(compilation, self.tools))

    def _device_step(self, edits: Callable[[int], Iterable[Edit]]) -> Step:
        if self.is_cube_pass:
            renamed = self._software.on_cube_cores.items()
            macros = "".join(f"#undef {name}\n#define {other} 1\n" for name, other in renamed)
            files = self._files(edits, _CUBE_FOLDER, f"{macros}#define ASC_CUBE_PASS\n")
            return Step(files, self._library_command(_CUBE_FOLDER, _CUBE_LIBRARY, []))
        cube = [_CUBE_LIBRARY] if self.on_cube else []
        if not self._is_split:
            compilation = self.compilation._replace(flags=[*self.compilation.flags, *cube])
            return Step(self._files(edits), command(compilation, self.tools))
        words = self._library_command(_DEVICE_FOLDER, _DEVICE_LIBRARY, [*cube, f"-Wl,-T,{_DEVICE_SCRIPT}"])
        return Step(self._files(edits, _DEVICE_FOLDER) | {_DEVICE_SCRIPT: _WITHOUT_INITIALISERS}, words)

    def _library_command(self, folder: str, name: str, more: list[str]) -> list[str]:
        flags = [flag for flag in self.compilation.flags if flag != "-Wl,-z,defs"]
        library = self.compilation._replace(target=Target.LIBRARY, flags=flags, output=name)
        words = [word for word in command(library, self.tools, folder + MAIN) if word != "-fuse-ld=gold"]
        return [*words, *more, f"-Wl,-soname,$ORIGIN/{name}"]

    def _files(self, edits: Callable[[int], Iterable[Edit]], folder: str = "", first: str = "") -> dict[str, bytes]:
        ours = preludes.intrinsics_for(self._sources, self.reading.threads) + self._rewriter.prologue
        around = self.around._replace(before=first + ours + self.around.before)
        return around.staged(self._sources, folder) | _staged(self._sources, edits, folder)
