"""The calls on tensors with the dtypes of Ascend 950, against NumPy."""

import numpy as np
import pytest
from instructions.unified_buffer import DTYPES, A, B, D, Image, Statements, generator

SOC = "--soc Ascend950"
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
WIDE = "int64_t uint64_t"
# The statement, in which T is the dtype; its dtypes; and the model, given both sources.
ELEMENTWISE = {
    "Add(D(T), A(T), B(T), n)": (f"int8_t uint8_t bfloat16_t {WIDE}", np.add),
    "Sub(D(T), A(T), B(T), n)": (f"int8_t uint16_t bfloat16_t {WIDE}", np.subtract),
    "Mul(D(T), A(T), B(T), n)": (f"uint32_t bfloat16_t {WIDE}", np.multiply),
    "Max(D(T), A(T), B(T), n)": (f"int8_t bfloat16_t {WIDE}", np.maximum),
    "Min(D(T), A(T), B(T), n)": (f"uint8_t bfloat16_t {WIDE}", np.minimum),
    "And(D(T), A(T), B(T), n)": (f"int8_t uint32_t {WIDE}", np.bitwise_and),
    "BitwiseXor(D(T), A(T), B(T), n)": ("int8_t uint32_t int64_t", np.bitwise_xor),
    "Not(D(T), A(T), n)": ("uint8_t int64_t", lambda a, b: ~a),
    "Abs(D(T), A(T), n)": ("int8_t int32_t int64_t", lambda a, b: np.abs(a)),
    "Neg(D(T), A(T), n)": ("int8_t half float int64_t", lambda a, b: -a),
    "Adds(D(T), A(T), T(3), n)": ("int8_t bfloat16_t int64_t", lambda a, b: a + a.dtype.type(3)),
    "Subs(D(T), T(3), A(T), n)": ("half float int64_t", lambda a, b: a.dtype.type(3) - a),
    "Subs(D(T), A(T), B(T), n)": ("float int32_t", lambda a, b: a - b[0]),
    "Divs(D(T), A(T), T(4), n)": ("float", lambda a, b: a / np.float32(4)),
    "Ors(D(T), A(T), T(5), n)": ("int16_t int64_t", lambda a, b: a | 5),
    "ShiftRight(D(T), A(T), T(3), n)": ("int8_t uint64_t", lambda a, b: a >> 3),
    "Prelu(D(T), A(T), B(T), n)": ("half float", lambda a, b: np.where(a < 0, a * b, a)),
    "AbsSub(D(T), A(T), B(T), n)": ("half float", lambda a, b: np.abs(a - b)),
    "(Truncate<T, RoundMode::CAST_FLOOR>)(D(T), A(T), n)": ("half bfloat16_t float", lambda a, b: np.floor(a)),
    "Rint(D(T), A(T), n)": ("half float", lambda a, b: np.rint(a)),
    "Clamp(D(T), A(T), T(1), T(9), n)": ("int8_t float int64_t", lambda a, b: np.clip(a, 1, 9)),
    "Duplicate(D(T), T(7), n)": ("int8_t uint64_t", lambda a, b: 7),
    "Duplicate(D(T), B(T), n)": ("uint8_t float", lambda a, b: b[0]),
}
CASES = [(text, dtype) for text, (dtypes, _) in ELEMENTWISE.items() for dtype in dtypes.split()]
PAIRED = ("uint8_t", "half", "int64_t")
STATEMENTS = Statements(
    {
        **{(text, dtype): f"using T = {dtype}; {text}" for text, dtype in CASES},
        **{
            (call, t): f"{call}(D({t}), C({t}), A({t}), B({t}), n)"
            for call in ("Interleave", "DeInterleave")
            for t in PAIRED
        },
        "Mull": "Mull(D(int32_t), C(int32_t), A(int32_t), B(int32_t), n)",
        "Compare": "Compare(d, A(int64_t), B(int64_t), CMPMODE::LT, n)",
        "Select": "Select(D(int64_t), c, A(int64_t), B(int64_t), SELMODE::VSEL_TENSOR_TENSOR_MODE, n)",
        "grouped": """static constexpr QuantizeConfig config{QuantizePolicy::PER_GROUP, true, RoundMode::CAST_FLOOR};
            Quantize<config>(D(int8_t), A(float), B(float), 0.5f, {3, 96, 64})""",
        "by rows": """static constexpr AntiQuantizeConfig config{AntiQuantizePolicy::PER_TOKEN, true};
            AntiQuantize<config>(D(float), A(int8_t), B(float), C(float), {3, 32})""",
        "flushed": "Sqrt(D(float), A(float), n)",
        "kept": """static constexpr SqrtConfig kept{SqrtAlgo::PRECISION_0ULP_FTZ_FALSE};
            Sqrt<float, kept>(D(float), A(float), n)""",
        "compact": """DataCopyPad<uint8_t, PaddingMode::Compact>(
            d, global, DataCopyExtParams{4, 24, 6, 0, 0}, DataCopyPadExtParams<uint8_t>{})""",
        "looped": """SetLoopModePara({2, 3, 100, 32, 300, 64}, DataCopyMVType::OUT_TO_UB);
            DataCopyPad(d, global, DataCopyExtParams{1, 32, 0, 0, 0}, DataCopyPadExtParams<uint8_t>{});
            ResetLoopModePara(DataCopyMVType::OUT_TO_UB)""",
        "transposed": """NdDmaParams<float, 2> axes{{{8, 1}, {1, 8}, {5, 8}, {1, 0}, {2, 0}}, 9};
            DataCopy(D(float), G(float), axes)""",
    },
    SOC,
)


@pytest.mark.parametrize(("text", "dtype"), CASES)
def test_an_elementwise_call_writes_what_numpy_gives_and_nothing_else(text, dtype):
    image = Image(generator(text, dtype), dtype, dtype, dtype, special=np.issubdtype(DTYPES[dtype], np.integer))
    for n in (1, 301):
        expected = image.copy()
        expected[D][:n] = ELEMENTWISE[text][1](image[A][:n], image[B][:n])
        STATEMENTS.check((text, dtype), image, expected, n=n)


@pytest.mark.parametrize("dtype", PAIRED)
def test_interleave_and_its_inverse(dtype):
    image, n = Image(generator(dtype), *[dtype] * 4), 300
    woven, parted = image.copy(), image.copy()
    woven[D][:n], woven[3][:n] = np.split(np.stack([image[A][:n], image[B][:n]], 1).ravel(), 2)
    parted[D][:n], parted[3][:n] = np.concatenate([image[A][:n], image[B][:n]]).reshape(-1, 2).T
    STATEMENTS.check(("Interleave", dtype), image, woven, n=n)
    STATEMENTS.check(("DeInterleave", dtype), image, parted, n=n)


def test_mull_gives_both_halves_of_the_product():
    image = Image(generator("Mull"), *["int32_t"] * 4)
    expected = image.copy()
    expected[D][:99], expected[3][:99] = (
        (image[A][:99].astype(np.int64) * image[B][:99]).view(np.int32).reshape(-1, 2).T
    )
    STATEMENTS.check("Mull", image, expected, n=99)


def test_compare_and_select_take_64_bits():
    image = Image(generator("wide"), "int64_t", "int64_t", "int64_t", "uint8_t")
    a, b = image[A][:256], image[B][:256]
    assert (STATEMENTS.run("Compare", image, n=256).bytes[:32] == np.packbits(a < b, bitorder="little")).all()
    chosen = np.unpackbits(image[3][:32], bitorder="little")
    assert (STATEMENTS.run("Select", image, n=256)[D][:256] == np.where(chosen, a, b)).all()


def test_subnormals_count_as_zero_unless_the_config_keeps_them():
    image = Image(generator("tiny"), "float", "float")
    image[A][0] = 1e-40
    assert STATEMENTS.run("flushed", image, n=1)[D][0] == 0
    assert STATEMENTS.run("kept", image, n=1)[D][0] == np.sqrt(image[A][0])


def test_compact_rows_follow_one_another():
    x = np.arange(120, dtype=np.uint8)
    assert (STATEMENTS.run("compact", Image(None), x)[D][:96] == x.reshape(4, 30)[:, :24].ravel()).all()


def test_a_loop_mode_repeats_the_copy():
    x = generator("loops").integers(0, 256, 900, np.uint8)
    assert (STATEMENTS.run("looped", Image(None), x)[D][:192] == x.reshape(3, 3, 100)[:, :2, :32].ravel()).all()


def test_a_copy_by_axes_transposes_and_pads():
    x = np.arange(40, dtype=np.float32)
    got = STATEMENTS.run("transposed", Image(generator("axes"), "float"), x)[D][:64]
    assert (got == np.pad(x.reshape(5, 8).T, [(0, 0), (1, 2)], constant_values=9).ravel()).all()


def test_quantize_has_a_scale_for_each_group_and_a_short_last_group():
    image = Image(generator("groups"), "int8_t", "float", "float", special=False)
    expected, scales = image.copy(), image[B][:6].reshape(3, 2).repeat(64, 1)[:, :96].ravel()
    expected[D][:288] = np.clip(np.floor(image[A][:288] * scales + np.float32(0.5)), -128, 127)
    STATEMENTS.check("grouped", image, expected)


def test_antiquantize_adds_the_offset_of_each_row_first():
    image = Image(generator("rows"), "float", "int8_t", "float", "float", special=False)
    expected = image.copy()
    expected[D][:96] = (image[A][:96] + image[3][:3].repeat(32)) * image[B][:3].repeat(32)
    STATEMENTS.check("by rows", image, expected)
