#include "registers/step.h"

#include "base/settings.h"

namespace ascendc_sim::simd {

Tracked::Tracked() : unwritten(kAllBits), cause(nullptr), ready(0), newest_load(0) {}
Register::Register() { std::memset(bytes, kPoison, sizeof bytes); }
Predicate::Predicate() : bits(kNoBits) {}
Stream::Stream() : block(-1), other_block(-1), end(-1) {}

void join(Vector& vector, const Register* halves, Element element) {
  with_size(spacing_of(element), [&](auto part) {
    for (size_t i = 0; i < 2 * kRegisterBytes / sizeof part; ++i)
      std::memcpy(vector.bytes + i * sizeof part, halves[i % 2].bytes + i / 2 * sizeof part, sizeof part);
  });
  vector.unwritten = halves[0].unwritten | halves[1].unwritten;
}

void split(Register* halves, const Vector& vector, Element element) {
  with_size(spacing_of(element), [&](auto part) {
    for (size_t i = 0; i < 2 * kRegisterBytes / sizeof part; ++i)
      std::memcpy(halves[i % 2].bytes + i / 2 * sizeof part, vector.bytes + i * sizeof part, sizeof part);
  });
  halves[0].unwritten = halves[1].unwritten = vector.unwritten;
}

void fill(Vector& vector, const void* value, Element element) {
  uint64_t word;
  with_size(element.bytes, [&](auto each) {
    std::memcpy(&each, value, sizeof each);
    word = each * (~uint64_t{0} / static_cast<decltype(each)>(-1));
  });
  for (size_t i = 0; i < sizeof vector.bytes / sizeof word; ++i) vector.set(i, word);
  vector.unwritten = kNoBits;
}

void weave(Vector (&results)[2], const Vector& a, const Vector& b, Element element, bool parts) {
  const int spacing = spacing_of(element), lanes = lanes_of(element), half = lanes / 2;
  const Vector* const sources[] = {&a, &b};
  // Lane i of one of the two apart, and its place in the two that are woven.
  const auto each_lane = [&](auto move) {
    for (int woven = 0; woven < 2; ++woven) {
      for (int apart = 0; apart < 2; ++apart) {
        const Vector& from = *sources[parts ? woven : apart];
        Vector& to = results[parts ? apart : woven];
        for (int i = 0; i < half; ++i)
          parts ? move(to, woven * half + i, from, 2 * i + apart) : move(to, 2 * i + apart, from, woven * half + i);
      }
    }
  };
  with_size(element.bytes, [&](auto zero) {
    each_lane([](Vector& to, int i, const Vector& from, int j) { to.set(i, from.get<decltype(zero)>(j)); });
  });
  results[0].unwritten = results[1].unwritten = kNoBits;
  if (!any(a.unwritten | b.unwritten)) return;
  each_lane([&](Vector& to, int i, const Vector& from, int j) {
    add_bits(to.unwritten, i * spacing, bits_at(from.unwritten, j * spacing, spacing));
  });
}

void Step::blend(const Vector& result, const Bits& on, const Bits& doubt, Role role) const {
  Register halves[2];
  if (call.dst.registers == 2) split(halves, result, call.dst);
  for (int i = 0; i < call.dst.registers; ++i) {
    Register& target = as<Register>(role)[i];
    const uint8_t* bytes = call.dst.registers == 2 ? halves[i].bytes : result.bytes;
    if (!call.merges) std::memset(target.bytes, 0, kRegisterBytes);
    for (int word = 0; word < kWords; ++word)
      copy_where(target.bytes + word * kWordBits, bytes + word * kWordBits, on.words[word]);
    target.unwritten = (result.unwritten & on) | (call.merges ? target.unwritten & ~on : kNoBits) | doubt;
  }
}

}  // namespace ascendc_sim::simd
