"""A project's operator as a Python function."""

import keyword
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hub_kernel_ext.base.binding import Parameters, Refusals
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr, tr_later
from hub_kernel_ext.operators.builder import Builder
from hub_kernel_ext.operators.calls import AclnnCall, Argument, ask_worker, call_both_phases, note_refusal
from hub_kernel_ext.operators.hints import stub_shape
from hub_kernel_ext.operators.keys import template_arguments
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.operators.results import result_of
from hub_kernel_ext.operators.tiling_data import decoded
from hub_kernel_ext.records.run import OperatorCall, TilingChoice
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.arrays import dtype_named
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.dtypes import DTYPES, HIFLOAT8
from hub_kernel_ext.toolchain.operator_definition import Attribute, Definition, Tensor
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_REFUSALS = Refusals(
    too_many=tr_later("{usage} was given {count} arguments. Outputs are returned, or passed as out=."),
    twice=tr_later("{usage}: `{name}` is given twice."),
    unknown=tr_later("{usage}: `{name}` is not a parameter."),
    missing=tr_later("{usage}: nothing was given for {names}."),
)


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
            raise UsageError(
                tr("{folder} no longer defines {operator}.", folder=project.folder, operator=self._definition.type)
            )
        self._definition = project.kernels[self._definition.type].definition
        return _Call(project, self._definition).make(values, named)


def operators_of(project: Project, current: Callable[[], Project]) -> dict[str, Operator]:
    return {_python_name(each.name): Operator(each, current) for each in project.host.definitions}


def _python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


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
        definition = self.definition
        out = None if "out" in _given_parameters(definition) else named.pop("out", None)
        bound = self._by_parameter(values, named)
        arguments = {id(each): self._argument(each, bound[id(each)]) for each in _given_parameters(definition).values()}
        updated = {each.name: bound[id(each)] for each in definition.inputs if each.name in definition.updated_names}
        fresh = [each for each in definition.outputs if each.name not in updated]
        outputs = self._inferred(fresh, arguments) if out is None else self._given(fresh, out)
        for tensor in fresh:
            arguments[id(tensor)] = self._argument(tensor, outputs[tensor.name])
        in_order = [arguments[id(each.of)] for each in definition.parameters]
        outcome = self.values.run(self.project.options.backend, partial(self._attempt, in_order))
        if out is None:
            outcome.record.findings += list(stub_shape(outcome.record, self.project.host.build.sources, outputs))
        return result_of(outcome, [(outputs | updated)[each.name] for each in definition.outputs])

    def _attempt(self, arguments: list[Argument], backend: Backend, arrays: Arguments) -> Outcome:
        project = self.project
        if backend is not project.options.backend:
            project = Project(project.folder, replace(project.options, backend=backend), project.cells)
        package, builder = project.package, Builder([project])
        service = builder if backend.operators.builds_on_demand else None
        job = Job.under(replace(project.options, backend=package.backend), self.sources, service)
        outcome, workspace = call_both_phases(job, arrays, [package.library], f"aclnn{self.definition.type}", arguments)
        outcome.record.operator = self._choices(builder, workspace)
        return outcome

    def _by_parameter(self, values: tuple[Any, ...], named: dict[str, Any]) -> dict[int, Any]:
        parameters = _given_parameters(self.definition)
        optional = [name for name, each in parameters.items() if each.optional]
        bound = Parameters(list(parameters), usage(self.definition), _REFUSALS, optional).bind(values, named)
        return {id(each): bound.get(name, _default(each)) for name, each in parameters.items()}

    def _argument(self, of: Tensor | Attribute, value: Any) -> Argument:
        declared = next(each.type for each in self.definition.parameters if each.of is of)
        kind = declared.removeprefix("const ").removesuffix("*")
        if isinstance(of, Attribute):
            return self.values.argument(of.name, kind, value)
        if kind == "aclScalar" and type(value) in (bool, int, float) and len(set(of.dtypes)) == 1:
            value = dtype_named(DTYPES[of.dtypes[0]].numpy or "float64").type(value)
        # An operator without outputs has only its inputs to write to.
        writes = any(of.name == output.name for output in self.definition.outputs or [of])
        return self.values.argument(of.name, kind, value, writes=writes, layout=of.formats[0], dtypes=of.dtypes)

    def _given(self, fresh: list[Tensor], out: Any) -> dict[str, Any]:
        given = [out] if len(fresh) == 1 else out
        if not isinstance(given, Sequence) or len(given) != len(fresh):
            raise self.values.refusal(
                tr(
                    "`{name}` takes one entry for each of {outputs}.",
                    name="out",
                    outputs=commas(each.name for each in fresh),
                )
            )
        return {each.name: value for each, value in zip(fresh, given, strict=True)}

    def _inferred(self, fresh: list[Tensor], arguments: dict[int, Argument]) -> dict[str, Any]:
        """New outputs. A list of them is as long as the first list of inputs."""
        if not fresh:
            return {}
        definition, host = self.definition, self.project.host.build
        given = [arguments.get(id(each), ["null"]) for each in (*definition.inputs, *definition.attributes)]
        length = next((len(each) - 1 for each in given if each[0] == "aclTensorList"), 1)
        counts = [length if each.type == "aclTensorList" else 1 for each in definition.outputs]
        job = Job.of(host)._replace(sources=self.sources)
        run, answer = job.new_record(), {}
        with recording(job, run) as worker:
            answer = ask_worker(
                worker, "infer", str(host.product()), definition.type, given, counts, seconds=job.seconds
            )
        note_refusal(run, answer)
        if run.failed:
            finish(Outcome(run))
        outputs, described = {}, iter(answer["outputs"])
        for tensor, count in zip(definition.outputs, counts, strict=True):
            members = [next(described) for _ in range(count)]
            if tensor.name not in definition.updated_names:
                arrays = [self._new_output(tensor.name, dtype, shape) for dtype, *shape in members]
                outputs[tensor.name] = arrays if tensor.type == "aclTensorList" else arrays[0]
        return outputs

    def _new_output(self, name: str, number: int, shape: list[int]) -> Any:
        dtype = DTYPES[number].numpy if number in DTYPES else None
        if number == HIFLOAT8:
            dtype = "uint8"
        if dtype is None:
            raise self.values.refusal(
                tr("`{name}` has a dtype that NumPy lacks; call the operator from C++.", name=name)
            )
        return self.values.new_output(name, shape, dtype_named(dtype))

    def _choices(self, builder: Builder, workspace: int) -> OperatorCall:
        (project,) = builder.projects
        remarks = project.remarks
        if builder.latest is None:
            # Where kernels are built on demand, none was asked for, so the call failed before it had a workspace.
            is_known = not project.options.backend.operators.builds_on_demand
            return OperatorCall(workspace if is_known else None, remarks=remarks)
        chosen, build = builder.latest
        data, key = bytes(chosen["data"]), chosen["key"]
        layout = self.kernel.layout(build, key, chosen["struct"], len(data))
        fields = decoded(layout, data) if layout else None
        template = template_arguments(self.definition, key)
        tiling = TilingChoice(fields, data, key, template, chosen["blocks"], chosen["system_workspace"])
        return OperatorCall(chosen["workspace"], tiling, remarks)
