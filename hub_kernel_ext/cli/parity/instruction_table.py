"""Samples of each family of instructions, beside a NumPy model. The names are those that CANN 8.5 to 9.1 all have.

A statement reads `a` and `b`, which hold N elements each, and writes `d`, which starts as zeros. `bGm` is where `b`
came from. `tmp` is 32 KiB of scratch, and `bench.Spare<T>(i)` the i-th further buffer. See sources/bench.h.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

COUNT = 256
DTYPES = {"half": "float16", "float": "float32", "bfloat16_t": "bfloat16"} | {
    f"{name}_t": name for name in ("int8", "uint8", "int16", "uint16", "int32", "uint32")
}


class Sample(NamedTuple):
    name: str
    statement: str
    model: Callable[[Any, Any], Any]  # from `a` and `b`, the first elements of `d`
    source: str = "float"
    result: str = ""  # if it differs
    span: tuple[float, float] = (-4, 4)
    tolerance: float | None = None
    prints: str = ""

    def kernel(self, name: str) -> str:
        return (
            f"__global__ __vector__ void {name}(GM_ADDR x, GM_ADDR y, GM_ADDR z) {{\n"
            f"  TPipe pipe;\n  Bench<{self.result or self.source}, {self.source}> bench(pipe, x, y);\n"
            f"  auto &a = bench.a, &b = bench.b;\n  auto& d = bench.d;\n  auto& tmp = bench.tmp;\n"
            f"  auto& bGm = bench.bGm;\n  {self.statement};\n  bench.Store(z);\n}}\n"
        )


def _binary(
    call: str, model: Callable[[Any, Any], Any], source: str = "float", result: str = "", **more: Any
) -> Sample:
    return Sample(f"{call}-{source}", f"{call}(d, a, b, N)", model, source, result, **more)


def _unary(call: str, model: Callable[[Any], Any], source: str = "float", scratch: str = "", **more: Any) -> Sample:
    return Sample(f"{call}-{source}", f"{call}(d, a, {scratch}N)", lambda a, _: model(a), source, **more)


def _function(call: str, model: Callable[[Any], Any], **more: Any) -> Sample:
    return _unary(call, model, scratch="tmp, ", tolerance=1e-3, **more)


def _cast(mode: str, model: Callable[[Any], Any], source: str, result: str, **more: Any) -> Sample:
    statement = f"Cast(d, a, RoundMode::CAST_{mode}, N)"
    return Sample(f"{source}-{result}-{mode}", statement, lambda a, _: model(a), source, result, **more)


def _softmax(rows: Any) -> Any:
    return np.exp(rows) / np.exp(rows).sum(axis=1, keepdims=True)


_POSITIVE, _WHOLE, _TIES = (0.25, 8), (-1000, 1000), (-64, 63.5)
_LANE = np.arange(COUNT) % 64
_BACK = "Wait(); DataCopy(d, bGm, N)"

# fmt: off
FAMILIES: dict[str, tuple[Sample, ...]] = {
    "elementwise": (
        _binary("Add", np.add), _binary("Add", np.add, "half"), _binary("Sub", np.subtract, "int32_t", span=_WHOLE),
        _binary("Mul", np.multiply), _binary("Div", np.divide, span=_POSITIVE), _binary("Max", np.maximum),
        _binary("Min", np.minimum, "int16_t", span=_WHOLE), _binary("And", np.bitwise_and, "int16_t", span=_WHOLE),
        _unary("Abs", np.abs), _unary("Relu", lambda a: np.maximum(a, 0)), _unary("Exp", np.exp),
        _unary("Exp", np.exp, "half"), _unary("Ln", np.log, span=_POSITIVE), _unary("Sqrt", np.sqrt, span=_POSITIVE),
        _unary("Rsqrt", lambda a: a**-0.5, span=_POSITIVE, tolerance=5e-3),
        _unary("Reciprocal", np.reciprocal, span=_POSITIVE, tolerance=5e-3),
        Sample("Muls", "Muls(d, a, 1.5f, N)", lambda a, _: 1.5 * a),
        Sample("LeakyRelu", "LeakyRelu(d, a, 0.25f, N)", lambda a, _: np.maximum(a, a / 4)),
    ),
    "masks": (
        Sample("length", "Add(d, a, b, 20, 4, {1, 1, 1, 8, 8, 8})", lambda a, b: (a + b) * (_LANE < 20)),
        Sample("bits", "uint64_t bits[2] = {0x5555555555555555, 0}; Add(d, a, b, bits, 4, {1, 1, 1, 8, 8, 8})",
               lambda a, b: (a + b) * (_LANE % 2 == 0)),
        Sample("strides", "Add(d, a, b, 64, 4, {1, 1, 0, 8, 8, 1})",
               lambda a, b: a.reshape(4, 8, 8) + b[:32].reshape(4, 1, 8)),
        Sample("counter", "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(100);"
               "Add<float, false>(d, a, b, MASK_PLACEHOLDER, 1, {1, 1, 1, 8, 8, 8}); SetMaskNorm(); ResetMask()",
               lambda a, b: (a + b) * (np.arange(COUNT) < 100)),
    ),
    "fused": (
        Sample("Axpy", "Adds(d, b, 0.0f, N); Wait(); Axpy(d, a, 2.0f, N)", lambda a, b: 2 * a + b),
        Sample("FusedMulAdd", "Adds(d, b, 0.0f, N); Wait(); FusedMulAdd(d, a, b, N)", lambda a, b: a * b + b),
        _binary("MulAddDst", np.multiply),
        _binary("AddReluCast", lambda a, b: np.maximum(a + b, 0), "float", "half"),
    ),
    "cast": (
        _cast("RINT", np.rint, "float", "int32_t", span=_TIES),
        _cast("ROUND", lambda a: np.trunc(a + np.sign(a) / 2), "float", "int32_t", span=_TIES),
        _cast("FLOOR", np.floor, "float", "int32_t", span=_TIES),
        _cast("CEIL", np.ceil, "float", "int32_t", span=_TIES),
        _cast("TRUNC", np.trunc, "float", "int32_t", span=_TIES),
        _cast("RINT", lambda a: np.clip(np.rint(a), -128, 127), "half", "int8_t", span=(-300, 300)),
        _cast("NONE", np.asarray, "float", "half"), _cast("RINT", np.asarray, "float", "bfloat16_t"),
        _cast("NONE", np.asarray, "half", "float"),
        Sample("SetDeqScale", "SetDeqScale(half(0.25f)); Wait(); Cast(d, a, RoundMode::CAST_NONE, N)",
               lambda a, _: a / 4, "int32_t", "half", _WHOLE),
    ),
    "select": (
        Sample("Compare", "Compare(d, a, b, CMPMODE::LT, N)", lambda a, b: np.packbits(a < b, bitorder="little"),
               result="uint8_t"),
        Sample("Select", "CompareScalar(tmp, a, 0.5f, CMPMODE::GT, N); Wait();"
               "Select(d, tmp, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, N)", lambda a, b: np.where(a > 0.5, a, b)),
    ),
    "shift": (
        Sample("ShiftLeft", "ShiftLeft(d, a, uint32_t(3), N)", lambda a, _: a << 3, "uint32_t", span=(0, 9999)),
        Sample("ShiftRight", "ShiftRight(d, a, int32_t(3), N)", lambda a, _: a >> 3, "int32_t", span=_WHOLE),
    ),
    "reduce": (
        Sample("ReduceSum", "ReduceSum(d, a, bench.Spare<float>(0), 250)", lambda a, _: a[:250].sum(), span=_POSITIVE),
        Sample("ReduceMax", "ReduceMax(d, a, bench.Spare<float>(0), 250, false)", lambda a, _: a[:250].max()),
        Sample("WholeReduceSum", "WholeReduceSum(d, a, 64, 4, 1, 1, 8)", lambda a, _: a.reshape(4, 64).sum(axis=1),
               span=_POSITIVE),
        Sample("BlockReduceMin", "BlockReduceMin(d, a, 4, 64, 1, 1, 8)", lambda a, _: a.reshape(32, 8).min(axis=1)),
        Sample("PairReduceSum", "PairReduceSum(d, a, 4, 64, 1, 1, 8)", lambda a, _: a[::2] + a[1::2]),
    ),
    "gather": (
        Sample("Brcb", "Brcb(d, a, 4, {1, 8})", lambda a, _: np.repeat(a[:32], 8)),
        Sample("Copy", "Copy(d, a, 64, 2, {1, 1, 8, 16})", lambda a, _: a.reshape(4, 64)[::2]),
        Sample("CreateVecIndex", "CreateVecIndex(d, 5.0f, N)", lambda *_: np.arange(COUNT) + 5),
        Sample("Gather", "auto at = bench.Spare<uint32_t>(0);"
               "for (uint32_t i = 0; i < N; ++i) at.SetValue(i, 4 * (N - 1 - i));"
               "Wait(); Gather(d, a, at, 0, N)", lambda a, _: a[::-1]),
        Sample("GatherMask", "uint64_t kept = 0; GatherMask(d, a, uint8_t(2), false, 0, {1, 4, 8, 0}, kept)",
               lambda a, _: a[1::2]),
    ),
    "transpose": (
        Sample("Transpose", "Transpose(d, a)", lambda a, _: a.reshape(16, 16).T, "half"),
        Sample("TransDataTo5HD", "uint64_t to[16], from[16]; for (int i = 0; i < 16; ++i)"
               "to[i] = (uint64_t)d[16 * i].GetPhyAddr(), from[i] = (uint64_t)a[16 * i].GetPhyAddr();"
               "TransDataTo5HD<half>(to, from, TransDataTo5HDParams(false, false, 1, 0, 0))",
               lambda a, _: a.reshape(16, 16).T, "half"),
    ),
    "sort": (
        Sample("Sort32", "auto at = bench.Spare<uint32_t>(0); Duplicate(at, 0u, 128); Wait(); Sort32(d, a, at, 4)",
               lambda a, _: np.stack([-np.sort(-a[:128].reshape(4, 32)), np.zeros((4, 32))], axis=2)),
        Sample("MrgSort", "auto at = bench.Spare<uint32_t>(0); auto runs = bench.Spare<float>(1);"
               "Duplicate(at, 0u, 128); Wait(); Sort32(runs, a, at, 4); Wait(); uint16_t lengths[4] = {32, 32, 32, 32};"
               "MrgSort(d, MrgSortSrcList<float>(runs, runs[64], runs[128], runs[192]),"
               "MrgSort4Info(lengths, false, 15, 1))",
               lambda a, _: np.stack([-np.sort(-a[:128]), np.zeros(128)], axis=1)),
    ),
    "copy": (
        Sample("strided", "DataCopy(d, bGm, DataCopyParams(4, 2, 1, 0))", lambda _, b: b[:96].reshape(4, 24)[:, :16]),
        Sample("padded", "DataCopyPad(d, bGm[1], DataCopyExtParams{2, 20, 4, 0, 0},"
               "DataCopyPadExtParams<float>{true, 1, 2, 9.0f})",
               lambda _, b: np.pad(b[1:13].reshape(2, 6)[:, :5], ((0, 0), (1, 2)), constant_values=9)),
        Sample("unpadded", f"DataCopyPad(bGm[1], a, DataCopyExtParams{{1, 20, 0, 0, 0}}); {_BACK}",
               lambda a, b: np.r_[b[0], a[:5], b[6:]]),
        Sample("SetAtomicAdd", f"SetAtomicAdd<float>(); DataCopy(bGm, a, N); SetAtomicNone(); {_BACK}", np.add),
        Sample("SetAtomicMax", f"SetAtomicMax<float>(); DataCopy(bGm, a, N); SetAtomicNone(); {_BACK}", np.maximum),
        Sample("slice", "uint32_t wide[] = {88, 2}, narrow[] = {48, 2};"
               "bGm.SetShapeInfo(ShapeInfo(2, wide, 2, wide, DataFormat::ND));"
               "d.SetShapeInfo(ShapeInfo(2, narrow, 2, narrow, DataFormat::ND));"
               "SliceInfo from[] = {{16, 71, 8, 3, 88}, {0, 1, 0, 1, 2}}, to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};"
               "DataCopy(d, bGm, to, from, 2)", lambda _, b: b[:176].reshape(2, 88)[:, np.r_[16:40, 48:72]]),
        Sample("InitOutput", f"InitOutput(bGm, 100, 7.0f); {_BACK}", lambda _, b: np.r_[np.full(100, 7), b[100:]]),
    ),
    "pipes": (
        Sample("TQue", "TQue<TPosition::VECIN, 1> queue; pipe.InitBuffer(queue, 2, N * 4);"
               "auto tile = queue.AllocTensor<float>(); DataCopy(tile, bGm, N); queue.EnQue(tile);"
               "tile = queue.DeQue<float>(); Add(d, a, tile, N); queue.FreeTensor(tile)", np.add),
        Sample("SetFlag", "auto tile = bench.Spare<float>(0); DataCopy(tile, bGm, N);"
               "const auto id = pipe.FetchEventID(HardEvent::MTE2_V);"
               "SetFlag<HardEvent::MTE2_V>(id); WaitFlag<HardEvent::MTE2_V>(id); Add(d, a, tile, N)", np.add),
        Sample("TBufPool", "TBufPool<TPosition::VECCALC> pool; TBuf<TPosition::VECCALC> part;"
               "pipe.InitBufPool(pool, 4096); pool.InitBuffer(part, N * 4);"
               "Abs(part.Get<float>(), a, N); Wait(); Add(d, part.Get<float>(), b, N)", lambda a, b: abs(a) + b),
    ),
    "scalar": (
        Sample("GetValue", "for (uint32_t i = 0; i < N; ++i) d.SetValue(i, a.GetValue(i) / bGm.GetValue(i))", np.divide,
               span=_POSITIVE),
        Sample("ScalarGetCountOfValue", "for (uint32_t i = 0; i < N; ++i)"
               "d.SetValue(i, ScalarGetCountOfValue<1>(uint64_t(a.GetValue(i))))",
               lambda a, _: [int(each).bit_count() for each in a], "int32_t", span=(0, 99999)),
        Sample("Crd2Idx", "auto layout = MakeLayout(MakeShape(16, 16), MakeStride(1, 16));"
               "for (int i = 0; i < 256; ++i) d.SetValue(i, a.GetValue(Crd2Idx(MakeCoord(i / 16, i % 16), layout)))",
               lambda a, _: a.reshape(16, 16).T),
        Sample("printf", 'AscendC::printf("<%d|%u|%x|%f|%s>\\n", -3, 4u, 255, 1.5f, "text")', lambda *_: 0,
               prints="<-3|4|ff|1.500000|text>\n"),
    ),
    "library-functions": (
        _function("Sigmoid", lambda a: 1 / (1 + np.exp(-a))), _function("Tanh", np.tanh), _function("Sin", np.sin),
        _function("Atan", np.arctan), _function("Floor", np.floor),
        _function("Gelu", lambda a: a * (1 + np.tanh((2 / np.pi) ** 0.5 * (a + 0.044715 * a**3))) / 2),
        Sample("Power", "Power(d, a, b, tmp, N)", np.power, span=(0.25, 3), tolerance=1e-3),
    ),
    "library-layout": (
        Sample("Broadcast", "uint32_t to[] = {8, 32}, from[] = {8, 1}; Broadcast<float, 2, 1>(d, a, to, from, tmp)",
               lambda a, _: np.repeat(a[:8], 32)),
        Sample("ArithProgression", "ArithProgression(d, -4.0f, 3.0f, N)", lambda *_: 3 * np.arange(COUNT) - 4),
        Sample("TransData", "static constexpr TransDataConfig config{DataFormat::NCDHW, DataFormat::NDC1HWC0};"
               "auto from = MakeLayout(MakeShape(1, 16, 1, 4, 4), MakeStride());"
               "auto to = MakeLayout(MakeShape(1, 1, 1, 4, 4, 16), MakeStride());"
               "TransData<config>(d, a, tmp, TransDataParams<decltype(from), decltype(to)>{from, to})",
               lambda a, _: a.reshape(16, 16).T, "half"),
    ),
    "library-reduce": (
        Sample("Sum", "Sum(d, a, tmp, SumParams{4, 64, 60})", lambda a, _: a.reshape(4, 64)[:, :60].sum(axis=1),
               span=_POSITIVE),
        Sample("ReduceMax", "uint32_t shape[] = {4, 64}; ReduceMax<float, Pattern::Reduce::RA>(d, a, tmp, shape, true)",
               lambda a, _: a.reshape(4, 64).max(axis=0)),
    ),
    "library-softmax": (
        Sample("SoftMax", "SoftMax<float>(d, a, tmp, SoftMaxTiling{}, SoftMaxShapeInfo{4, 64, 4, 64})",
               lambda a, _: _softmax(a.reshape(4, 64)), tolerance=1e-4),
    ),
    "library-normalize": (
        Sample("Normalize", "static constexpr NormalizeConfig config{ReducePattern::AR, -1, false, false, false};"
               "Normalize<float, float, false, config>(d, bench.Spare<float>(0), b, b[8], a, b[32], b[64], tmp, 0.5f,"
               "NormalizePara{8, 32, 32})",
               lambda a, b: (a.reshape(8, 32) - b[:8, None]) / np.sqrt(b[8:16, None] + 0.5) * b[32:64] + b[64:96],
               span=_POSITIVE, tolerance=1e-3),
    ),
    "library-quantize": (
        Sample("AscendQuant", "AscendQuant(d, a, tmp, 2.0f, 1.0f, N)", lambda a, _: np.clip(2 * a + 1, -128, 127),
               "half", "int8_t", _TIES),
    ),
}
# fmt: on
