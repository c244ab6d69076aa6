"""Runs one statement on a given image of the Unified Buffer, and models which lanes a vector call touches.

A test changes a copy of the image with NumPy and compares the whole of it, so a stray write fails it too.
"""

import zlib
from dataclasses import dataclass

import ml_dtypes
import numpy as np
from helpers import build, kinds, launch

DTYPES = {
    "half": np.float16,
    "bfloat16_t": ml_dtypes.bfloat16,
    "float": np.float32,
    "int8_t": np.int8,
    "uint8_t": np.uint8,
    "int16_t": np.int16,
    "uint16_t": np.uint16,
    "int32_t": np.int32,
    "uint32_t": np.uint32,
    "int64_t": np.int64,
    "uint64_t": np.uint64,
}
REALS = ("half", "float")
REGION = 16384
D, A, B, C = range(4)
NUMBERS = ("form", "n", "m0", "m1", "r", "db", "ab", "bb", "dr", "ar", "br", "k", "s")
FORMS = COUNT, LENGTH, BITS, REGISTER, COUNTER = range(5)

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
#define D(T) d.ReinterpretCast<T>()
#define A(T) a.ReinterpretCast<T>()
#define B(T) b.ReinterpretCast<T>()
#define C(T) c.ReinterpretCast<T>()
#define G(T) in_global<T>(other)
#define S(T) *reinterpret_cast<T*>(&s)
#define UNARY UnaryRepeatParams(db, ab, dr, ar)
#define BINARY BinaryRepeatParams(db, ab, bb, dr, ar, br)
struct Numbers { int64_t which, %(numbers)s; };

template <typename T>
__aicore__ inline GlobalTensor<T> in_global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

__global__ __vector__ void execute(GM_ADDR image, GM_ADDR other, Numbers numbers) {
  int64_t which = numbers.which, %(unpacked)s;
  uint64_t bits[2] = {uint64_t(m0), uint64_t(m1)};
  GlobalTensor<uint8_t> memory, global;
  memory.SetGlobalBuffer(image);
  global.SetGlobalBuffer(other);
  TPipe pipe;
  TBuf<> buffers[6];
  for (TBuf<>& buffer : buffers) pipe.InitBuffer(buffer, REGION);
  LocalTensor<uint8_t> d = buffers[0].Get<uint8_t>(), a = buffers[1].Get<uint8_t>();
  LocalTensor<uint8_t> b = buffers[2].Get<uint8_t>(), c = buffers[3].Get<uint8_t>();
  LocalTensor<uint8_t> never = buffers[4].Get<uint8_t>(), regions[] = {d, a, b, c};
  for (int i = 0; i < 4; ++i) DataCopy(regions[i], memory[i * REGION], REGION);
  PipeBarrier<PIPE_ALL>();
  LocalTensor<uint8_t> spare = buffers[5].Get<uint8_t>();
  for (int i = 0; i < 4; ++i) DataCopy(spare, regions[i], REGION);  // so that overwriting a region wastes no load
  PipeBarrier<PIPE_ALL>();
  if (form == 3) SetVectorMask<half>(m1, m0);
  if (form == 4) { SetMaskCount(); SetVectorMask<half, MaskMode::COUNTER>(n); }
  switch (which) {
%(cases)s
  }
  SetMaskNorm();
  ResetMask();
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < 4; ++i) DataCopy(memory[i * REGION], regions[i], REGION);
  PipeBarrier<PIPE_ALL>();
}
"""


def generator(*key):
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def size(dtype):
    return np.dtype(DTYPES[dtype]).itemsize


def values(rng, dtype, count, special=True):
    """Ordinary numbers with many ties and, if `special`, the edges of the type, infinities and NaN."""
    kind = DTYPES[dtype]
    if np.issubdtype(kind, np.integer):
        info = np.iinfo(kind)
        wide = rng.integers(info.min, info.max, count, dtype=kind, endpoint=True)
        plain, edges = wide >> rng.integers(0, info.bits, count).astype(kind), [info.min, info.max, 0, 1]
    else:
        info = ml_dtypes.finfo(kind)
        plain = rng.normal(size=count) * 10.0 ** rng.integers(-2, 3, count)
        plain = np.where(rng.random(count) < 0.3, rng.integers(-6, 7, count) / 2, plain).astype(kind)
        edges = [np.nan, np.inf, -np.inf, 0.0, -0.0, info.max, info.min, info.tiny, info.smallest_subnormal]
    chosen = rng.random(count) < (0.1 if special else 0)
    plain[chosen] = rng.choice(np.array(edges, kind), chosen.sum())
    return plain


class Image:
    """The regions D, A, B and C, each as an array of its own dtype."""

    def __init__(self, rng, *dtypes, special=True):
        self.dtypes = [*dtypes, *["uint8_t"] * (4 - len(dtypes))]
        parts = [values(rng, dtype, REGION // size(dtype), special) for dtype in dtypes]
        spare = np.zeros(REGION * (4 - len(dtypes)), np.uint8)
        self.bytes = np.concatenate([*(part.view(np.uint8) for part in parts), spare])

    def __getitem__(self, region):
        return self.bytes[region * REGION : (region + 1) * REGION].view(DTYPES[self.dtypes[region]])

    def copy(self):
        twin = object.__new__(Image)
        twin.dtypes, twin.bytes = self.dtypes, self.bytes.copy()
        return twin


def assert_same(actual, expected, ulps=0, note=""):
    """Equal values, with NaN equal to NaN, or at most `ulps` representable numbers apart."""
    for region in range(4):
        got, wanted = actual[region], expected[region]
        signed = f"i{got.itemsize}"
        if np.array_equal(got.view(signed), wanted.view(signed)):
            continue
        with np.errstate(invalid="ignore"):
            same = (got == wanted) | ((got != got) & (wanted != wanted))
        same |= np.abs(got.view(signed).astype(np.float64) - wanted.view(signed)) <= (ulps or -1)
        wrong = np.flatnonzero(~same)[:5]
        assert not wrong.size, f"{note} region {'DABC'[region]}{wrong}: {got[wrong]}, not {wanted[wrong]}"


class Statements:
    """One kernel that holds many statements, by key. `never` is a tensor that nothing has written."""

    def __init__(self, statements, options=""):
        self.options = options
        self.keys = list(statements)
        cases = "\n".join(f"    case {i}: [&] {{ {text}; }}(); break;" for i, text in enumerate(statements.values()))
        unpacked = ", ".join(f"{name} = numbers.{name}" for name in NUMBERS)
        self.source = SOURCE % {"numbers": ", ".join(NUMBERS), "unpacked": unpacked, "cases": cases}
        self.kernel = None

    def launch(self, key, image, other=None, **numbers):
        self.kernel = self.kernel or build(self.source, f"-DREGION={REGION} {self.options}").execute
        signed = {name: (int(numbers.pop(name, 0)) + 2**63) % 2**64 - 2**63 for name in NUMBERS}
        assert not numbers
        other = np.zeros(32, np.uint8) if other is None else other.view(np.uint8)
        return launch(self.kernel[1], image.bytes, other, {"which": self.keys.index(key), **signed})

    def run(self, key, image, other=None, **numbers):
        """The image after a statement that must give no finding."""
        after = image.copy()
        run = self.launch(key, after, other, **numbers)
        # Random halves overflow, and the reference then has the same infinities.
        messages = [finding.message for finding in run.findings if finding.code != "overflow.half"]
        assert not messages, (key, numbers, messages)
        return after

    def check(self, key, image, expected, ulps=0, **numbers):
        assert_same(self.run(key, image, **numbers), expected, ulps, f"{key} {numbers}")

    def kinds(self, key, **numbers):
        return kinds(self.launch(key, Image(None), **numbers))


def every_form(name, types, operands, params, count=True, register=True):
    """A statement that calls `name` in the form that the number `form` picks."""
    calls = {
        "form == 0": f"{name}({operands}, n)" if count else None,
        "form == 1": f"{name}<{types}>({operands}, m0, r, {params})",
        "form == 2": f"{name}<{types}>({operands}, bits, r, {params})",
        "form >= 3": f"{name}<{types}, false>({operands}, MASK_PLACEHOLDER, r, {params})" if register else None,
    }
    return "; ".join(f"if ({when}) {call}" for when, call in calls.items() if call)


def bits_of(scalar):
    return int.from_bytes(scalar.tobytes(), "little")


@dataclass
class Call:
    """A random count, or mask with repeats and strides. `enabled` has a row for each repeat."""

    numbers: dict
    enabled: np.ndarray

    @classmethod
    def random(cls, rng, form, lanes):
        repeats = int(rng.integers(1, 7))
        mask = np.ones(lanes, bool)
        if form == LENGTH:
            mask = np.arange(lanes) < rng.choice([lanes, rng.integers(1, lanes + 1)])
        elif form in (BITS, REGISTER):
            mask = np.repeat(rng.random(lanes) < 0.6, rng.choice([1, 3, 20]))[:lanes]
            mask[rng.integers(lanes)] = True
        words = np.packbits(np.pad(mask, (0, 128 - lanes)), bitorder="little").view(np.uint64)
        numbers = {"form": form, "r": repeats, "m0": mask.sum() if form == LENGTH else words[0], "m1": words[1]}
        enabled = np.tile(mask, (repeats, 1))
        if form in (COUNT, COUNTER):
            numbers["n"] = (repeats - 1) * lanes + rng.integers(1, lanes + 1)
            numbers["r"] = 1
            enabled.reshape(-1)[numbers["n"] :] = False
        if form != COUNT:
            # The destination never overlaps itself; a source may repeat a block or a whole repeat.
            numbers["db"], numbers["dr"] = [(1, 8), (1, 11), (2, 16), (3, 25), (repeats, 1)][rng.integers(5)]
            for operand in "ab":
                numbers[f"{operand}b"] = rng.choice([0, 1, 1, 2, 5])
                numbers[f"{operand}r"] = rng.choice([0, 1, 4, 8, 8, 19])
        return cls({name: int(value) for name, value in numbers.items()}, enabled)

    def grid(self, operand, dtype):
        """For each repeat and lane, the element of operand "d", "a" or "b" that it stands on."""
        repeat, lane = np.indices(self.enabled.shape)
        if self.numbers["form"] == COUNT:
            return repeat * self.enabled.shape[1] + lane
        per_block = 32 // size(dtype)
        block = repeat * self.numbers[f"{operand}r"] + lane // per_block * self.numbers[f"{operand}b"]
        return block * per_block + lane % per_block

    def at(self, operand, dtype):
        return self.grid(operand, dtype)[self.enabled]


def calls(rng, *dtypes, forms=FORMS, each=2):
    return [Call.random(rng, form, 256 // max(2, *map(size, dtypes))) for form in forms for _ in range(each)]
