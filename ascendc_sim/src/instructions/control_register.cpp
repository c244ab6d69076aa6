#include "ascendc_sim/control_register.h"

#include "machine/core.h"

namespace ascendc_sim {
namespace {

constexpr int kAtomicType = 6, kAtomicOperation = 9, kKeepsInfinity = 48, kCountsLanes = 56, kWrapsCasts = 59;
constexpr uint64_t kOwnFields = uint64_t{31} << kAtomicType | uint64_t{1} << kKeepsInfinity |
                                uint64_t{1} << kCountsLanes | uint64_t{1} << kWrapsCasts;
constexpr DType kAtomicTypes[] = {DType::Other, DType::Float, DType::Half,     DType::Int16,
                                  DType::Int32, DType::Int8,  DType::BFloat16, DType::Other};

}  // namespace

uint64_t control_bits(Site site) {
  const Registers& registers = core_at(site).registers;
  uint64_t bits = registers.control | uint64_t{!registers.saturates_floats} << kKeepsInfinity |
                  uint64_t{registers.mask.counts} << kCountsLanes | uint64_t{!registers.saturates_casts} << kWrapsCasts;
  if (registers.atomic == Atomic::None) return bits;
  const uint64_t type = std::find(kAtomicTypes, kAtomicTypes + 7, registers.atomic_dtype) - kAtomicTypes;
  return (bits & ~(uint64_t{3} << kAtomicOperation)) | type << kAtomicType |
         (static_cast<uint64_t>(registers.atomic) - 1) << kAtomicOperation;
}

void set_control_bits(uint64_t bits, Site site) {
  Registers& registers = core_at(site).registers;
  // The operation may be chosen before the type turns it on.
  registers.control = bits & (~kOwnFields | uint64_t{3} << kAtomicOperation);
  registers.saturates_floats = (bits >> kKeepsInfinity & 1) == 0;
  registers.saturates_casts = (bits >> kWrapsCasts & 1) == 0;
  if (const bool counts = (bits >> kCountsLanes & 1) != 0; counts != registers.mask.counts) {
    registers.mask.counts = counts;
    registers.mask_mode_set_at = site;
  }
  const DType dtype = kAtomicTypes[bits >> kAtomicType & 7];
  const auto mode = dtype == DType::Other
                        ? Atomic::None
                        : static_cast<Atomic>(std::min<uint64_t>(bits >> kAtomicOperation & 3, 2) + 1);
  if (mode != registers.atomic || dtype != registers.atomic_dtype) set_atomic(mode, dtype, site);
}

}  // namespace ascendc_sim
