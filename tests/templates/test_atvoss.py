from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
from helpers import kinds, marked_line

from hub_kernel_ext import CompileError

DTYPES = {"float": np.float32, "half": np.float16, "int32_t": np.int32, "int8_t": np.int8}
SCALAR = 1.5
PRELUDE = """
#include "atvoss.h"
#include "device_files.h"
using namespace Atvoss;

template <typename Compute, typename Tile, typename In, typename Out>
void Case(std::string name, std::vector<int64_t> shape) {
  static constexpr Ele::DefaultBlockPolicy<Tile> policy{Tile{}};
  DeviceArray xData(name + ".x"), yData(name + ".y"), zData(xData.bytes / sizeof(In) * sizeof(Out));
  Tensor<In> x((In*)xData.data, shape.data(), shape.size()), y((In*)yData.data, shape.data(), shape.size());
  Tensor<Out> z((Out*)zData.data, shape.data(), shape.size());
  In s = 1.5;
  DeviceAdapter<Ele::KernelBuilder<Ele::BlockBuilder<Compute, Arch::DAV_3510, policy>>> op;
  if (op.Run(ArgumentsBuilder{}.inputOutput(x, y, s, z).attr("unused", 1).build()) != 0) return;  // <- run
  aclrtSynchronizeDevice();
  yData.Save(name + ".y.after");
  zData.Save(name + ".z");
}
"""


@dataclass
class Case:
    """Steps over the inputs x and y, the scalar s, the temporaries t and u, and the output z."""

    steps: str
    reference: Callable | None = None
    shape: tuple = (37, 101)
    tile: tuple = (64,)
    dtype: str = "float"
    out: str = ""
    y_usage: str = "IN"

    def inputs(self):
        rng = np.random.default_rng(self.shape)
        return (rng.uniform(0.5, 2, (2, *self.shape)) * (40 if "int" in self.dtype else 1)).astype(DTYPES[self.dtype])

    def compute(self, name):
        return f"""
        struct {name} {{
          template <template <typename> class Tensor>
          __host_aicore__ constexpr auto Compute() const {{
            auto x = PlaceHolder<1, Tensor<{self.dtype}>, ParamUsage::IN>();
            auto y = PlaceHolder<2, Tensor<{self.dtype}>, ParamUsage::{self.y_usage}>();
            auto s = PlaceHolder<3, {self.dtype}, ParamUsage::IN>();
            auto z = PlaceHolder<4, Tensor<{self.out or self.dtype}>, ParamUsage::OUT>();
            auto t = PlaceHolderTmpLike<1>(x);
            auto u = PlaceHolderTmpLike<2, Tensor<float>>(x);
            return ({self.steps});  // <- steps
          }}
        }};"""

    def call(self, name):
        tile, shape = (", ".join(map(str, lengths)) for lengths in (self.tile, self.shape))
        return f'Case<{name}, Shape<{tile}>, {self.dtype}, {self.out or self.dtype}>("{name}", {{{shape}}});'


def program(files, cases):
    for name, case in cases.items():
        for suffix, array in zip("xy", case.inputs(), strict=True):
            files.write(f"{name}.{suffix}", array)
    computes = "".join(case.compute(name) for name, case in cases.items())
    calls = "\n".join(case.call(name) for name, case in cases.items())
    return f"{PRELUDE}{computes}\nint main() {{ Session session;\n{calls}\n}}"


def row_sums(x):
    return np.broadcast_to(x.sum(-1, keepdims=True, dtype=np.float64), x.shape)


def column_sums(x, rows):
    return np.concatenate([row_sums(x[start : start + rows].T).T for start in range(0, len(x), rows)])


def random_tree(rng, depth):
    """The same expression for C++ and for NumPy. Its values stay positive and moderate."""
    if depth == 0:
        leaf = str(rng.choice(["x", "y"]))
        return leaf, leaf
    forms = [
        ("({0} + {1})", "({0} + {1})"),
        ("({0} * {1})", "({0} * {1})"),
        ("({0} / {1})", "({0} / {1})"),
        ("(Abs({0} - {1}) + s)", "(abs({0} - {1}) + s)"),
        ("(s / {0})", "(s / {0})"),
        ("Sqrt({0})", "np.sqrt({0})"),
        ("Exp(0.5 - Sqrt({0}))", "np.exp(0.5 - np.sqrt({0}))"),
        ("Divs<3>({0})", "({0} / 3)"),
        ("({1} / Power<2>({0} + 1))", "({1} / (({0} + 1) * ({0} + 1)))"),
    ]
    operands = zip(random_tree(rng, depth - 1), random_tree(rng, rng.integers(depth)), strict=True)
    order = rng.choice([1, -1])
    return tuple(
        form.format(*pair[::order]) for form, pair in zip(forms[rng.integers(len(forms))], operands, strict=True)
    )


def random_case(rng, dtype):
    cpp, python = random_tree(rng, 4)
    shape = (*rng.integers(1, 6, rng.integers(8)).tolist(), int(rng.integers(1, 200)))
    tile = tuple(rng.integers(3, 50, 2).tolist()) if rng.integers(2) else (int(rng.integers(20, 3000)),)
    return Case(f"z = {cpp}", lambda x, y: eval(python, {"np": np, "x": x, "y": y, "s": SCALAR}), shape, tile, dtype)


RMS = "z = y * x / Sqrt(Divs<{}>(Broadcast<Pattern::AB>(ReduceSum<Pattern::AR>(x * x))))"
ROWS = "z = Broadcast<Pattern::AB>(ReduceSum<Pattern::AR>(x))"
RANDOM = np.random.default_rng(12)
CASES = {
    "Muls": Case("z = x * s", lambda x, y: x * SCALAR, (32, 32), (32,)),
    "HalfMuls": Case("z = x * s", lambda x, y: x * SCALAR, (2, 1, 3, 1, 2, 5, 7, 11), (32,), "half"),
    "OneElement": Case("z = x", lambda x, y: x, (1,), (4096,)),
    "ScalarsOnBothSides": Case(
        "z = (2 - x) * (y - s) + 3 / x + y / s", lambda x, y: (2 - x) * (y - SCALAR) + 3 / x + y / SCALAR
    ),
    "ScalarArithmetic": Case("z = x * (s * s - 1) + Sqrt(s)", lambda x, y: x * 1.25 + SCALAR**0.5, dtype="half"),
    "NoTensorInput": Case("z = s", lambda x, y: np.full_like(x, SCALAR)),
    "Steps": Case(
        "t = x + y, u = t * t, t = s / t, z = u - t, z = z * x", lambda x, y: ((x + y) ** 2 - SCALAR / (x + y)) * x
    ),
    "Powers": Case(
        "t = x - 3, z = Power<5>(t) + Power<-2>(t) + Power<0>(y) + Power<1>(y)",
        lambda x, y: (x - 3) ** 5 + (x - 3) ** -2 + 1 + y,
    ),
    "Integers": Case("z = x * y - 7", lambda x, y: x * y - 7, dtype="int32_t"),
    "Promotion": Case(
        "u = Cast<CastMode::CAST_NONE, float>(x), z = u * 0.3f", lambda x, y: x * 0.3, dtype="int32_t", out="float"
    ),
    "ThroughFloat": Case(
        "z = Cast<CastMode::CAST_RINT, half>(Exp(Cast<CastMode::CAST_ROUND, float>(x + y)))",
        lambda x, y: np.exp(x + y),
        dtype="half",
    ),
    "Narrowing": Case(
        "z = Cast<CastMode::CAST_FLOOR, int8_t>(x * 32)",
        lambda x, y: np.floor(x * 32),
        tile=(40,),
        dtype="half",
        out="int8_t",
    ),
    "InPlace": Case("y = y + x, z = y * s", lambda x, y: (x + y) * SCALAR, y_usage="IN_OUT"),
    "RmsNorm": Case(RMS.format(32), lambda x, y: y * x / np.sqrt(row_sums(x * x) / 32), (130, 32), (1, 32)),
    "RaggedRmsNorm": Case(
        RMS.format(203), lambda x, y: y * x / np.sqrt(row_sums(x * x) / 203), (50, 203), (7, 203), "half"
    ),
    "ManyRows": Case(ROWS, lambda x, y: row_sums(x), (700, 5), (300, 5)),
    "WideRows": Case(ROWS, lambda x, y: row_sums(x), (5, 2500), (2, 2500)),
    "FlatTiles": Case(ROWS, lambda x, y: column_sums(x[:, None], 100), (5030,), (100,)),
    "SumInATemporary": Case(
        "t = ReduceSum<Pattern::AR>(x), t = 1 / t, t = Broadcast<Pattern::AB>(t), z = x * t",
        lambda x, y: x / row_sums(x),
        (45, 70),
        (16, 70),
    ),
    "Columns": Case(
        "z = x - Broadcast<Pattern::BA>(ReduceSum<Pattern::RA>(y) * s)",
        lambda x, y: x - column_sums(y, 6) * SCALAR,
        (400, 21),
        (6, 21),
    ),
    **{f"Random{index}": random_case(RANDOM, ("float", "half")[index % 2]) for index in range(16)},
}


@pytest.fixture(scope="module")
def results(files):
    run = files.run(program(files, CASES))
    assert [finding.message for finding in run.findings] == []
    return files


@pytest.mark.parametrize("name", CASES)
def test_expression_matches_numpy(results, name):
    case = CASES[name]
    tolerance = 6e-3 if case.dtype == "half" else 2e-5
    actual = results.read(f"{name}.z", DTYPES[case.out or case.dtype])
    np.testing.assert_allclose(actual, case.reference(*case.inputs()).ravel(), rtol=tolerance, atol=tolerance / 20)


def test_an_in_out_tensor_is_updated_and_an_input_is_not(results):
    x, y = CASES["InPlace"].inputs()
    np.testing.assert_array_equal(results.read("InPlace.y.after", np.float32), (x + y).ravel())
    np.testing.assert_array_equal(results.read("Steps.y.after", np.float32), y.ravel())


@pytest.mark.parametrize(
    ("case", "mark", "kind", "words"),
    [
        (Case("z = x * s", tile=(16384,)), "run", "local-overflow", "tile is too large"),
        (Case("x = y, z = x"), "steps", "compile-error", "is IN"),
        (Case("z = x", out="half"), "steps", "compile-error", "same element type"),
        (Case("z = x + u", dtype="half"), "steps", "compile-error", "same element type"),
        (Case("z = Exp(x)", dtype="int32_t"), "run", "unsupported", "Exp"),
        (Case("z = PlaceHolder<5, Tensor<float>>()"), "run", "compile-error", "more placeholders"),
        (Case("z = PlaceHolder<3, Tensor<float>>()"), "run", "compile-error", "order"),
    ],
    ids=lambda value: getattr(value, "steps", ""),
)
def test_a_refused_expression_is_explained_on_the_learners_line(files, case, mark, kind, words):
    source = program(files, {"Wrong": case})
    with pytest.raises(CompileError) as caught:
        files.run(source)
    finding = caught.value.findings[0]
    assert (finding.kind, finding.line) == (kind, marked_line(source, f"// <- {mark}"))
    assert words in finding.message


@pytest.mark.parametrize(
    ("steps", "kind", "words"),
    [
        ("z = x + t", "uninitialized", "`work_`"),
        ("z = x / ReduceSum<Pattern::AR>(x)", "crash", "Broadcast"),
        ("z = ReduceSum<Pattern::AR>(x)", "crash", "Broadcast"),
        ("z = Broadcast<Pattern::BA>(ReduceSum<Pattern::AR>(x))", "crash", "goes with"),
    ],
)
def test_a_finding_inside_the_library_lands_on_the_call_of_run(files, steps, kind, words):
    source = program(files, {"Wrong": Case(steps, shape=(8, 32), tile=(4, 32))})
    finding = files.run(source).findings[0]
    assert (finding.kind, finding.line) == (kind, marked_line(source, "// <- run"))
    assert words in finding.message


def test_run_refuses_a_bad_shape_and_says_why(files):
    case = Case(ROWS, shape=(33,), tile=(2, 32))
    source = program(files, {"Ragged": case})
    calls = [
        case.call("Ragged").replace("{33}", shape)
        for shape in ("{33}", "{0, 32}", "{}", "{-32}", "{1,1,1,1,1,1,1,1,32}")
    ]
    run = files.run(source.replace(calls[0], "\n".join(calls)))
    lines = run.stdout.splitlines()
    assert kinds(run) == [] and run.launches == []
    assert "whole rows" in lines[0] and len(lines) == 5 and all("1 to 8 dimensions" in line for line in lines[1:])


def test_nine_inputs_two_outputs_the_default_policies_and_every_shape_type(files):
    x = np.arange(6000, dtype=np.float32)
    files.write("x", x)
    total = " + ".join(f"PlaceHolder<{number}, Tensor<float>>()" for number in range(1, 10))
    run = files.run(f"""{PRELUDE}
    struct Nine {{
      template <template <typename> class Tensor>
      __host_aicore__ constexpr auto Compute() const {{
        auto sum = PlaceHolder<10, Tensor<float>, ParamUsage::OUT>();
        return (sum = {total}, PlaceHolder<11, Tensor<float>, ParamUsage::OUT>() = sum / 9);
      }}
    }};
    int main() {{
      Session session;
      DeviceArray xData("x"), sumData(xData.bytes), meanData(xData.bytes);
      uint32_t narrow[8] = {{60, 100}};
      uint64_t exact[] = {{60, 100}};
      Tensor<float> x((float*)xData.data, narrow, 2), sum((float*)sumData.data, exact);
      Tensor<float> mean((float*)meanData.data, {{{{60, 100, 0, 0, 0, 0, 0, 0}}}}, 2);
      DeviceAdapter<Ele::KernelBuilder<Ele::BlockBuilder<Nine>>> op;
      op.Run(ArgumentsBuilder{{}}.inputOutput(x, x, x, x, x, x, x, x, x, sum, mean).build(), session.stream);
      sumData.Save("sum");
      meanData.Save("mean");
    }}""")
    assert kinds(run) == []
    np.testing.assert_array_equal(files.read("sum", np.float32), 9 * x)
    np.testing.assert_array_equal(files.read("mean", np.float32), x)


def test_a_fused_expression_moves_each_tensor_once(files):
    case = Case("t = x * s, z = Abs(t + y) * x", shape=(5003,))
    assert files.run(program(files, {"Fused": case})).bytes_moved == 3 * case.inputs()[0].nbytes
