"""Every library call beside a NumPy model of its documented behaviour.

In `code`, the operands are a, b, c..., outputs first. The data has m rows of n elements, padded to k.
A model gets the shape and the inputs in float64, and gives the part of each output that the call writes.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

FLOATS = ("float16", "float32")
EPSILON = 2**-10


@dataclass(frozen=True)
class Case:
    name: str
    code: str
    outputs: str
    inputs: str
    model: Callable
    dtypes: tuple = FLOATS
    values: str = "normal"
    unit: int = 1  # n is a multiple of this
    size: tuple = ()  # m and n, for a call that takes few shapes
    zero_padded: bool = False
    nan_spreads: bool = True  # so that the model also shows what depends on what


def each(function):
    def guarded(x):
        try:
            return function(x)
        except ValueError:
            return math.inf

    return np.vectorize(guarded, otypes=[float])


def within_half(function):
    return lambda x: function(np.where(np.abs(x) <= 65504, x, np.nan))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def quadratic_gelu(x):
    return x * (np.sign(x) * (0.5 - 0.1444 * (np.minimum(np.abs(0.7071 * x), 1.769) - 1.769) ** 2) + 0.5)


def taylor(x, powers):
    rest = np.where(np.isinf(x), 0, x - np.floor(x))
    return np.exp(np.floor(x)) * sum(rest**i / math.factorial(i) for i in range(powers + 1))


UNARY = {
    "Sigmoid": sigmoid,
    "Tanh": np.tanh,
    "Erf": each(math.erf),
    "Erfc": each(math.erfc),
    "Sin": within_half(np.sin),
    "Cos": within_half(np.cos),
    "Tan": within_half(np.tan),
    "Asin": np.arcsin,
    "Acos": np.arccos,
    "Atan": np.arctan,
    "Sinh": np.sinh,
    "Cosh": np.cosh,
    "Asinh": within_half(np.arcsinh),
    "Acosh": within_half(np.arccosh),
    "Atanh": np.arctanh,
    "Log": np.log,
    "Log2": np.log2,
    "Log10": np.log10,
    "Lgamma": each(math.lgamma),
    "Floor": np.floor,
    "Ceil": np.ceil,
    "Round": np.rint,
    "Trunc": np.trunc,
    "Frac": lambda x: x - np.trunc(x),
    "Gelu": gelu,
    "FasterGelu": lambda x: x * sigmoid(1.702 * x),
    "FasterGeluV2": quadratic_gelu,
}


def elementwise(name, code, function, sources=1, **options):
    options.setdefault("values", "special")
    return Case(name, code, "flat", "flat " * sources, lambda s, *xs: [function(*xs)[: s.n]], **options)


def softmax_parts(s, x, earlier_max=-np.inf):
    top = np.maximum(x[:, : s.n].max(axis=1, keepdims=True), earlier_max)
    powers = np.exp(x - top)
    return powers, powers[:, : s.n].sum(axis=1, keepdims=True), top


def blocks(s, *columns, lanes=None):
    return [np.repeat(column, lanes or s.block, axis=1) for column in columns]


def softmax(s, x, finish=lambda y: y, lanes=None):
    powers, total, top = softmax_parts(s, x)
    return [finish(powers / total), *blocks(s, total, top, lanes=lanes)]


def flash_first(s, x):
    powers, total, top = softmax_parts(s, x)
    return [powers, *blocks(s, total, top)]


def flash_update(s, x, earlier_sum, earlier_max):
    powers, total, top = softmax_parts(s, x, earlier_max[:, :1])
    factor = np.exp(earlier_max[:, :1] - top)
    return [powers, *blocks(s, total + factor * earlier_sum[:, :1], top, factor)]


def flash_shifted(s, x, earlier_mean=None, earlier_sum=0, earlier_max=-np.inf, loops=1, gain=3):
    lanes = x[:, :512].reshape(s.m, 64, 8).sum(axis=2) + x[:, 512:].reshape(s.m, -1, 64).sum(axis=1)
    part_means = lanes.reshape(s.m, 8, 8).sum(axis=2) / (s.k // 8)
    own = x.mean(axis=1, keepdims=True)
    x = x - np.repeat(own - part_means, s.k // 8, axis=1) * gain
    mean = own if earlier_mean is None else (own + earlier_mean * (loops - 1)) / loops
    before = earlier_max if earlier_mean is None else earlier_max + (earlier_mean - mean) * gain
    top = np.maximum(x.max(axis=1, keepdims=True) + (own - mean) * gain, before)
    powers, factor = np.exp(x - top + (own - mean) * gain), np.exp(before - top)
    total = powers.sum(axis=1, keepdims=True) + factor * earlier_sum
    return [powers, *blocks(s, mean, total, top, lanes=8), *blocks(s, factor)]


def to_nz(matrices):
    return matrices.reshape(*matrices.shape[:-1], -1, 16).swapaxes(-2, -3).ravel()


def transposed(kind, heads, to_source, to_result):
    """Both functions lay out an array of batches, heads, positions and features."""
    numbers = np.arange(np.prod(heads)).reshape(heads)

    def model(s, x):
        values = np.empty(numbers.size)
        values[to_source(numbers)] = x.ravel()
        return [values[to_result(numbers)]]

    tiling = f"ConfusionTransposeTiling tiling{{{', '.join(map(str, heads))}}}"
    code = f"{tiling}; Transpose(a, b, tmp, TransposeType::TRANSPOSE_{kind}, tiling)"
    return Case(f"Transpose-{kind}", code, "flat", "flat", model, size=(8, numbers.size // 8))


def trans_data(format_name, packs):
    """For 3 images of 5 channels, a depth of 2 and 2 x 3 pixels, which NCDHW pads to 16."""
    numbers = np.arange(3 * 5 * 2 * 16).reshape(3, 5, 2, 16)[..., :6]
    fractal = format_name == "FRACTAL_Z_3D"
    grown = np.pad(numbers, ((0, 13 * fractal), (0, 11), (0, 0), (0, 0)), constant_values=-1)
    order = (grown.transpose(2, 3, 0, 1) if fractal else grown.transpose(0, 2, 3, 1)).ravel()

    def model(s, x):
        if packs:
            return [np.where(order < 0, 0, x[order])]
        plain = np.zeros(3 * 5 * 2 * 16)
        plain[order[order >= 0]] = x[: order.size][order >= 0]
        return [plain]

    packed_shape = "2, 1, 2, 3, 1, 16, 16" if fractal else "3, 2, 1, 2, 3, 16"
    sides = [("NCDHW", "3, 5, 2, 2, 3"), (format_name, packed_shape)][:: 1 if packs else -1]
    formats = ", ".join(f"DataFormat::{name}" for name, _ in sides)
    source, result = (f"MakeLayout(MakeShape({shape}), MakeStride())" for _, shape in sides)
    code = (
        f"static constexpr TransDataConfig config{{{formats}}}; auto from = {source}; auto to = {result};"
        "TransData<config>(a, b, tmp, TransDataParams<decltype(from), decltype(to)>{from, to})"
    )
    return Case(f"TransData-{sides[0][0]}-{sides[1][0]}", code, "flat", "flat", model, ("float16",), size=(8, 384))


def merged(heads):
    return heads.swapaxes(1, 2).reshape(len(heads), heads.shape[2], -1)


def row_dot(s, a, b):
    return (a * b)[:, : s.n].sum(axis=1, keepdims=True)


def rms_norm(s, x, gamma):
    return [x / np.sqrt(row_dot(s, x, x) / s.n + EPSILON) * gamma]


def normalized(s, x, mean, variance, gamma, beta):
    """Where the padding goes is left open, and marked so."""
    y = (x - mean[:, None]) / np.sqrt(variance[:, None] + EPSILON) * gamma + beta
    return np.ma.array(y, mask=np.broadcast_to(np.arange(s.k) >= s.n, y.shape))


def layer_norm(s, x, gamma, beta, rstd=False, summed=None):
    mean = x[:, : summed or s.n].sum(axis=1) / s.n
    variance = ((x - mean[:, None])[:, : s.n] ** 2).mean(axis=1)
    return [normalized(s, x, mean, variance, gamma, beta), mean, 1 / np.sqrt(variance + EPSILON) if rstd else variance]


def layer_norm_grad(s, dy, x, variance, mean, gamma):
    centred, slope, spread = x - mean[:, None], dy * gamma, variance[:, None] + EPSILON
    by_variance = (-0.5 * slope * centred * spread**-1.5).sum(axis=1, keepdims=True)
    by_mean = (-slope * spread**-0.5 + by_variance * -2 * centred / s.n).sum(axis=1, keepdims=True)
    return [slope * spread**-0.5 + by_variance * 2 / s.n * centred + by_mean / s.n, centred * spread**-0.5]


def welford_update(s, mean, squares, x):
    new_mean = mean + (x - mean) / 4
    return [new_mean[: s.n], (squares + (x - mean) * (x - new_mean))[: s.n]]


def welford_finalize(means, squares, counts):
    mean = (means * counts).sum() / counts.sum()
    return [np.array([mean]), np.array([(squares + counts * (means - mean) ** 2).sum() / counts.sum()])]


def top_k(s, x, sign):
    order = np.argsort(np.where(np.isnan(x), -np.finfo(float).max, np.clip(sign * x, -1e300, 1e300)), kind="stable")
    return [np.take_along_axis(x, order[:, :5], axis=1), order[:, :5]]


def by_pattern(name, function, dtypes, **options):
    for pattern, axis, layout in (("AR", 1, "rows"), ("RA", 0, "columns")):
        code = f"uint32_t shape[] = {{m, n}}; {name}<T, Pattern::Reduce::{pattern}>(a, b, tmp, shape, true)"

        def model(s, x, axis=axis):
            return [function(x[:, : s.n], axis=axis)]

        yield Case(f"{name}-{pattern}", code, layout, "full", model, dtypes, **options)


def broadcast(axis, shape, layout, model):
    code = f"uint32_t to[] = {{m, k}}, from[] = {shape}; Broadcast<T, 2, {axis}>(a, b, to, from, tmp)"
    return Case(f"Broadcast-{axis}", code, "full", layout, model, (*FLOATS, "bfloat16", "int8", "uint8", "int32"))


def bits_of(mask, shape):
    return np.unpackbits(mask.astype(np.uint8), bitorder="little")[: np.prod(shape)].reshape(shape)


def quantized(x):
    return np.clip(np.rint(x.astype(np.float32).astype(np.float16)), -128, 127)


SHAPE = "SoftMaxTiling{}, {m, k, m, n}"
ROWS = "{1, m, k, n}"
EPS = "T(0x1p-10f)"

# fmt: off
CASES = [
    *(elementwise(name, f"{name}(a, b, n)" if name in ("Log", "Log10") else f"{name}(a, b, tmp, n)", function)
      for name, function in UNARY.items()),
    elementwise("Sign", "Sign(a, b, n)", lambda x: np.sign(np.where(np.isnan(x), 0, x)), nan_spreads=False),
    elementwise("Tanh-whole", "b.SetSize(n); Tanh(a, b)", np.tanh),
    elementwise("Silu", "Silu(a, b, n)", lambda x: x * sigmoid(x)),
    elementwise("Swish", "Swish(a, b, n, T(1.5f))", lambda x: x * sigmoid(1.5 * x)),
    elementwise("SwiGLU", "SwiGLU(a, b, c, 0.5f, tmp, n)", lambda x, y: x * y * sigmoid(0.5 * y), 2, values="normal"),
    elementwise("GeGLU", "GeGLU(a, b, c, n)", lambda x, y: x * gelu(y), 2, values="normal"),
    elementwise("ReGlu", "ReGlu(a, b, c, n)", lambda x, y: x * np.maximum(y, 0), 2, dtypes=(*FLOATS, "bfloat16")),
    elementwise("Fmod", "Fmod(a, b, c, tmp, n)", np.fmod, 2),
    elementwise("Xor", "Xor(a, b, c, tmp, n)", lambda x, y: x.astype(int) ^ y.astype(int), 2,
                dtypes=("int16", "uint16")),
    elementwise("Power", "Power(a, b, c, tmp, n)", np.power, 2),
    elementwise("Power-of-scalar", "Power(a, T(1.5f), b, n)", lambda x: 1.5**x),
    elementwise("Power-to-scalar", "Power(a, b, T(3), n)", lambda x: x**3),
    elementwise("Power-integer", "Power(a, b, 5, n)", lambda x: x.astype(np.int32) ** 5, dtypes=("int32",)),
    elementwise("ClampMin", "ClampMin(a, b, tmp, T(0.5f), n)", lambda x: np.maximum(x, 0.5)),
    elementwise("ClampMax", "ClampMax(a, b, T(0.5f), n)", lambda x: np.minimum(x, 0.5)),
    elementwise("Exp-10", "Exp<T, 10>(a, b, tmp, n)", np.exp),
    elementwise("Exp-2", "Exp<T, 2, false>(a, b, n)", lambda x: taylor(x, 2)),
    elementwise("Axpy", "Adds(a, c, T(0), n); Axpy(a, b, T(2), tmp, n)", lambda x, y: 2 * x + y, 2, values="normal"),

    Case("Sum", "Sum(a, b, tmp, {m, k, n})", "rows", "full", lambda s, x: [x[:, : s.n].sum(axis=1)], values="small"),
    Case("Mean", "Mean<T, float>(a, b, {m, k, n})", "rows", "full", lambda s, x: [x[:, : s.n].mean(axis=1)]),
    *by_pattern("ReduceSum", np.sum, ("float32",)),
    *by_pattern("ReduceMean", np.mean, ("float32",)),
    *by_pattern("ReduceProd", np.prod, ("float32",), values="positive"),
    *by_pattern("ReduceMax", np.max, FLOATS, values="special"),
    *by_pattern("ReduceMin", np.min, FLOATS, values="special"),
    *by_pattern("ReduceAny", np.any, ("uint8", "float32"), values="mostly-0", nan_spreads=False),
    *by_pattern("ReduceAll", np.all, ("uint8", "float32"), values="mostly-1", nan_spreads=False),
    Case("CumSum-last", "CumSum<T>(a, b, c, tmp, {m, k})", "full columns", "full",
         lambda s, x: [x.cumsum(axis=1), x.cumsum(axis=1)[-1]]),
    Case("CumSum-first", "CumSum<T, kDownColumns>(a, b, c, {m, k})", "full columns", "full",
         lambda s, x: [x.cumsum(axis=0), x.sum(axis=0)]),
    *(Case(f"TopK-{largest}", f"TopK<T>(a, b, c, {{}}, {{}}, tmp, 5, {{}}, {{int(m), int(k), int(n)}}, {largest})",
           "block block:int32", "full", lambda s, x, sign=sign: top_k(s, x, sign), values="special", unit=32,
           nan_spreads=False) for largest, sign in (("true", -1), ("false", 1))),

    Case("SoftMax", f"SoftMax(a, b, c, d, tmp, {SHAPE})", "full block block", "full", softmax),
    Case("SoftMax-large", f"SoftMax(a, b, {SHAPE})", "full", "full", lambda s, x: softmax(s, x)[:1], values="large"),
    Case("SoftMax-float-sums", f"SoftMax<T>(a, b, c, d, {SHAPE})", "full block:float32 block:float32", "full",
         lambda s, x: softmax(s, x, lanes=8), ("float16",)),
    Case("SoftMax-shape-info", "uint32_t to[] = {m, k}, from[] = {m, n};"
         "b.SetShapeInfo({2, to, 2, from, DataFormat::ND}); SoftMax(a, b, tmp, SoftMaxTiling{})",
         "full", "full", lambda s, x: softmax(s, x)[:1]),
    Case("LogSoftMax", "LogSoftMax(a, b, c, d, tmp, {}, {m, k, m, n})", "full block block", "full",
         lambda s, x: softmax(s, x, np.log10)),
    Case("SimpleSoftMax", f"SimpleSoftMax(a, c, d, b, tmp, {SHAPE})", "full", "full statistic statistic",
         lambda s, x, total, top: [np.exp(x - top[:, :1]) / total[:, :1]]),
    Case("SoftmaxFlashV2", f"SoftmaxFlashV2<T>(a, b, c, d, a, b, c, tmp, {SHAPE})", "full block block", "full",
         flash_first),
    Case("SoftmaxFlashV2-update", f"SoftmaxFlashV2<T, true>(a, b, c, e, d, f, g, {SHAPE})", "full block block block",
         "full statistic statistic", flash_update),
    Case("SoftmaxFlashV3", "SoftmaxFlashV3(a, b, c, d, e, a, b, c, d, tmp, {}, {m, k, m, n, 1, 8, 0.75f})",
         "full" + " block:float32" * 3, "full", lambda s, x: flash_shifted(s, x)[:4], ("float16",), size=(8, 640)),
    Case("SoftmaxFlashV3-update",
         "SoftmaxFlashV3<T, float, true>(a, b, c, d, f, e, g, h, i, {}, {m, k, m, n, 3, 8, 0.75f})",
         "full" + " block:float32" * 3 + " block", "full" + " statistic:float32" * 3,
         lambda s, x, *earlier: flash_shifted(s, x, *(column[:, :1] for column in earlier), loops=3), ("float16",),
         size=(8, 640)),
    Case("SoftmaxGrad", "SoftmaxGrad(a, b, c, tmp, {}, false, {m, k, m, n})", "full", "full full",
         lambda s, dy, y: [(dy - row_dot(s, dy, y)) * y]),
    Case("SoftmaxGradFront", f"SoftmaxGradFront(a, b, c, {SHAPE})", "block", "full full",
         lambda s, dy, y: blocks(s, row_dot(s, dy, y))),
    Case("AdjustSoftMaxRes", "Adds(a, b, T(0), m * k); AdjustSoftMaxRes(a, c, sizeof(T) == 2 ? 0x3C00 : 0x3F800000,"
         "T(7), {m, k, m, n})", "full", "full block", lambda s, y, top: [np.where(top[:, :1] == 1, 7, y)],
         values="small", nan_spreads=False),

    Case("RmsNorm", f"RmsNorm(a, b, c, tmp, {EPS}, {{1, m, k, n, 1.0f / int(n)}})", "full", "full columns", rms_norm),
    Case("LayerNorm", f"LayerNorm(a, b, c, d, e, f, tmp, {EPS}, Named(LayerNormTiling{ROWS}))", "full rows rows",
         "full columns columns", lambda s, *xs: layer_norm(s, *xs, summed=s.k), zero_padded=True),
    Case("LayerNorm-rstd", "LayerNorm(a, b, c, d, e, f, 0x1p-10f, LayerNormPara{m, n, k}, LayerNormSeparateTiling{})",
         "full rows:float32 rows:float32", "full columns:float32 columns:float32",
         lambda s, *xs: layer_norm(s, *xs, rstd=True)),
    Case("Normalize", "Normalize(a, b, d, e, c, f, g, tmp, 0x1p-10f, {m, n, k})", "full rows:float32",
         "full rows:float32 rows:float32 columns columns",
         lambda s, x, mean, var, *weights: [normalized(s, x, mean, var, *weights), 1 / np.sqrt(var + EPSILON)],
         values="positive"),
    Case("DeepNorm", f"DeepNorm(a, b, c, d, e, g, f, tmp, T(0.5f), {EPS}, Named(DeepNormTiling{ROWS}))",
         "full rows rows", "full full columns columns",
         lambda s, x, gx, *weights: layer_norm(s, x / 2 + gx, *weights, summed=s.k), zero_padded=True),
    Case("LayerNormGrad", f"LayerNormGradTiling t{{0, 1, m, k, n}}; LayerNormGrad(a, b, c, d, e, f, g, tmp, {EPS}, t)",
         "full full", "full full rows rows columns", layer_norm_grad, values="positive", unit=16),
    Case("LayerNormGradBeta", "LayerNormGradBeta(a, b, c, d, tmp, {0, 1, m, k, n})", "columns columns", "full full",
         lambda s, x, dy: [(x * dy).sum(axis=0), dy.sum(axis=0)]),
    Case("WelfordUpdate", "WelfordUpdate(a, b, c, d, e, {1, k, n, 0.25f})", "columns:float32 columns:float32",
         "columns:float32 columns:float32 columns", welford_update),
    Case("WelfordFinalize",
         "WelfordFinalizePara para{3, n, 3, n, 0, 0, 1.0f / int(n), 1.0f / int(3 * n)};"
         "WelfordFinalize(a, b, c, d, para)",
         "rows rows", "columns columns", lambda s, *xs: welford_finalize(*xs, np.full(s.n, 3)), ("float32",), unit=8),
    Case("WelfordFinalize-tail", "WelfordFinalizePara para{3, n, 3, 5, 2, n - 5, 0, 1.0f / int(2 * n + 5)};"
         "WelfordFinalize(a, b, c, d, tmp, para)",
         "rows rows", "columns columns", lambda s, *xs: welford_finalize(*xs, np.where(np.arange(s.n) < 5, 3, 2)),
         ("float32",), unit=8),

    broadcast(0, "{1, k}", "columns", lambda s, x: [np.tile(x, (s.m, 1))]),
    broadcast(1, "{m, 1}", "rows", lambda s, x: [np.repeat(x[:, None], s.k, axis=1)]),
    Case("Arange", "Arange(a, T(-4), T(3), n)", "flat", "", lambda s: [-4 + 3 * np.arange(s.n)],
         (*FLOATS, "int16", "int32")),
    Case("Pad", "Pad(a, b, Named(PadParams{1, 2, 9}), tmp, Named(PadTiling{m, k - 3, k - 3}))", "full", "flat",
         lambda s, x: [np.pad(x[: s.m * (s.k - 3)].reshape(s.m, -1), ((0, 0), (1, 2)), constant_values=9)],
         (*FLOATS, "int32")),
    Case("UnPad", "UnPad(a, b, Named(UnPadParams{0, 3}), Named(UnPadTiling{m, k}))", "flat", "full",
         lambda s, x: [x[:, :-3].ravel()], (*FLOATS, "int32")),
    transposed("NZ2ND_0213", (2, 2, 16, 32), to_nz, lambda x: merged(x).ravel()),
    transposed("NZ2NZ_0213", (1, 16, 16, 16), to_nz, lambda x: to_nz(x.swapaxes(1, 2))),
    transposed("NZ2NZ_012_WITH_N", (1, 2, 32, 32), lambda x: to_nz(merged(x)), to_nz),
    transposed("NZ2ND_012_WITH_N", (2, 2, 16, 32), lambda x: to_nz(merged(x)), np.ravel),
    transposed("NZ2ND_012_WITHOUT_N", (1, 2, 32, 32), to_nz, lambda x: merged(x).ravel()),
    transposed("NZ2NZ_012_WITHOUT_N", (2, 2, 32, 16), to_nz, lambda x: to_nz(merged(x))),
    transposed("ND2ND_ONLY", (1, 1, 48, 32), np.ravel, lambda x: x.swapaxes(2, 3).ravel()),
    *(trans_data(name, packs) for name in ("NDC1HWC0", "FRACTAL_Z_3D") for packs in (True, False)),
    Case("Select", "Select(a, b, T(7), c, tmp, Axes<SelectInfo>(m, k, k))", "full", "full full:uint8",
         lambda s, x, mask: [np.where(mask, 7, x)], unit=32),
    Case("Select-scalar-first", "Select(a, T(7), b, c, tmp, Axes<SelectInfo>(m, k, k))", "full", "full full:uint8",
         lambda s, x, mask: [np.where(mask, x, 7)], unit=32),
    Case("DropOut", "DropOut(a, b, c, tmp, 0.75f, Axes<DropOutShapeInfo>(m, k, k))", "full", "full full:uint8",
         lambda s, x, mask: [np.where(mask, x / 0.75, 0)], unit=32, nan_spreads=False),
    Case("DropOut-bits", "DropOut(a, b, c, 0.5f, Axes<DropOutShapeInfo>(m, k, k / 8))", "full", "full flat:uint8",
         lambda s, x, mask: [np.where(bits_of(mask, x.shape), 2 * x, 0)], nan_spreads=False),

    Case("AscendQuant", "AscendQuant(a, b, tmp, 32.0f, 1.0f, n)", "flat:int8", "flat",
         lambda s, x: [quantized(32 * x + 1)[: s.n]], values="finite", nan_spreads=False),
    Case("AscendQuant-channels", "AscendQuant(a, b, c, d, k, k, m * k)", "full:int8", "full columns columns",
         lambda s, x, scale, offset: [quantized(x * scale + offset)], values="small", unit=32, nan_spreads=False),
    Case("AscendDequant", "AscendDequant(a, b, c, {m, k, n})", "full", "full:int32 columns",
         lambda s, x, scale: [(x * scale)[:, : s.n]], ("float32", "bfloat16")),
    Case("AscendAntiQuant", "b.SetSize(m * k); AscendAntiQuant<int8_t, T, false>(a, b, c, d, tmp, m)", "full",
         "full:int8 columns columns", lambda s, x, offset, scale: [(x + offset) * scale], ("float16", "bfloat16"),
         unit=32),
    Case("AscendAntiQuant-transposed", "b.SetSize(m * k); AscendAntiQuant<int8_t, T, true>(a, b, c, d, k)", "full",
         "full:int8 rows rows", lambda s, x, offset, scale: [(x + offset[:, None]) * scale[:, None]], ("float16",),
         unit=32),
]
# fmt: on
