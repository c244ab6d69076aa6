#include "registers/speeds.h"

namespace ascendc_sim::simd {
namespace {

// clang-format off
enum class Class {
  Simple, Arithmetic, Slow, Single, Special, Squeeze, Permutation, Histogram, Reduction, Mask, Load, ScatteredLoad,
  Store, ScatteredStore
};
// clang-format on

constexpr Class kClasses[] = {
#define ASC_OPERATION(name, function, speed) Class::speed,
#include "ascendc_sim/registers/operations.def"
#undef ASC_OPERATION
};

constexpr double kDual = 0.5;  // two units share the work

// The instructions that the compiler puts together for a type that the hardware lacks.
int emulation_of(const Call& call) {
  if (call.src.bytes < 8 && call.dst.bytes < 8 && !call.src.is_complex) return 1;
  return call.op == Op::Div ? (call.src.is_complex ? 8 : 190) : call.op == Op::Mul || call.op == Op::MulAddDst ? 6 : 3;
}

Speed plain_speed_of(const Call& call, const Chip& chip) {
  const auto latency = [&](const char* name) { return chip.cost_named(name); };
  const double usual = latency("register_latency");
  const bool is_integer = call.src.dtype <= DType::UInt64;
  const int registers = call.dst.registers * (call.roles[1] == 'e' || call.roles[2] == 'b' ? 2 : 1);
  switch (kClasses[static_cast<int>(call.op)]) {
    case Class::Simple: return {kArithmeticUnit, kDual, usual};
    case Class::Arithmetic: return {kArithmeticUnit, is_integer ? 1 : kDual, usual};
    case Class::Slow:
    case Class::Single: return {kArithmeticUnit, 1, usual};
    case Class::Special:
      return {kSpecialUnit, call.dst.bytes == 2 ? 4.0 : 2.0, latency("register_special_latency"), kDual};
    case Class::Squeeze: return {kArithmeticUnit, 5, usual};
    case Class::Permutation: return {kArithmeticUnit, 4, usual};
    case Class::Histogram: return {kArithmeticUnit, 8, usual};
    case Class::Reduction: return {kArithmeticUnit, 1, latency("register_reduction_latency")};
    case Class::Mask: return {kMaskUnit, kDual, latency("register_mask_latency")};
    case Class::Load: return {kLoadUnit, registers * kDual, latency("register_load_latency")};
    case Class::ScatteredLoad: return {kLoadUnit, 2, latency("register_load_latency")};
    // A store takes one of the two ports that loads use.
    case Class::Store: return {kStoreUnit, 1.0 * registers, latency("register_store_latency"), kDual, kLoadUnit};
    case Class::ScatteredStore: break;
  }
  return {kStoreUnit, 2, latency("register_store_latency"), kDual, kLoadUnit};
}

}  // namespace

Speed speed_of(const Call& call, const Chip& chip) {
  Speed speed = plain_speed_of(call, chip);
  if (speed.unit > kSpecialUnit) return speed;
  // Merging is a selection after the instruction itself.
  const int parts = emulation_of(call), merges = call.merges && call.op != Op::Move;
  if (parts > 1 && !call.src.is_complex) speed = {kArithmeticUnit, 1, speed.latency};
  speed.instructions = parts + merges;
  speed.cycles = speed.cycles * parts + merges * kDual;
  speed.latency *= std::min((parts + 2) / 3, 4) + merges;
  return speed;
}

void Scoreboard::begin(const Chip& chip) {
  if (window_.empty()) {
    start_ = chip.cost_named("register_start");
    issue_ = chip.cost_named("register_issue");
    loop_ = chip.cost_named("register_loop");
    barrier_ = chip.cost_named("register_barrier");
    window_.resize(chip.cost_named("register_window"));
  }
  front_ = end_;
}

}  // namespace ascendc_sim::simd
