"""Every example runs without a finding, and leaves in its tensors what NumPy computes."""

import math
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import build, cell
from msgspec.structs import replace
from operator_helpers import operator, write_project

from ascendc_sim.manual import example_files
from ascendc_sim.manual.declarations import declared
from hub_kernel_ext.backends.manual.topics import Topic, topics_like

EXAMPLES = {key: each for file in example_files.file_names() for key, each in example_files.examples_in(file).items()}
CORES = {"vector": "__vector__", "meeting": "__mix__(0, 1)", "cube": "__cube__"}
KERNELS = {key: f"example_{at}" for at, key in enumerate(EXAMPLES) if EXAMPLES[key].kind in CORES}
SHOWN = [Topic(name) for name, each in declared().items() if each.examples]
DTYPES = {"float": np.float32, "half": np.float16}


def of_kind(*kinds):
    keys = [key for key, each in EXAMPLES.items() if each.kind in kinds]
    return pytest.mark.parametrize("key", keys, ids=[key.split()[0] for key in keys])


def judged(example):
    return [each for each in example.declared() if each.name != "scratch"]


def arrays_for(key):
    """The tensors before the example, and what NumPy makes of them."""
    example, random = EXAMPLES[key], np.random.default_rng(0)
    names = {"np": np, "math": math}
    for dtype, name, shape in judged(example):
        values = random.normal(size=shape) if dtype in DTYPES else random.integers(1, 128, shape)
        names[name] = values.astype(DTYPES.get(dtype) or dtype.removesuffix("_t"))
    exec(example.given, names)
    before = {each.name: names[each.name].copy() for each in judged(example)}
    stated = next(topic for topic in SHOWN if topic.example is example and key.split()[0].endswith(topic.word))
    exec(example.numpy or stated.entry.first("numpy"), names)
    expected = {name: np.asarray(names[name]).astype(array.dtype) for name, array in before.items()}
    assert any(not np.array_equal(before[name], expected[name]) for name in before), "NumPy changes nothing"
    return before, expected


def compare(arrays, expected):
    for name, array in arrays.items():
        tolerance = {np.float16: 1e-3, np.float32: 1e-5}.get(array.dtype.type, 0)
        np.testing.assert_allclose(array, expected[name], rtol=tolerance, atol=tolerance, err_msg=name, strict=True)


def kernel_around(example, name):
    """Its LocalTensors are loaded before it, and stored after it."""
    setup, stores = [], []
    for tensor in example.declared():
        dtype, own, size = tensor.dtype, tensor.name, math.prod(tensor.shape)
        outer = own if tensor.is_global else f"{own}_outer"
        if not tensor.is_global:
            setup.append(f"TBuf<> {own}_buffer; pipe.InitBuffer({own}_buffer, {size} * sizeof({dtype}));")
            setup.append(f"LocalTensor<{dtype}> {own} = {own}_buffer.Get<{dtype}>();")
        if tensor in judged(example):
            setup.append(f"GlobalTensor<{dtype}> {outer}; {outer}.SetGlobalBuffer({own}_address, {size});")
        if tensor in judged(example) and not tensor.is_global:
            setup.append(f"DataCopy({own}, {outer}, {size});")
            stores.append(f"DataCopy({outer}, {own}, {size});")
    has_locals = not all(each.is_global for each in example.declared())
    wait = "PipeBarrier<PIPE_ALL>();"
    # The first stores read what was loaded, so that overwriting it is no `unused-input`.
    body = ["TPipe pipe;" * has_locals, *setup, wait, *stores, wait, "{", example.code, "}", wait, *stores]
    parameters = ", ".join(f"__gm__ {each.dtype}* {each.name}_address" for each in judged(example))
    return "\n".join([f"__global__ {CORES[example.kind]} void {name}({parameters}) {{", *body, "}"])


@cache
def kernels():
    sources = (kernel_around(EXAMPLES[key], name) for key, name in KERNELS.items())
    includes = ['#include "kernel_operator.h"', '#include "lib/matmul_intf.h"']
    return build("\n".join([*includes, "using namespace AscendC;", *sources]))


@of_kind(*CORES)
def test_a_kernels_example(key):
    arrays, expected = arrays_for(key)
    run = getattr(kernels(), KERNELS[key])[EXAMPLES[key].blocks](*arrays.values())
    assert [each.text() for each in run.findings] == []
    compare(arrays, expected)


@of_kind("registers")
def test_a_vector_functions_example(key):
    example, (arrays, expected) = EXAMPLES[key], arrays_for(key)
    pointers = {each.name: f"__ubuf__ {each.dtype}*" for each in example.declared()}
    function = f"__simd_vf__ inline void f({', '.join(f'{kind} {name}' for name, kind in pointers.items())})"
    call = f"asc_vf_call<f>({', '.join(f'({kind}){name}.GetPhyAddr()' for name, kind in pointers.items())});"
    opening = ['#include "kernel_operator.h"', "using namespace AscendC;", function, "{", example.code, "}"]
    source = "\n".join([*opening, kernel_around(replace(example, code=call, kind="vector"), "example")])
    run = build(source, "--soc Ascend950").example[1](*arrays.values())
    assert [each.text() for each in run.findings] == []
    compare(arrays, expected)


@of_kind("threads")
def test_an_example_of_threads(key):
    (arrays, expected), example = arrays_for(key), EXAMPLES[key]
    parameters = ", ".join(f"{each.dtype}* {each.name}" for each in example.declared())
    source = f'#include "simt_api/asc_simt.h"\n__global__ void example({parameters}) {{\n{example.code}\n}}'
    run = build(source, "--soc Ascend950").example[example.blocks, example.threads](*arrays.values())
    assert [each.text() for each in run.findings] == []
    compare(arrays, expected)


@of_kind("program")
def test_a_programs_example(key, workspace):
    arrays, expected = arrays_for(key)
    tensors = EXAMPLES[key].declared()
    Path("device.h").write_text(Path(__file__).with_name("device.h").read_text())
    for name, array in arrays.items():
        array.tofile(f"{name}.bin")
    main = [
        *(f"static {each.dtype} {each.name}[{math.prod(each.shape)}];" for each in tensors),
        *(f'std::ifstream("{name}.bin").read((char*){name}, sizeof {name});' for name in arrays),
        f"example({', '.join(arrays)});",
        *(f'std::ofstream("{name}.bin").write((char*){name}, sizeof {name});' for name in arrays),
    ]
    opening = ["#include <cstring>", "#include <fstream>", '#include "device.h"']
    run = cell("\n".join([*opening, EXAMPLES[key].code, "int main() {", *main, "}"]))
    assert [each.text() for each in run.findings] == []
    compare(
        {name: np.fromfile(f"{name}.bin", each.dtype).reshape(each.shape) for name, each in arrays.items()}, expected
    )


@of_kind("operator")
def test_an_operators_example(key, workspace):
    arrays, expected = arrays_for(key)
    _, *parts = re.split(r"^// (op_\w+/\S+)\n", EXAMPLES[key].code, flags=re.MULTILINE)
    affine = operator(write_project("affine", dict(zip(parts[::2], parts[1::2], strict=True))), "affine")
    result = affine(arrays["x"])
    assert [each.text() for each in result.findings] == []
    compare({"y": np.asarray(result)}, expected)


def test_an_example_is_for_one_thing_of_each_name_that_it_uses():
    for key, example in EXAMPLES.items():
        for name in key.split():
            shown = [
                topic.name for topic in SHOWN if f"::{topic.name}".endswith(f"::{name}") and topic.example is example
            ]
            assert len(shown) == 1, (name, shown, [each.name for each in topics_like(name)])
            assert re.search(rf"\b{name.rpartition('::')[2]}\b", example.code), name


def test_at_least_a_hundred_calls_have_an_example():
    assert len({topic.word for topic in SHOWN if topic.declaration.kind == "function"}) >= 100
