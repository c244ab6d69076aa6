// The host side: matches the arguments to the placeholders, has the schedules cut the work, and launches.
#pragma once

#include "acl/acl.h"
#include "atvoss/arguments.h"
#include "atvoss/host_tensors.h"
#include "atvoss/schedules.h"

namespace Atvoss {
namespace Detail {

template <typename KernelOp>
struct OpParam {
  typename KernelOp::ScheduleClz::ParamStruct kernelParam;
  typename KernelOp::ScheduleClz::BlockTemplate::ScheduleClz::ParamStruct blockParam;
};

// What a schedule is given for argument N.
template <typename Plan, size_t N>
__aicore__ inline auto ValueIn(const Slot& slot) {
  using Placeholder = typename Plan::template Placeholder<N>;
  if constexpr (std::is_void_v<Placeholder> || Plan::template IsTensor<N>()) {
    return slot.address;
  } else {
    return ScalarIn<typename Placeholder::Element>(slot);
  }
}

template <typename KernelOp, size_t count, size_t... indices>
__aicore__ inline void RunSchedule(OpParam<KernelOp>& config, const Slots<count>& slots,
                                   std::index_sequence<indices...>) {
  KernelOp op;
  op.Run(config, ValueIn<typename KernelOp::ScheduleClz::Plan, indices + 1>(slots.values[indices])...);
}

template <typename KernelOp, size_t count>
__global__ __vector__ void AtvossKernel(OpParam<KernelOp> config, Slots<count> slots) {
  AscendC::TPipe pipe;
  RunSchedule(config, slots, std::make_index_sequence<count>());
}

}  // namespace Detail

template <typename KernelOp>
class DeviceAdapter {
  using Plan = typename KernelOp::ScheduleClz::Plan;

 public:
  using ExprMaker = typename KernelOp::ScheduleClz::ExprMaker;
  using BlockOp = typename KernelOp::ScheduleClz::BlockTemplate;
  using KernelParamStruct = typename KernelOp::ScheduleClz::ParamStruct;
  using BlockParamStruct = typename BlockOp::ScheduleClz::ParamStruct;

  // For inputOutput(...). Returns 0 once the kernel is on the stream, or -1 with the reason on standard error.
  template <typename... Ts, typename Attributes>
  int64_t Run(const std::tuple<std::tuple<Ts...>, Attributes>& arguments, aclrtStream stream = nullptr) {
    Detail::OpParam<KernelOp> config{};
    if (!KernelOp::Configure(arguments, config)) return -1;
    Launch(config, std::get<0>(arguments), stream, std::index_sequence_for<Ts...>());
    return 0;
  }

  // For input(...) and output(...). Returns 0 once the results are in host memory.
  template <typename Inputs, typename Outputs, typename Attributes>
  int64_t Run(const std::tuple<Inputs, Outputs, Attributes>& arguments, aclrtStream stream = nullptr) {
    auto values = std::tuple_cat(std::get<0>(arguments), std::get<1>(arguments));
    Detail::DeviceCopies copies;
    Detail::OpParam<KernelOp> config{};
    if (!copies.Open()) return Fail("ACL could not set up a device.");
    if (!KernelOp::Configure(arguments, config)) return -1;
    const std::vector<uint64_t> shape = Detail::FirstShape(values);
    constexpr auto kIndices = std::make_index_sequence<std::tuple_size_v<decltype(values)>>();
    if (!CopyToDevice(values, Detail::CountElements(shape.data(), shape.size()), copies, kIndices)) return -1;
    Launch(config, values, stream, kIndices);
    return copies.CopyBack(stream) ? 0 : Fail("the kernel, or the copy of its results, failed.");
  }

 private:
  static int64_t Fail(const char* reason) {
    Detail::Refuse(reason);
    return -1;
  }

  template <typename Values, size_t... indices>
  static void Launch(const Detail::OpParam<KernelOp>& config, const Values& values, aclrtStream stream,
                     std::index_sequence<indices...>) {
    constexpr size_t kCount = sizeof...(indices);
    static_assert(Plan::kNeeds.params <= kCount,
                  "ATVOSS: the expression has more placeholders than there are arguments");
    const Detail::Slots<kCount> slots{{Bind<indices + 1>(std::get<indices>(values))...}};
    Detail::AtvossKernel<KernelOp, kCount><<<config.kernelParam.blockNum, nullptr, stream>>>(config, slots);
  }

  template <size_t N, typename T>
  static Detail::Slot Bind(const Tensor<T>& tensor) {
    using Placeholder = typename Plan::template Placeholder<N>;
    if constexpr (!std::is_void_v<Placeholder>) {
      static_assert(Plan::template IsTensor<N>(),
                    "ATVOSS: the arguments have a Tensor where the placeholder is a scalar. Check their order");
      static_assert(std::is_same_v<std::remove_const_t<T>, typename Placeholder::Element>,
                    "ATVOSS: a Tensor among the arguments has another element type than its placeholder");
    }
    return {(GM_ADDR)tensor.data(), 0, 0};
  }

  template <size_t N, typename Scalar>
  static Detail::Slot Bind(const Scalar& scalar) {
    static_assert(!Plan::template IsTensor<N>(),
                  "ATVOSS: the arguments have no Tensor where the placeholder is one. Check their order");
    using Number = std::conditional_t<std::is_arithmetic_v<Scalar>, Scalar, float>;
    return {nullptr, static_cast<int64_t>(static_cast<Number>(scalar)), static_cast<float>(scalar)};
  }

  template <typename Values, size_t... indices>
  static bool CopyToDevice(Values& values, uint64_t elements, Detail::DeviceCopies& copies,
                           std::index_sequence<indices...>) {
    return (CopyToDevice<indices + 1>(std::get<indices>(values), elements, copies) && ...);
  }

  template <size_t N, typename Value>
  static bool CopyToDevice([[maybe_unused]] Value& value, [[maybe_unused]] uint64_t elements,
                           [[maybe_unused]] Detail::DeviceCopies& copies) {
    if constexpr (Detail::kIsTensor<Value> && Plan::template IsTensor<N>()) {
      constexpr ParamUsage kUsage = Plan::template Placeholder<N>::kUsage;
      if (value.data() == nullptr) return Detail::Refuse("a tensor's data is null.");
      if (value.elements() < elements) return Detail::Refuse("a tensor has fewer elements than the first.");
      void* address = (void*)value.data();
      if (!copies.Add(address, elements * sizeof(*value.data()), kUsage != ParamUsage::OUT, kUsage != ParamUsage::IN)) {
        return Detail::Refuse("ACL could not copy a tensor to the device.");
      }
      value = Value(static_cast<decltype(value.data())>(address), &elements, 1);
    }
    return true;
  }
};

}  // namespace Atvoss
