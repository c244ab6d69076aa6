"""A project's operator as a Python function."""

import keyword
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hub_kernel_ext.errors import ArgumentError, UsageError
from hub_kernel_ext.operators.builder import Builder
from hub_kernel_ext.operators.calls import AclnnCall, Argument, ask_worker, note_refusal
from hub_kernel_ext.operators.definition import Attribute, Definition, Tensor
from hub_kernel_ext.operators.dtypes import DTYPES
from hub_kernel_ext.operators.keys import template_arguments
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.operators.results import Tiling, result_of
from hub_kernel_ext.operators.tiling_data import decoded
from hub_kernel_ext.runtime.arrays import dtype_named
from hub_kernel_ext.runtime.launching import recording, time_limit
from hub_kernel_ext.runtime.run import Run, finish
from hub_kernel_ext.toolchain.backend import Target
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_SYSTEM_WORKSPACE = 16 << 20


class Operator:
    """Call it with the inputs and the attributes, by position or by name. It returns the outputs.

    `out=` gives arrays to write to, in place of new ones. Each call uses the project's files as they are then.
    """

    def __init__(self, definition: Definition, project: Callable[[], Project]) -> None:
        self._definition, self._project = definition, project

    def __repr__(self) -> str:
        return f"<operator {usage(self._definition)}>"

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        project = self._project()
        if self._definition.type not in project.kernels:
            raise UsageError(f"{project.folder} no longer defines {self._definition.type}.")
        self._definition = project.kernels[self._definition.type].definition
        return _Call(project, self._definition).make(values, named)


def operators_of(project: Project, current: Callable[[], Project]) -> dict[str, Operator]:
    return {_python_name(each.name): Operator(each, current) for each in project.host.definitions}


def _python_name(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def _given_parameters(definition: Definition) -> dict[str, Tensor | Attribute]:
    return {
        _python_name(each.of.name): each.of
        for each in definition.parameters
        if not any(each.of is output for output in definition.outputs)
    }


def _default(parameter: Tensor | Attribute) -> Any:
    return parameter.default if isinstance(parameter, Attribute) else None


def usage(definition: Definition) -> str:
    shown = []
    for name, each in _given_parameters(definition).items():
        default = _default(each)
        text = str(np.float32(default)) if isinstance(default, float) else repr(default)
        shown.append(f"{name}={text}" if each.optional else name)
    return f"{_python_name(definition.name)}({', '.join(shown)})"


class _Call:
    def __init__(self, project: Project, definition: Definition) -> None:
        self.project, self.definition = project, definition
        self.kernel = project.kernels[definition.type]
        self.values = AclnnCall(definition.name)
        self.sources = Sources(SourceFile("op_api", "", project.folder, is_library=True))
        self.sources.adopt(project.host.build.sources, self.kernel.sources)

    def make(self, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
        definition, package = self.definition, self.project.package
        out = None if "out" in _given_parameters(definition) else named.pop("out", None)
        bound = self._bind(values, named)
        arguments = {id(each): self._argument(each, bound[id(each)]) for each in _given_parameters(definition).values()}
        updated = {each.name: bound[id(each)] for each in definition.inputs if each.name in definition.updated_names}
        fresh = [each for each in definition.outputs if each.name not in updated]
        outputs = self._inferred(fresh, arguments) if out is None else self._given(fresh, out)
        for tensor in fresh:
            arguments[id(tensor)] = self._argument(tensor, outputs[tensor.name])
        builder = Builder([self.project])
        build = Build(
            self.sources,
            Target.LIBRARY,
            replace(self.project.simulated, backend=package.backend, serving=builder.serving),
        )
        in_order = [arguments[id(each.of)] for each in definition.parameters]
        run, workspace = self.values.run(build, package.library, f"aclnn{definition.type}", in_order)
        tiling = self._note_choices(run, builder, workspace)
        return result_of(run, [(outputs | updated)[each.name] for each in definition.outputs], tiling)

    def _bind(self, values: tuple[Any, ...], named: dict[str, Any]) -> dict[int, Any]:
        parameters, takes = _given_parameters(self.definition), usage(self.definition)
        if len(values) > len(parameters):
            raise ArgumentError(f"{takes} was given {len(values)} arguments. Outputs are returned, or passed as out=.")
        bound = dict(zip(parameters, values, strict=False))
        for name in named:
            if name not in parameters or name in bound:
                raise ArgumentError(f"{takes}: `{name}` is {'given twice' if name in bound else 'not a parameter'}.")
        bound |= named
        if missing := [f"`{name}`" for name, each in parameters.items() if name not in bound and not each.optional]:
            raise ArgumentError(f"{takes}: nothing was given for {', '.join(missing)}.")
        return {id(each): bound.get(name, _default(each)) for name, each in parameters.items()}

    def _argument(self, of: Tensor | Attribute, value: Any) -> Argument:
        declared = next(each.type for each in self.definition.parameters if each.of is of)
        kind = declared.removeprefix("const ").removesuffix("*")
        if isinstance(of, Attribute):
            return self.values.argument(of.name, kind, value)
        if kind == "aclScalar" and type(value) in (bool, int, float) and len(set(of.dtypes)) == 1:
            value = dtype_named(DTYPES[of.dtypes[0]].numpy or "float64").type(value)
        writes = any(of.name == output.name for output in self.definition.outputs)
        return self.values.argument(of.name, kind, value, writes=writes, layout=of.formats[0])

    def _given(self, fresh: list[Tensor], out: Any) -> dict[str, Any]:
        given = [out] if len(fresh) == 1 else out
        if not isinstance(given, Sequence) or len(given) != len(fresh):
            raise self.values.refusal("out", f"takes one entry for each of {', '.join(each.name for each in fresh)}")
        return {each.name: value for each, value in zip(fresh, given, strict=True)}

    def _inferred(self, fresh: list[Tensor], arguments: dict[int, Argument]) -> dict[str, Any]:
        """New outputs. A list of them is as long as the first list of inputs."""
        if not fresh:
            return {}
        definition, host = self.definition, self.project.host.build
        given = [arguments.get(id(each), ["null"]) for each in (*definition.inputs, *definition.attributes)]
        length = next((len(each) - 1 for each in given if each[0] == "aclTensorList"), 1)
        counts = [length if each.type == "aclTensorList" else 1 for each in definition.outputs]
        run, outcome = Run("sim", host.options.backend.soc, self.sources), {}
        with recording(host, run) as worker:
            outcome = ask_worker(
                worker, "infer", str(host.product()), definition.type, given, counts, seconds=time_limit(host)
            )
        note_refusal(run, outcome)
        if run.failed:
            finish(run)
        outputs, described = {}, iter(outcome["outputs"])
        for tensor, count in zip(definition.outputs, counts, strict=True):
            members = [next(described) for _ in range(count)]
            if tensor.name not in definition.updated_names:
                arrays = [self._new_output(tensor.name, dtype, shape) for dtype, *shape in members]
                outputs[tensor.name] = arrays if tensor.type == "aclTensorList" else arrays[0]
        return outputs

    def _new_output(self, name: str, number: int, shape: list[int]) -> Any:
        dtype = DTYPES[number].numpy if number in DTYPES else None
        if dtype is None:
            raise self.values.refusal(name, "has a dtype that NumPy lacks; call the operator from C++")
        return self.values.new_output(name, shape, dtype_named(dtype))

    def _note_choices(self, run: Run, builder: Builder, workspace: int) -> Tiling | None:
        run.notes += [("Note", remark) for remark in self.project.remarks]
        if builder.latest is None:
            run.notes += [("Workspace", f"{workspace:,} bytes")] * (run.backend != "sim")
            return None
        chosen, build = builder.latest
        data, key, workspace = bytes(chosen["data"]), chosen["key"], chosen["workspace"]
        layout = self.kernel.layout(build, key, chosen["struct"], len(data))
        tiling = Tiling(decoded(layout, data) if layout else data, key, chosen["blocks"], workspace)
        template = _listed(template_arguments(self.definition, key))
        parts = f" ({workspace - _SYSTEM_WORKSPACE:,} for the kernel, and 16 MiB for the system)"
        run.notes += [
            (
                "Tiling data",
                _listed(tiling.data) if isinstance(tiling.data, dict) else f"{len(data)} bytes: {data.hex(' ', -4)}",
            ),
            ("Tiling key", f"{key} ({template})" if template else str(key)),
            ("Blocks", str(tiling.blocks)),
            ("Workspace", f"{workspace:,} bytes" + parts * (workspace >= _SYSTEM_WORKSPACE)),
        ]
        return tiling


def _listed(fields: dict[str, Any]) -> str:
    return ", ".join(
        f"{name}={{{_listed(value)}}}" if isinstance(value, dict) else f"{name}={value}"
        for name, value in fields.items()
    )
