#include "checks/core/constants.h"

namespace ascendc_sim {

bool ConstantResults::list_dependencies(const Instruction& instruction, const Instruction::Dependency& depends) {
  if (instruction.ignores_sources) return true;
  const auto is_packed = [](const Access& each) { return each.count == 1 && each.contained; };
  if (!instruction.lanewise || !std::all_of(instruction.begin(), instruction.end(), is_packed)) return false;
  const std::string_view name = instruction.name;
  const Access &dst = instruction.begin()[0], &a = instruction.begin()[1];
  if (name == "Not" && !dst.hull.overlaps(a.hull)) {
    std::tie(negated_, negation_, negated_at_) = std::tie(a.hull, dst.hull, instruction.time);
    return false;
  }
  const bool is_integer = dst.dtype != DType::Half && dst.dtype != DType::Float;
  if (instruction.end() - instruction.begin() != 3 || !(is_integer || name == "And" || name == "Or")) return false;
  const Access& b = instruction.begin()[2];
  if (name == "Sub") return a.hull.begin == b.hull.begin;
  if (name != "And" && name != "Or" && name != "Mul") return false;

  const auto are_complements = [&](const Access& plain, const Access& other) {
    return negated_.covers(plain.hull) && other.hull.begin - negation_.begin == plain.hull.begin - negated_.begin;
  };
  if (name != "Mul" && negated_at_ + 1 == instruction.time && (are_complements(a, b) || are_complements(b, a)))
    return true;
  const uint8_t decisive = name == "Or" ? 0xFF : 0;
  const auto decides = [&](const Access& source, int64_t at) {
    const uint8_t* bytes = instruction.core.bytes_of(source.memory) + source.hull.begin + at;
    return std::all_of(bytes, bytes + source.element, [&](uint8_t each) { return each == decisive; });
  };
  for (int64_t at = 0; at < std::min({dst.hull.size(), a.hull.size(), b.hull.size()}); at += dst.element) {
    const auto lane_of = [&](const Access& each) {
      return Range{each.hull.begin + at, each.hull.begin + at + each.element};
    };
    const bool b_decides = decides(b, at), a_decides = !b_decides && decides(a, at);
    if (!b_decides) depends(lane_of(dst), a, lane_of(a));
    if (!a_decides) depends(lane_of(dst), b, lane_of(b));
  }
  return true;
}

}  // namespace ascendc_sim
