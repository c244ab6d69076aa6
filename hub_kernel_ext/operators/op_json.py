"""Reads and checks the JSON from which msopgen makes a project."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.toolchain.dtypes import BY_SPELLING, DTYPES, FORMATS
from hub_kernel_ext.toolchain.operator_definition import snake_case
from hub_kernel_ext.toolchain.sources import read_source

_Int64 = Annotated[int, Field(ge=-(2**63) + 1, lt=2**63)]
_Float = Annotated[float, Field(allow_inf_nan=False, ge=-3.4028234e38, le=3.4028234e38)]
_DEFAULTS: dict[str, Any] = {
    "int": _Int64,
    "float": _Float,
    "bool": bool,
    "string": str,
    "list_int": list[_Int64],
    "list_float": list[_Float],
    "list_bool": list[bool],
    "list_list_int": list[list[_Int64]],
}
_RESERVED = {
    "workspace",
    "tiling",
    "auto",
    "bool",
    "case",
    "char",
    "class",
    "const",
    "default",
    "double",
    "float",
    "half",
    "int",
    "long",
    "new",
    "operator",
    "short",
    "template",
    "this",
}


def _checked(pattern: str, otherwise: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"{text!r} {otherwise}")
        return text

    return AfterValidator(check)


def _one_of(known: Any, shown: Any, normal: Any) -> AfterValidator:
    def check(text: str) -> str:
        if normal(text) not in known:
            raise ValueError(tr("{text!r} is not one of {shown}", text=text, shown=commas(shown)))
        return str(normal(text))

    return AfterValidator(check)


_Name = Annotated[str, _checked(r"[A-Za-z_]\w*", tr("must be a C++ name: letters, digits and underscores"))]
_Listed = BeforeValidator(
    lambda value: [each.strip() for each in value.split(",")] if isinstance(value, str) else value
)
_DType = Annotated[
    str,
    _one_of(
        BY_SPELLING, [each.spellings[0] for each in DTYPES.values()], lambda text: text.lower().removeprefix("dt_")
    ),
]
_Format = Annotated[str, _one_of(FORMATS, FORMATS, str.upper)]


class TensorDescription(BaseModel):
    name: _Name
    param_type: Literal["required", "optional", "dynamic"] = "required"
    type: Annotated[list[_DType], Field(min_length=1), _Listed]
    format: Annotated[list[_Format], _Listed] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.name in _RESERVED:
            raise ValueError(tr("{name!r} cannot be the name of a kernel's parameter", name=self.name))
        self.format = self.format or ["ND"] * len(self.type)
        if len(self.format) != len(self.type):
            raise ValueError(
                tr(
                    "`type` has {types} entries and `format` has {formats}; they go in pairs",
                    types=len(self.type),
                    formats=len(self.format),
                )
            )
        return self


class AttributeDescription(BaseModel):
    name: _Name
    param_type: Literal["required", "optional"] = "required"
    type: Annotated[str, _one_of(_DEFAULTS, _DEFAULTS, lambda text: "string" if text == "str" else snake_case(text))]
    default_value: Any = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = self.default_value
        if given is None or (given == "" and self.type != "string"):
            self.default_value = None
            return self
        try:
            is_quoted_list = isinstance(given, str) and self.type.startswith("list")
            self.default_value = TypeAdapter(_DEFAULTS[self.type]).validate_python(
                json.loads(given) if is_quoted_list else given
            )
        except ValueError:
            raise ValueError(
                tr("the default_value {given!r} is not of type {type}", given=given, type=self.type)
            ) from None
        return self


class OperatorDescription(BaseModel):
    op: Annotated[str, _checked(r"[A-Z][A-Za-z0-9]*", tr("must be in upper camel case, such as AddCustom"))]
    input_desc: list[TensorDescription]
    output_desc: Annotated[list[TensorDescription], Field(min_length=1)]
    attr: list[AttributeDescription] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        first, *others = self.input_desc + self.output_desc
        for other in others:
            if len(other.type) != len(first.type):
                raise ValueError(
                    tr(
                        "{first} has {types} types and {other} has {others}; "
                        "each tensor needs one for every combination",
                        first=first.name,
                        types=len(first.type),
                        other=other.name,
                        others=len(other.type),
                    )
                )
        for side in (self.input_desc, self.output_desc):
            names = [each.name for each in side] + [each.name for each in self.attr]
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(tr("the name {name} is used twice", name=twice[0]))
        return self


def read_op_json(path: Path) -> list[OperatorDescription]:
    try:
        data = json.loads(read_source(path))
        if not isinstance(data, list) or not data:
            raise UsageError(
                tr('{path}: it must hold a list of operators, as in [{{"op": "AddCustom", ...}}].', path=path)
            )
        operators = TypeAdapter(list[OperatorDescription]).validate_python(data)
    except json.JSONDecodeError as error:
        raise UsageError(
            tr(
                "{path}:{line}: this is not valid JSON: {why} (column {column}).",
                path=path,
                line=error.lineno,
                why=error.msg,
                column=error.colno,
            )
        ) from None
    except RecursionError:
        raise UsageError(tr("{path}: its brackets nest too deeply.", path=path)) from None
    except ValidationError as error:
        raise UsageError(f"{path}: {'; '.join(map(_fault, error.errors()[:3]))}.") from None
    names = [snake_case(each.op) for each in operators]
    if twice := [each.op for each, name in zip(operators, names, strict=True) if names.count(name) > 1]:
        raise UsageError(tr("{path}: it describes {name} twice.", path=path, name=twice[0]))
    return operators


def _fault(error: Any) -> str:
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    if error["type"] == "missing":
        return tr("{where} is missing", where=where)
    return f"{where}: {error['ctx']['error'] if error['type'] == 'value_error' else error['msg']}"
