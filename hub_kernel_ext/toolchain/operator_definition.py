"""An operator as its host library describes it, and the aclnn interface that follows from that."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

# As `-std=` takes it, unless a project says otherwise.
OPERATOR_HOST_STANDARD = "c++11"

_ATTRIBUTE_TYPES = {
    "int": "int64_t",
    "float": "double",
    "bool": "bool",
    "string": "char*",
    "list_int": "const aclIntArray*",
    "list_float": "const aclFloatArray*",
    "list_bool": "const aclBoolArray*",
}


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def _camel_case(name: str) -> str:
    first, *rest = re.sub(r"\W", "_", name).split("_")
    return first[:1].lower() + first[1:] + "".join(word[:1].upper() + word[1:] for word in rest)


def _marked(name: str, is_optional: bool) -> str:
    return f"{name}Optional" if is_optional else name


@dataclass(frozen=True)
class Tensor:
    """An input or an output. It has one dtype and one format for each combination."""

    name: str
    type: str  # of its aclnn parameter, such as aclTensorList
    optional: bool
    dtypes: list[int]
    formats: list[int]

    @property
    def is_host_array(self) -> bool:
        return self.type.endswith("Array")


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str
    optional: bool
    numbers: list[str]
    text: str

    @property
    def default(self) -> Any:
        if self.type == "string":
            return self.text
        element = self.type.removeprefix("list_")
        values = [
            float(text) if element == "float" else text == "1" if element == "bool" else int(text)
            for text in self.numbers
        ]
        return values if self.type.startswith("list_") else values[0]


class TemplateParameter(NamedTuple):
    name: str
    kind: str
    bits: int
    values: list[int]


class Parameter(NamedTuple):
    """One of the first phase's parameters."""

    type: str
    name: str
    of: Tensor | Attribute


@dataclass(frozen=True)
class Definition:
    type: str
    file: str
    line: int
    inputs: list[Tensor]
    attributes: list[Attribute]
    outputs: list[Tensor]
    chips: list[str]
    kernel_file: str
    kernel_name: str
    template_parameters: list[TemplateParameter]
    template_selections: list[list[TemplateParameter]]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Definition":
        name = snake_case(data["type"])
        return cls(
            type=data["type"],
            file=data["file"],
            line=data["line"],
            inputs=[Tensor(**each) for each in data["inputs"]],
            attributes=[Attribute(**each) for each in data["attributes"]],
            outputs=[Tensor(**each) for each in data["outputs"]],
            chips=data["chips"],
            kernel_file=data["kernel_file"] or name,
            kernel_name=data["kernel_name"] or name,
            template_parameters=[TemplateParameter(**each) for each in data["template_parameters"]],
            template_selections=[[TemplateParameter(**each) for each in row] for row in data["template_selections"]],
        )

    @property
    def name(self) -> str:
        return snake_case(self.type)

    def is_for(self, compute_unit: str) -> bool:
        return compute_unit in map(str.lower, self.chips)

    @property
    def combinations(self) -> int:
        return len(self.tensors[0].dtypes) if self.tensors else 1

    @property
    def tensors(self) -> list[Tensor]:
        return self.inputs + self.outputs

    @property
    def updated_names(self) -> set[str]:
        """An input and an output of the same name are one tensor, updated in place."""
        return {each.name for each in self.inputs} & {each.name for each in self.outputs}

    @property
    def parameters(self) -> list[Parameter]:
        parameters = []
        for tensor in self.inputs:
            if tensor.name in self.updated_names:
                parameters.append(Parameter(f"{tensor.type}*", f"{_camel_case(tensor.name)}Ref", tensor))
            else:
                name = _marked(_camel_case(tensor.name), tensor.optional)
                parameters.append(Parameter(f"const {tensor.type}*", name, tensor))
        # aclnn has no type for a list of lists, so such an attribute keeps its default.
        for attribute in self.attributes:
            if declared := _ATTRIBUTE_TYPES.get(attribute.type):
                name = _marked(_camel_case(attribute.name), attribute.optional and declared.endswith("*"))
                parameters.append(Parameter(declared, name, attribute))
        for tensor in self.outputs:
            if tensor.name not in self.updated_names:
                name = "out" if len(self.outputs) == 1 else f"{_camel_case(tensor.name)}Out"
                parameters.append(Parameter(f"const {tensor.type}*", _marked(name, tensor.optional), tensor))
        return parameters

    @property
    def signature(self) -> str:
        listed = "".join(f"{each.type} {each.name}, " for each in self.parameters)
        return (
            f"aclnnStatus aclnn{self.type}GetWorkspaceSize({listed}uint64_t* workspaceSize, aclOpExecutor** executor)"
        )

    @property
    def second_signature(self) -> str:
        parameters = "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream"
        return f"aclnnStatus aclnn{self.type}({parameters})"

    @property
    def header(self) -> str:
        return (
            f'// Generated from the definition of {self.type}.\n#pragma once\n\n#include "aclnn/acl_meta.h"\n\n'
            f'extern "C" {{\n{self.signature};\n{self.second_signature};\n}}\n'
        )
