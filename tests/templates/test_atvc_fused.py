"""Steps before and after a broadcast and a reduction. They compute on integers, so every result is exact."""

import numpy as np
import pytest
from templates.cpp_text import braces

DTYPES = {"float": np.float32, "int32_t": np.int32}
STEPS = """
#include "atvc.h"
#include "device_files.h"
using namespace AscendC;
using ATVC::OpInputs, ATVC::OpOutputs, ATVC::OpTemps, ATVC::OpTraits, ATVC::SyncDataQueue;

template <typename Traits>
struct Step {
  using T = typename ATVC::TypeListGet<typename Traits::In::types, 0>::Type;
  template <typename... Addresses>
  __aicore__ void SetArgs(Addresses... addresses) {
    int i = 0;
    (global[i++].SetGlobalBuffer((__gm__ T*)addresses), ...);
  }
  __aicore__ void SetParam(T value) { scalar = value; }
  __aicore__ void SetScalar(T value) { scalar = value; }
  GlobalTensor<T> global[3];
  T scalar;
};

// a * b + scalar, which does not leave padding at 0. Before a broadcast, it also stores the product.
template <typename Traits>
struct MultiplyAdd : Step<Traits> {
  using T = typename Step<Traits>::T;
  using Local = LocalTensor<T>;
  __aicore__ void operator()(Local a, Local b, Local product, Local result, uint32_t into, uint32_t offset,
                             DataCopyExtParams& copy, DataCopyPadExtParams<T> padding) {
    DataCopyPad(a[into], this->global[0][offset], copy, padding);
    DataCopyPad(b[into], this->global[1][offset], copy, padding);
    SyncDataQueue<HardEvent::MTE2_V>();
    const uint32_t count = copy.blockCount * OpsUtils::CeilDiv(copy.blockLen, ATVC::UB_ALIGN_32) * 8;
    Mul(product[into], a[into], b[into], count);
    Adds(result[into], product[into], this->scalar, count);
  }
  __aicore__ void operator()(Local a, Local b, Local product, Local result, uint32_t offset, DataCopyExtParams& copy) {
    (*this)(a, b, product, result, 0, offset, copy, {});
    SyncDataQueue<HardEvent::V_MTE3>();
    DataCopyPad(this->global[2][offset], product, copy);
  }
};

// result - scalar * c.
template <typename Traits>
struct Subtract : Step<Traits> {
  using Local = LocalTensor<typename Step<Traits>::T>;
  __aicore__ void operator()(Local& c, Local& y, Local& result, uint32_t offset, DataCopyExtParams& copy) {
    DataCopyPad(c, this->global[0][offset], copy, {});
    SyncDataQueue<HardEvent::MTE2_V>();
    const uint32_t count = copy.blockCount * copy.blockLen / 4;
    Muls(c, c, this->scalar, count);
    Sub(y, result, c, count);
    SyncDataQueue<HardEvent::V_MTE3>();
    DataCopyPad(this->global[1][offset], y, copy);
  }
};

template <typename T>
using Middle = OpTraits<OpInputs<T>, OpOutputs<T>>;
template <typename T>
using AfterTraits = OpTraits<OpInputs<T, T>, OpOutputs<T>>;
template <typename T>
using After = Subtract<AfterTraits<T>>;
"""
BROADCAST = """
template <typename T>
using BeforeTraits = OpTraits<OpInputs<T, T>, OpOutputs<T, T>>;

template <typename T, const auto& Policy>
__global__ __vector__ void Fused(GM_ADDR a, GM_ADDR b, GM_ADDR ab, GM_ADDR c, GM_ADDR y, ATVC::BroadcastParam param) {
  ATVC::Kernel::BroadcastOpTemplate<ATVC::BroadcastCompute<Middle<T>>, Policy, MultiplyAdd<BeforeTraits<T>>, After<T>>()
      .Run(a, b, ab, c, y, &param, T(3));
}

template <typename T>
void Case(std::string name, std::vector<int64_t> from, std::vector<int64_t> to) {
  ATVC::BroadcastPolicy policy;
  ATVC::BroadcastParam param;
  if (!ATVC::Host::CalcBroadcastTiling<Middle<T>, BeforeTraits<T>, AfterTraits<T>>(from, to, &policy, &param)) exit(1);
  DeviceArray a(name + ".a"), b(name + ".b"), c(name + ".c"), ab(a.bytes), y(c.bytes);
#define TRY(P) if (policy == P) \\
  Fused<T, P><<<param.tilingData.coreNum, nullptr, nullptr>>>(a.data, b.data, ab.data, c.data, y.data, param);
  TRY(ATVC::BROADCAST_POLICY0) TRY(ATVC::BROADCAST_POLICY1)
  ab.Save(name + ".ab");
  y.Save(name + ".y");
}
"""
REDUCE = """
template <typename T, const auto& Policy>
__global__ __aicore__ void Fused(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR y, ATVC::ReduceParam param) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  using Before = MultiplyAdd<OpTraits<OpInputs<T, T>, OpOutputs<T>, OpTemps<T>>>;
  ATVC::Kernel::ReduceOpTemplate<ATVC::ReduceSumCompute<Middle<T>>, Policy, Before, After<T>>()
      .Run(a, b, c, y, &param, T(3));
}

template <typename T>
void Case(std::string name, std::vector<int64_t> shape, std::vector<int64_t> dims) {
  ATVC::ReducePolicy policy;
  ATVC::ReduceParam param;
  using Whole = OpTraits<OpInputs<T, T, T>, OpOutputs<T>>;
  if (!ATVC::Host::CalcReduceTiling<Whole>(shape, dims, &policy, &param, {54 * 1024, 256})) exit(1);
  DeviceArray a(name + ".a"), b(name + ".b"), c(name + ".c"), y(c.bytes), workspace(param.workspaceSize);
  param.workspaceAddr = reinterpret_cast<uint64_t>(workspace.data);
#define TRY(P) if (policy == P) \\
  Fused<T, P><<<param.tilingData.coreNum, nullptr, nullptr>>>(a.data, b.data, c.data, y.data, param);
  POLICIES
  y.Save(name + ".y");
}
""".replace("POLICIES", " ".join(f"TRY(ATVC::REDUCE_POLICY{n})" for n in range(23)))
BROADCASTS = [
    ((1, 8), (8, 8)),
    ((1, 13), (300, 13)),
    ((333, 1), (333, 21)),
    ((1, 64), (5000, 64)),
    ((3, 1), (3, 100_003)),
    ((7003,), (43, 7003)),
    ((4, 1, 5), (3, 4, 6, 5)),
]
REDUCTIONS = [
    ((8, 1024), (0,)),
    ((5000, 1), (1,)),
    ((13_001, 3), (1,)),
    ((20_001, 3), (0,)),
    ((300, 67), (0,)),
    ((3, 100_003), (0,)),
    ((49, 2301), (1,)),
    ((200_001,), (0,)),
    ((70, 3, 333), (0, 2)),
    ((4, 3, 9, 70), (0, 2)),
]


def run_cases(files, source, cases, result_shape):
    """Returns each case's name, inputs and second list of numbers."""
    rng, calls, inputs = np.random.default_rng(7), [], []
    for index, (shape, second) in enumerate(cases):
        for dtype, numpy_dtype in DTYPES.items():
            name = f"{dtype}{index}"
            arrays = [
                rng.integers(-4, 5, each).astype(numpy_dtype) for each in (shape, shape, result_shape(shape, second))
            ]
            for suffix, array in zip("abc", arrays, strict=True):
                files.write(f"{name}.{suffix}", array)
            calls.append(f'Case<{dtype}>("{name}", {braces(shape)}, {braces(second)});')
            inputs.append((name, *arrays, second))
    run = files.run(STEPS + source + "int main() { Session session;\n" + "\n".join(calls) + "}")
    assert [finding.message for finding in run.findings] == []
    return inputs


def test_steps_around_a_broadcast(files):
    for name, a, b, c, _ in run_cases(files, BROADCAST, BROADCASTS, lambda _, to: to):
        np.testing.assert_array_equal(files.read(f"{name}.ab", a.dtype), (a * b).ravel(), name)
        np.testing.assert_array_equal(files.read(f"{name}.y", a.dtype), (a * b + 3 - 3 * c).ravel(), name)


def test_steps_around_a_reduction(files):
    for name, a, b, c, dims in run_cases(files, REDUCE, REDUCTIONS, lambda shape, dims: np.delete(shape, dims)):
        np.testing.assert_array_equal(files.read(f"{name}.y", a.dtype), ((a * b + 3).sum(dims) - 3 * c).ravel(), name)


@pytest.mark.parametrize(("mode", "printed"), [(0, ""), (1, "tile 7\n")])
def test_debug_printf_prints_only_in_its_mode(files, mode, printed):
    run = files.run(f"""#define ATVC_DEBUG_MODE {mode}
    #include "common/kernel_utils.h"
    #include "device_files.h"
    __global__ __vector__ void Say() {{ ATVC::Kernel::DebugPrintf("tile %d\\n", 7); }}
    int main() {{ Session session; Say<<<1, nullptr, nullptr>>>(); aclrtSynchronizeDevice(); }}""")
    assert (run.failed, run.stdout) == (False, printed)
