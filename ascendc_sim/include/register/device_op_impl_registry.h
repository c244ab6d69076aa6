// Offers a tiling function to be run on the device, which only a whole graph does. An aclnn call tiles on the host.
#pragma once

#include "register/op_def_registry.h"

namespace ascendc_sim {

struct DeviceTiling {
  constexpr DeviceTiling Tiling(ge::graphStatus (*)(gert::TilingContext*)) const { return *this; }
};

}  // namespace ascendc_sim

#define DEVICE_IMPL_OP_OPTILING(op) \
  [[maybe_unused]] static const ::ascendc_sim::DeviceTiling device_tiling_of_##op = ::ascendc_sim::DeviceTiling()
