"""The case files of msopst: tensors described in JSON, and a Python function that gives the expected values."""

import itertools
import math
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.operators.function import operators_of
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.project_tests.case import Case, Result, Verdict
from hub_kernel_ext.project_tests.scripts import run_script, stopped
from hub_kernel_ext.runtime.arrays import Array, dtype_named, is_floating
from hub_kernel_ext.toolchain.sources import read_source

_EXPECTER = Path(__file__).with_name("expect_entry.py")
_DTYPES = {"float": "float32", "fp32": "float32", "fp16": "float16", "half": "float16", "bf16": "bfloat16"}
_ABSENT = {"UNDEFINED", "RESERVED"}
_DISTRIBUTIONS: dict[str, Callable[..., Any]] = {
    "normal": lambda random, shape, low, high: random.normal((low + high) / 2, (high - low) / 6, shape).clip(low, high),
    "triangular": lambda random, shape, low, high: low + (high - low) * random.triangular(0, 0.5, 1, shape),
    "uniform": lambda random, shape, low, high: random.uniform(low, high, shape),
}


class _Tensor(Struct):
    type: str | list[str]
    shape: list[Any] = []
    format: str | list[str] = "ND"
    name: str = ""
    typical_shape: list[Any] | None = None
    data_distribute: str | list[str] = "uniform"
    value_range: list[Any] = msgspec.field(default_factory=lambda: [0.1, 1.0])
    value: Any = None


class _Attribute(Struct):
    name: str
    value: Any = None


class _Entry(Struct):
    case_name: str
    op: str
    input_desc: list[_Tensor] = []
    output_desc: list[_Tensor] = []
    attr: list[_Attribute] = []
    calc_expect_func_file: str = ""
    error_threshold: tuple[float, float] = (0.01, 0.0)  # of an element, and the share of elements that may exceed it
    fuzz_impl: str = ""


class _Variant(NamedTuple):
    """Which of its listed values each tensor takes."""

    type: int
    shape: int
    range: int


def cases_in(file: Path, project: Project) -> Iterator[Case]:
    if file.stat().st_size > limits().source_bytes or '"case_name"' not in (text := read_source(file)):
        return
    try:
        entries = msgspec.json.decode(text.encode(errors="replace"), type=list[_Entry] | _Entry)
    except msgspec.DecodeError as error:
        yield Case(file.name, file, partial(Result, Verdict.NOT_RUN, f"{file.name}: {error}"))
        return
    for entry in entries if isinstance(entries, list) else [entries]:
        variants = _variants(entry) if entry.op in project.kernels else []
        for number, variant in enumerate(variants, 1):
            name = f"{entry.case_name}[{number}]" if len(variants) > 1 else entry.case_name
            yield Case(name, file, partial(_run, entry, variant, file.parent, project))


def _listed(value: Any, depth: int = 0) -> list[Any]:
    """A field holds one value or several. A single one is itself a list if `depth` is 1."""
    is_several = isinstance(value, list) and value and (depth == 0 or isinstance(value[0], list))
    return value if is_several else [value]


def _nth(value: Any, index: int, depth: int = 0) -> Any:
    return (listed := _listed(value, depth))[min(index, len(listed) - 1)]


def _variants(entry: _Entry) -> list[_Variant]:
    tensors = entry.input_desc + entry.output_desc
    lengths = [
        (len(_listed(each.type)), len(_listed(each.shape, 1)), len(_listed(each.value_range, 1))) for each in tensors
    ]
    return list(
        itertools.starmap(_Variant, itertools.product(*map(range, map(max, zip(*lengths, (1, 1, 1), strict=True)))))
    )


def _described(tensor: _Tensor, variant: _Variant) -> dict[str, Any] | None:
    """As the function for the expected values takes it."""
    dtype, layout = _nth(tensor.type, variant.type), _nth(tensor.format, variant.type)
    if {dtype, layout} & _ABSENT:
        return None
    shape = [int(each) for each in _nth(tensor.typical_shape or tensor.shape, variant.shape, 1)]
    if min(shape, default=0) < 0 or math.prod(shape) * 8 > limits().device_bytes:
        raise ValueError(shape)
    return {"shape": shape, "dtype": dtype_named(_DTYPES.get(dtype, dtype)).name, "format": layout}


def _input(tensor: _Tensor, variant: _Variant, folder: Path, random: np.random.Generator) -> dict[str, Any] | None:
    if (described := _described(tensor, variant)) is None:
        return None
    shape, dtype = described["shape"], dtype_named(described["dtype"])
    if isinstance(tensor.value, str):
        values = np.fromfile(_file_named(tensor.value, folder), dtype)
    elif tensor.value is not None:
        values = np.asarray(tensor.value)
    else:
        draw = _DISTRIBUTIONS.get(_nth(tensor.data_distribute, variant.range), _DISTRIBUTIONS["uniform"])
        values = np.asarray(draw(random, shape, *_nth(tensor.value_range, variant.range, 1)))
        values = values.round() if dtype.kind == "b" else values
    return described | {"value": values.astype(dtype).reshape(shape)}


def _file_named(path: str, folder: Path) -> Path:
    """The path is often one of its author's machine."""
    parts = Path(path).parts
    near = (base.joinpath(*parts[start:]) for start in range(len(parts)) for base in (folder, folder.parent))
    if found := next(filter(Path.is_file, near), None):
        return found
    raise UsageError(tr("{path} is missing, and there is no such file beside the case.", path=path))


def _expected(entry: _Entry, arguments: dict[str, Any], folder: Path, seconds: float | None) -> list[Any]:
    path, _, function = entry.calc_expect_func_file.partition(".py:")
    script = _file_named(f"{path}.py" if function else path, folder)
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as scratch:
        (values := Path(scratch, "values")).write_bytes(pickle.dumps(arguments))
        ended_well, output = run_script([_EXPECTER, script, function or script.stem, values], Path(scratch), seconds)
        if not ended_well:
            raise UsageError(stopped(script, output))
        return list(pickle.loads(values.read_bytes()))


def _run(entry: _Entry, variant: _Variant, folder: Path, project: Project) -> Result:
    if entry.fuzz_impl:
        return Result(Verdict.NOT_RUN, tr("Cases with fuzz_impl are not supported."))
    definition, random = project.kernels[entry.op].definition, np.random.default_rng(0)
    try:
        inputs = [_input(each, variant, folder, random) for each in entry.input_desc]
        outputs = [_described(each, variant) for each in entry.output_desc]
    except (ValueError, TypeError, AttributeError) as error:
        return Result(Verdict.NOT_RUN, tr("A tensor's type, shape, range or value is not usable: {why}", why=error))
    values = _grouped([each and each["value"] for each in inputs], [each.type for each in definition.inputs])
    blanks = _grouped([each and _blank(each) for each in outputs], [each.type for each in definition.outputs])
    fresh = [
        blank
        for blank, each in zip(blanks, definition.outputs, strict=False)
        if each.name not in definition.updated_names
    ]
    attributes = {each.name: each.value for each in entry.attr}
    expected = None
    if entry.calc_expect_func_file:
        described = zip(entry.input_desc + entry.output_desc, inputs + outputs, strict=True)
        own_names = (each.name for each in itertools.chain(definition.tensors, itertools.cycle(definition.tensors)))
        named = [(tensor.name or own, each) for (tensor, each), own in zip(described, own_names, strict=False)]
        expected = _expected(entry, dict(reversed(named)) | attributes, folder, project.options.timeout)
    operator = next(
        each for name, each in operators_of(project, lambda: project).items() if name.rstrip("_") == definition.name
    )
    result = operator(*values, **attributes, out=fresh[0] if len(fresh) == 1 else fresh)
    if expected is None:
        return Result.of(result.run, Verdict.UNCHECKED)
    actual = list(_flattened(result))
    if len(actual) != len(expected):
        problems = [
            tr("{expected} outputs are expected, and there are {count}.", expected=len(expected), count=len(actual))
        ]
    else:
        problems = list(
            filter(None, (_difference(*pair, *entry.error_threshold) for pair in zip(actual, expected, strict=True)))
        )
    return Result.of(result.run, Verdict.FAILED if problems else Verdict.PASSED, "\n".join(problems))


def _grouped(arrays: list[Any], types: Sequence[str]) -> list[Any]:
    """A list of tensors takes all that the other parameters leave."""
    if "aclTensorList" not in types:
        return arrays
    first = types.index("aclTensorList")
    end = first + max(len(arrays) - len(types), 0) + 1
    return [*arrays[:first], arrays[first:end], *arrays[end:]]


def _blank(described: dict[str, Any]) -> Array:
    dtype = dtype_named(described["dtype"])
    return np.full(described["shape"], np.nan if is_floating(dtype) else 0, dtype)


def _flattened(result: Any) -> Iterator[Array]:
    if isinstance(result, np.ndarray):
        yield np.asarray(result)
    elif result is not None:
        yield from itertools.chain.from_iterable(map(_flattened, result))


def _difference(actual: Array, expected: Array, tolerance: float, share: float) -> str:
    if actual.size != expected.size:
        return tr(
            "The output has {count} elements, and {expected} are expected.", count=actual.size, expected=expected.size
        )
    with np.errstate(all="ignore"):
        got, wanted = actual.ravel(), expected.ravel().astype(actual.dtype)
        if is_floating(actual.dtype):
            wide = np.complex128 if actual.dtype.kind == "c" else np.float64
            differs = ~np.isclose(got.astype(wide), wanted.astype(wide), tolerance, tolerance, equal_nan=True)
        else:
            differs = got != wanted
    if differs.sum() <= share * got.size:
        return ""
    first = int(differs.argmax())
    return tr(
        "{count} of {size} elements differ. Element {first} is {got}, and {wanted} is expected.",
        count=int(differs.sum()),
        size=got.size,
        first=first,
        got=str(got[first]),
        wanted=str(wanted[first]),
    )
