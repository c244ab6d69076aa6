// One register call while it is carried out, and the functions that do so.
#pragma once

#include "ascendc_sim/registers/modes.h"
#include "registers/line.h"

namespace ascendc_sim::simd {

class Memory;

inline int spacing_of(Element element) { return element.bytes / element.registers; }
inline int lanes_of(Element element) { return kRegisterBytes / spacing_of(element); }

// The elements of a RegTensor, one after another. `unwritten` is laid out as a mask is.
struct Vector {
  template <typename T>
  T get(int lane) const {
    T value;
    std::memcpy(&value, bytes + lane * sizeof(T), sizeof(T));
    return value;
  }
  template <typename T>
  void set(int lane, T value) {
    std::memcpy(bytes + lane * sizeof(T), &value, sizeof(T));
  }

  bool lacks(int lane, int spacing) const { return bits_at(unwritten, lane * spacing, spacing) != 0; }
  void spoil(int lane, int spacing) { add_bits(unwritten, lane * spacing, low_bits_of_word(spacing)); }

  alignas(32) uint8_t bytes[2 * kRegisterBytes];
  Bits unwritten;
};

// Calls `visit` with a zero of the unsigned type that has so many bytes.
template <typename Visit>
void with_size(int bytes, Visit visit) {
  bytes == 4 ? visit(uint32_t{}) : bytes == 2 ? visit(uint16_t{}) : bytes == 1 ? visit(uint8_t{}) : visit(uint64_t{});
}

// Lane i of `to` is lane `source_of(i)` of `from`, or 0 if that is negative.
template <typename Source>
void pick_lanes(Vector& to, const Vector& from, Element element, Source source_of) {
  const int spacing = spacing_of(element), lanes = lanes_of(element);
  with_size(element.bytes, [&](auto zero) {
    for (int i = 0; i < lanes; ++i) to.set(i, source_of(i) < 0 ? zero : from.get<decltype(zero)>(source_of(i)));
  });
  to.unwritten = kNoBits;
  if (!any(from.unwritten)) return;
  for (int i = 0; i < lanes; ++i) {
    if (source_of(i) >= 0)
      add_bits(to.unwritten, i * spacing, bits_at(from.unwritten, source_of(i) * spacing, spacing));
  }
}

// The lanes of `a` and then `b` become those of the two results in turn; or, if it `parts`, the other way round.
void weave(Vector (&results)[2], const Vector& a, const Vector& b, Element element, bool parts);

void join(Vector& vector, const Register* halves, Element element);
void split(Register* halves, const Vector& vector, Element element);
void fill(Vector& vector, const void* value, Element element);

// What a core's vector unit keeps from call to call.
struct UnitState {
  int64_t count = 0;  // the register AR: bytes that Squeeze has kept
  int64_t squeezed = 0;
  const Line* unstored_squeeze = nullptr;
  int shortest_mask = kRegisterBytes;  // in bits, of those made in this function that are not empty
};

struct Step {
  template <typename T>
  T* as(Role role) const {
    return reinterpret_cast<T*>(words[role]);
  }
  bool has(Role role) const { return words[role] != 0; }
  Predicate& mask(Role role) const { return *as<Predicate>(role); }

  void read(Vector& vector, Role role, Element element) const {
    const Register* source = as<Register>(role);
    if (element.registers == 2) return join(vector, source, element);
    std::memcpy(vector.bytes, source->bytes, kRegisterBytes);
    vector.unwritten = source->unwritten;
  }
  // A register, or else the scalar in every lane.
  void read_second(Vector& vector) const {
    has(kB) ? read(vector, kB, call.second) : fill(vector, as<void>(kS), call.second);
  }

  Bits enabled(int spacing) const { return has(kM) ? spread(mask(kM).bits, spacing) : kAllBits; }
  // The lanes of which nobody knows whether they are enabled.
  Bits doubtful(int spacing) const { return has(kM) ? spread(mask(kM).unwritten, spacing) : kNoBits; }

  // Writes every lane.
  void assign(const Vector& result, Role role = kD) const {
    Register* target = as<Register>(role);
    if (call.dst.registers == 2) return split(target, result, call.dst);
    std::memcpy(target->bytes, result.bytes, kRegisterBytes);
    target->unwritten = result.unwritten;
  }
  // The other lanes become 0, or stay.
  void assign_where(const Vector& result, const Bits& on, const Bits& doubt, Role role = kD) const {
    any(~on | doubt) ? blend(result, on, doubt, role) : assign(result, role);
  }
  void assign_masked(const Vector& result, Role role = kD) const {
    const int spacing = spacing_of(call.dst);
    assign_where(result, enabled(spacing), doubtful(spacing), role);
  }
  void blend(const Vector& result, const Bits& on, const Bits& doubt, Role role) const;

  Finding report(const char* code) const { return Finding(code, line.occasion()); }

  const Call& call;
  Line& line;
  Core& core;
  Memory& memory;
  UnitState& unit;
  int64_t words[kRoles] = {};
  const Provenance* cause = nullptr;  // of the unwritten lanes that it reads or makes
  uint32_t newest_load = 0;           // that its sources depend on
  double extra_cycles = 0;
};

namespace operations {
#define ASC_OPERATION(name, function, speed) void function(Step& step);
#include "ascendc_sim/registers/operations.def"
#undef ASC_OPERATION
}  // namespace operations

}  // namespace ascendc_sim::simd
