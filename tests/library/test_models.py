"""Each call's results, the bytes it leaves alone, and what it spoils, against the models."""

import string
import zlib
from types import SimpleNamespace

import ml_dtypes  # noqa: F401  (teaches NumPy the name "bfloat16")
import numpy as np
import pytest
from helpers import build, kinds, launch
from library.cases import CASES, UNARY

SLOT_BYTES = 16384
SLOTS = 9
CPP = {"float16": "half", "float32": "float", "bfloat16": "bfloat16_t"}
TOLERANCE = {"float16": 2e-3, "float32": 2e-5, "bfloat16": 1e-2}
VARIANTS = [(case, dtype) for case in CASES for dtype in case.dtypes]

RIG = """
#include "kernel_operator.h"
using namespace AscendC;
constexpr CumSumConfig kDownColumns{false, false, true};
constexpr uint32_t kSlotBytes = %d, kSlots = %d;
struct Options { uint32_t variant, m, n, k; int32_t spoil_slot, spoil_at, probe_slot, probe_at; };

// Some calls take their parameters by a reference that is not const.
template <typename T>
__aicore__ inline T& Named(T&& temporary) { return temporary; }

template <typename Info>
__aicore__ inline Info Axes(uint32_t rows, uint32_t columns, uint32_t maskColumns) {
  Info info;
  info.firstAxis = rows, info.srcLastAxis = columns, info.maskLastAxis = maskColumns;
  return info;
}
using SelectInfo = SelectWithBytesMaskShapeInfo;

#define VARIANT(i) void Run##i(TBuf<>* slots, LocalTensor<uint8_t>& tmp, uint32_t m, uint32_t n, uint32_t k)
%s
#define RUN(i) case i: Run##i(slots, tmp, options.m, options.n, options.k); break;

__global__ __vector__ void rig(GM_ADDR memory, Options options) {
  TPipe pipe;
  TBuf<> slots[kSlots], scratch, fresh;
  GlobalTensor<uint8_t> global;
  global.SetGlobalBuffer(memory);
  pipe.InitBuffer(scratch, 32 << 10);
  pipe.InitBuffer(fresh, 256);
  for (uint32_t i = 0; i < kSlots; ++i) {
    pipe.InitBuffer(slots[i], kSlotBytes);
    DataCopy(slots[i].Get<uint8_t>(), global[i * kSlotBytes], kSlotBytes);
  }
  PipeBarrier<PIPE_ALL>();
  if (options.spoil_slot >= 0) {
    uint64_t lane[] = {uint64_t{1} << options.spoil_at / 2 %% 16, 0};
    const auto block = slots[options.spoil_slot].Get<int16_t>()[options.spoil_at / 32 * 16];
    Adds(block, fresh.Get<int16_t>(), int16_t{0}, lane, 1, {});
  }
  LocalTensor<uint8_t> tmp = scratch.Get<uint8_t>();
  switch (options.variant) { %s }
  PipeBarrier<PIPE_ALL>();
  if (options.spoil_slot >= 0) {
    slots[options.probe_slot].Get<uint8_t>().GetValue(options.probe_at);
    return;
  }
  for (uint32_t i = 0; i < kSlots; ++i) DataCopy(global[i * kSlotBytes], slots[i].Get<uint8_t>(), kSlotBytes);
}
"""


def operands_of(case, dtype):
    """The layout and dtype of each operand."""
    parts = (operand.partition(":") for operand in f"{case.outputs} {case.inputs}".split())
    return [(layout, own or dtype) for layout, _, own in parts]


@pytest.fixture(scope="module")
def rig():
    functions = []
    for number, (case, dtype) in enumerate(VARIANTS):
        tensors = "".join(
            f"auto {name} = slots[{slot}].Get<{CPP.get(own, own + '_t')}>(); "
            for slot, (name, (_, own)) in enumerate(zip(string.ascii_lowercase, operands_of(case, dtype), strict=False))
        )
        body = f"using T = {CPP.get(dtype, dtype + '_t')}; {tensors}{case.code};"
        functions.append(f"__aicore__ inline VARIANT({number}) {{ {body} }}")
    branches = " ".join(f"RUN({number})" for number in range(len(VARIANTS)))
    return build(RIG % (SLOT_BYTES, SLOTS, "\n".join(functions), branches)).rig


def draw(rng, style, shape, dtype):
    if style.startswith("mostly"):
        return (rng.random(shape) < 0.05) ^ style.endswith("1")
    if dtype.kind in "iu":
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape) * rng.integers(0, 2, shape)
    if style == "small":
        return rng.integers(-3, 4, shape)
    if style == "positive":
        return rng.uniform(0.5, 1.5, shape)
    values = rng.normal(1000 if style == "large" else 0, 2, shape)
    if style == "special":
        edges = [np.nan, np.inf, -np.inf, 0, -0.0, 0.5, 1, -1, 2.5, -3.5, 12, -20, 100, 6e4, -6e4, 1e-7, 1e9]
        return np.where(rng.random(shape) < 0.15, rng.choice(edges, shape), values)
    if style != "finite" and values.ndim == 2 and len(values) > 2:
        values[1, 0] = rng.choice([np.nan, np.inf, -np.inf])
    return values


class Trial:
    def __init__(self, number, rng, ordinary=False):
        self.number = number
        self.case, dtype = VARIANTS[number]
        case = self.case
        block = 32 // np.dtype(dtype).itemsize
        n = -(-int(rng.choice([1, 7, 8, 9, 16, 64, *rng.integers(2, 150, 6)])) // case.unit) * case.unit
        m, n = case.size or (int(rng.integers(1, 10)), n)
        self.shape = s = SimpleNamespace(m=m, n=n, k=-(-n // block) * block, block=block)
        self.memory = np.full((SLOTS, SLOT_BYTES), 0x11, np.uint8)
        self.outputs = len(case.outputs.split())
        self.views = []
        for slot, (layout, own) in enumerate(operands_of(case, dtype)):
            per_block = (s.m, 32 // np.dtype(own).itemsize)
            shape = {"flat": (s.m * s.k,), "full": (s.m, s.k), "rows": (s.m,), "columns": (s.k,)}.get(layout, per_block)
            view = self.memory[slot].view(own)[: np.prod(shape)].reshape(shape)
            self.views.append(view)
            if slot < self.outputs:
                continue
            view[...] = draw(rng, "positive" if ordinary else case.values, shape, view.dtype)
            if layout == "statistic":
                view[...] = rng.uniform(0.5, 3, (s.m, 1))
            if layout == "full" and case.zero_padded:
                view[:, n:] = 0
        self.inputs = [view.astype(np.float64) for view in self.views[self.outputs :]]

    def expected(self):
        """Each output with the part that the call writes."""
        results = self.case.model(self.shape, *self.inputs)
        assert len(results) == self.outputs
        return [(view[..., : result.shape[-1]], result) for view, result in zip(self.views, results, strict=False)]

    def findings(self, rig, spoil=(-1, 0), probe=(0, 0)):
        s = self.shape
        places = dict(zip(("spoil_slot", "spoil_at", "probe_slot", "probe_at"), (*spoil, *probe), strict=True))
        run = launch(rig[1], self.memory, {"variant": self.number, "m": s.m, "n": s.n, "k": s.k, **places})
        # The rig loads the outputs too, so as to see which of their bytes stay as they were.
        return [kind for kind in kinds(run) if kind != "unused-input"]

    def place(self, slot, index):
        return slot, int(np.dot(index, self.views[slot].strides))


def name_of(number):
    return f"{VARIANTS[number][0].name}-{VARIANTS[number][1]}"


def seeded(number):
    return np.random.default_rng(zlib.crc32(name_of(number).encode()))


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


@pytest.mark.parametrize("number", range(len(VARIANTS)), ids=name_of)
def test_results_match_the_model_and_nothing_else_changes(rig, number):
    rng = seeded(number)
    for _ in range(3):
        trial = Trial(number, rng)
        before = trial.memory.copy()
        assert trial.findings(rig) == []
        for actual, wanted in trial.expected():
            specified = ~np.ma.getmaskarray(wanted)
            tolerance = TOLERANCE.get(actual.dtype.name, 0)
            rounded = np.ma.getdata(wanted).astype(actual.dtype).astype(np.float64)
            np.testing.assert_allclose(
                actual.astype(np.float64)[specified], rounded[specified], tolerance, tolerance, err_msg=str(trial.shape)
            )
            actual.view(f"u{actual.itemsize}")[...] = int("11" * actual.itemsize, 16)
        np.testing.assert_array_equal(trial.memory, before)


# The first float dtype of each call. The unary functions are all alike in this, and Tanh-whole stands for them.
FLOAT_VARIANTS = [
    VARIANTS.index((case, dtypes[0]))
    for case in CASES
    if case.nan_spreads and case.inputs and case.name not in UNARY
    if (dtypes := [dtype for dtype in case.dtypes if dtype in CPP])
]


@pytest.mark.parametrize("number", FLOAT_VARIANTS, ids=name_of)
def test_never_written_data_spoils_what_a_nan_would(rig, number):
    rng = seeded(number)
    for attempt in range(3):
        trial = Trial(number, rng, ordinary=True)
        floats = [i for i, view in enumerate(trial.views[trial.outputs :]) if view.dtype.name in CPP]
        which = int(rng.choice(floats))
        layout = trial.case.inputs.split()[which]
        index = [int(rng.integers(size)) for size in trial.inputs[which].shape]
        # The last column is padding more often than not.
        index[-1] = 0 if layout == "statistic" else trial.inputs[which].shape[-1] - 1 if attempt % 3 == 0 else index[-1]
        clean = [np.isfinite(np.ma.filled(wanted, np.nan)) for _, wanted in trial.expected()]
        trial.inputs[which][tuple(index)] = np.nan
        for slot, (_, wanted) in enumerate(trial.expected()):
            for spoiled in (False, True):
                places = np.argwhere(clean[slot] & (np.isnan(np.ma.getdata(wanted)) == spoiled))
                if len(places) == 0:
                    continue
                probe = rng.choice(places)
                found = trial.findings(rig, trial.place(trial.outputs + which, index), trial.place(slot, probe))
                assert found == ["uninitialized"] * spoiled, (trial.shape, which, index, slot, probe)
