"""Turns Ascend C into C++ for the simulator, where the front end found each part. Every edit stays on its line."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from ascendc_front_end.model import Function, Kernel, Pass, Reading, Span
from ascendc_sim.chips import Family
from hub_kernel_ext.backends.simulated import probes, spellings, thread_marks, variables, waiting_loops
from hub_kernel_ext.backends.simulated.cores import cores_of
from hub_kernel_ext.backends.simulated.launches import blank
from hub_kernel_ext.backends.simulated.ub_arrays import binding_edits, dynamic_arrays_of, ub_array_edits
from hub_kernel_ext.backends.simulated.vector_functions import vector_function_edits
from hub_kernel_ext.toolchain.sources import Edit, Sources
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

_DEVICE_NAMES = {"printf": "AscendC::printf", "assert": "ascendc_assert"}
_OWN_NAMES = {"__func__", "__FUNCTION__"}
_KERNEL_NAME = " [[maybe_unused]] static constexpr const auto& asc_kernel_name = __func__;"


@dataclass
class Rewriter:
    sources: Sources
    reading: Reading
    family: Family
    has_cube_only_macro: bool
    auto_sync: bool
    on_cube: Reading | None  # where the cube cores have a build of their own

    def __post_init__(self) -> None:
        found = self.reading.device
        own = (each for each in found.functions if each.body and not self.sources.files[each.body.file].is_library)
        self._bodies = [
            (each, self._live_tokens(each.body, found))
            for each in own
            if each.body and each.side != "host" and not each.is_constexpr
        ]
        self._waiting_loops = waiting_loops.find(
            [(each.name, [] if each.is_for_threads else tokens) for each, tokens in self._bodies]
        )
        self._dynamic_arrays: dict[str, str] = {}
        for index, file in enumerate(self.sources.files if self.reading.threads else ()):
            bodies = [each.span for each in found.functions if each.span.file == index]
            self._dynamic_arrays |= dynamic_arrays_of(file, bodies)

    @property
    def prologue(self) -> str:
        # Any template of the name lets C++17 parse the call. The arguments then find the real one.
        templates = (
            f"template <typename> void {name}(struct AscUnrelated*);\n" for name in self.reading.found_by_arguments
        )
        built_ins = (f"using ascendc_sim::built_ins::{name};\n" for name in self.reading.built_ins)
        return "".join([*templates, *built_ins, "#include <ascendc_sim/core_passes.h>\n" if self.on_cube else ""])

    def device_edits(self, index: int) -> Iterator[Edit]:
        """With these, the file holds both sides."""
        emptied = [edit for body in self.reading.unbuilt if body.file == index for edit in self._emptying(body)]
        yield from emptied
        for edit in self._common_edits(index, self.reading.device):
            if not any(body.holds(index, edit.start) for body in self.reading.unbuilt):
                yield edit
        yield from vector_function_edits(self.sources.files[index].tokens)
        for function, tokens in self._bodies:
            if function.body and function.body.file == index:
                yield from ub_array_edits(tokens)
        if not self.sources.files[index].tokens.names.isdisjoint(_OWN_NAMES):
            yield from self._name_edits(index)
        for kernels in self._kernels(index, self.reading.device):
            yield from self._launch_edits(index, kernels)
        for function, tokens in self._bodies:
            if not (function.body and function.body.file == index):
                continue
            if self._dynamic_arrays:
                yield from binding_edits(tokens, self._dynamic_arrays)
            if function.is_for_threads:
                yield from thread_marks.marking_edits(function, tokens, self.sources.files[index], self.reading)

    def host_edits(self, index: int, host: Pass) -> Iterator[Edit]:
        """Leaves the kernels to the library that the device's pass made."""
        emptied: list[Edit] = []
        for function in host.functions:
            if _is_only_for_kernels(function) and function.body and function.body.file == index:
                emptied += map(blank, self._live_tokens(function.body, host)[1:-1])
        for first, *_ in self._kernels(index, host):
            tokens = self._spelled_body(index, first, host)
            emptied += [Edit(tokens[0].start, tokens[0].end, ";"), *map(blank, tokens[1:])]
        starts = {edit.start for edit in emptied}
        yield from emptied
        yield from (edit for edit in self._common_edits(index, host) if edit.start not in starts)

    def watching_edits(self, index: int) -> Iterator[Edit]:
        types = variables.Types.of(self.reading.device)
        for (function, tokens), loops in zip(self._bodies, self._waiting_loops, strict=True):
            if function.body and function.body.file == index:
                yield from variables.watching_edits(tokens, types)
                yield from probes.probing_edits(tokens)
                yield from map(waiting_loops.marking_edit, loops)

    def _emptying(self, body: Span) -> Iterator[Edit]:
        return map(blank, self._live_tokens(body, self.reading.device)[1:-1])

    def _common_edits(self, index: int, found: Pass) -> Iterator[Edit]:
        file = self.sources.files[index]
        yield from spellings.plain_edits(file.text)
        spans = sorted(each.span for each in found.functions if each.side == "device" and each.span.file == index)
        in_macros = {spot.offset for spot in self.reading.device_only_calls if spot.file == index}
        for token in spellings.sided_calls(file, self.sources):
            last = bisect_left(spans, Span(index, token.end, 0)) - 1
            if token.start in in_macros or (last >= 0 and spans[last].holds(index, token.start)):
                yield Edit(token.start, token.end, _DEVICE_NAMES[token.text])
            elif token.text == "printf":
                yield Edit(token.start, token.end, " ::printf")

    def _name_edits(self, index: int) -> Iterator[Edit]:
        tokens = self.sources.files[index].tokens
        for token in (token for each in (tokens.code, *tokens.directives) for token in each):
            if token.text in _OWN_NAMES:
                yield Edit(token.start, token.end, f"(::ascendc_sim::function_name(asc_kernel_name, {token.text}))")

    @staticmethod
    def _kernels(index: int, found: Pass) -> Iterator[list[Kernel]]:
        """A macro can give one body to several."""
        here = [(each.opening.offset, each) for each in found.kernels if each.opening and each.opening.file == index]
        for _, group in groupby(sorted(here, key=lambda pair: pair[0]), lambda pair: pair[0]):
            yield [kernel for _, kernel in group]

    def _launch_edits(self, index: int, kernels: list[Kernel]) -> Iterator[Edit]:
        """The body becomes a lambda, of which each core runs a copy."""
        infos = list(map(self._info, kernels))
        info = infos[0] if len(infos) == 1 else f"::ascendc_sim::kernel_named(__func__, {{{', '.join(infos)}}})"
        lists = [[each.name for each in kernel.parameters if each.name and not each.is_pack] for kernel in kernels]
        names = [name for name in lists[0] if all(name in each for each in lists)]
        arguments = ", ".join(f'{{"{name}", {name}}}' for name in names)
        named = _KERNEL_NAME if self.sources.mentions(*_OWN_NAMES) else ""
        tokens = self._spelled_body(index, kernels[0], self.reading.device)
        enter, captures = ("enter_both_builds", ", ".join(names)) if self.on_cube else ("enter_kernel", "=")
        if self.reading.threads == "kernels":
            function = next(each for each in self.reading.device.functions if each.spot == kernels[0].spot)
            enter = f"simt::enter_kernel<{thread_marks.bound_of(function)}>"
        entry = f"{named} ::ascendc_sim::{enter}({info}, {{{arguments}}}, [{captures}]() mutable {{"
        yield Edit(tokens[0].end, tokens[0].end, entry)
        ends = {tokens[-1].end} if len(tokens) > 1 else {each.end.offset for each in kernels if each.end.file == index}
        yield from (Edit(end, end, "); }") for end in ends)

    def _info(self, kernel: Kernel) -> str:
        for twin in self.on_cube.device.kernels if self.on_cube else ():
            if twin.name == kernel.name:
                kernel = replace(kernel, cores=kernel.cores or twin.cores, api_names=kernel.api_names + twin.api_names)
        cores = cores_of(kernel, self.family, has_cube_only_macro=self.has_cube_only_macro)
        shares_state = any(each.shares_host_state or each.threads for each in (self.reading, self.on_cube) if each)
        flags = (cores.is_vector_only, cores.is_cube_only, self.auto_sync, any(self._waiting_loops), shares_state)
        modes = ", ".join(map(str, flags)).lower()
        if self.reading.threads and self.sources.mentions("asc_dcci_single", "asc_dcci_entire"):
            modes += ", nullptr, 0, true"
        return f'{{"{kernel.name}", {cores.counts}, {{__FILE__, {kernel.spot.line}}}, {modes}}}'

    def _spelled_body(self, index: int, kernel: Kernel, found: Pass) -> list[Token]:
        """With its braces. Only the first, where a macro opens the body and something else closes it."""
        assert kernel.opening is not None
        start, directives = kernel.opening.offset, self.sources.files[index].tokens.directives
        last = bisect_left(directives, start, key=lambda each: each[0].start) - 1
        if last < 0 or directives[last][-1].end <= start:
            return self._live_tokens(Span(index, start, kernel.end.offset), found)
        tokens = [token for token in directives[last] if token.start >= start]
        return tokens[: match_brackets(tokens).get(0, 0) + 1]

    def _live_tokens(self, span: Span, found: Pass) -> list[Token]:
        code, tokens = self.sources.files[span.file].tokens.code, []
        first, last = (bisect_left(found.skipped, Span(span.file, at, 0)) for at in (span.start, span.end))
        edges = [span.start, *(edge for each in found.skipped[first:last] for edge in (each.start, each.end)), span.end]
        positions = [bisect_left(code, edge, key=lambda token: token.start) for edge in edges]
        for start, end in zip(positions[::2], positions[1::2], strict=True):
            tokens += code[start:end]
        return tokens


def _is_only_for_kernels(function: Function) -> bool:
    return function.side == "device" and not (function.is_kernel or function.is_constexpr or function.deduces_result)
