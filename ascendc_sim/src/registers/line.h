// One call in the source of a vector function, reached by one path, with what it has done in the running function.
#pragma once

#include <list>

#include "machine/launch.h"
#include "machine/unwritten.h"
#include "registers/bits.h"
#include "registers/speeds.h"

namespace ascendc_sim::simd {

// The letters of Call::roles, in this order. Registers and masks come first.
enum Role : uint8_t { kD, kE, kP, kQ, kA, kB, kM, kF, kG, kX, kN, kT, kS, kU, kUnused, kRoles };

template <typename T>
struct Few {
  void add(T item) { items[count++] = item; }
  const T* begin() const { return items; }
  const T* end() const { return items + count; }

  T items[7];
  uint8_t count = 0;
};

// The bytes of one buffer that a line has loaded or stored.
struct Touched {
  void add(Range range) {
    if (!ranges.empty() && ranges.back().begin <= range.begin && range.begin <= ranges.back().end) {
      ranges.back().end = std::max(ranges.back().end, range.end);
    } else {
      add_apart(range);
    }
  }
  void add_apart(Range range);
  void merge();

  uint32_t buffer;
  bool has_passed_cause;
  size_t merged;  // the number of ranges after the latest merge
  std::vector<Range> ranges;
};

struct Line {
  Line(const Call& call, Site at, uint64_t path, uint32_t nth, const Chip& chip);

  Origin origin() const { return {name, site}; }

  // One for each code and buffer, however often the line runs.
  template <typename Describe>
  const Provenance* blame(const char* code, uint32_t buffer, Describe describe) {
    for (const Cause& known : causes_) {
      if (known.culprit.code == code && known.provenance.buffer == buffer) return &known.provenance;
    }
    return add_cause(code, buffer, describe);
  }
  const Provenance* blame(const char* code) {
    return blame(code, 0, [](Finding&) {});
  }
  const Provenance* pass_on(const Provenance& provenance);
  Occasion occasion() const;

  const char* name;
  Site site;
  uint64_t key;
  uint32_t number;
  Op op;
  Element element;  // in memory
  Speed speed;
  int spacing, lanes;
  Few<Role> roles, inputs, outputs;
  Line* successor = nullptr;
  bool is_out_of_order = false;  // and has been reported for it

  uint32_t calls = 0;
  int64_t enabled_lanes = 0;
  double conflicts = 0;

  // The buffer that its pointer is taken to come from.
  Range extent = {};
  bool is_held = false;
  Touched* current = nullptr;
  std::vector<Touched> touched;
  size_t buffers = 0;                           // how many of those count
  int64_t latest = 0, stride = 0, reached = 0;  // where its latest access began, after what step, and where it ended

 private:
  struct Cause {
    Provenance provenance;
    Culprit culprit;
  };

  const Provenance* add_cause(const char* code, uint32_t buffer, std::function<void(Finding&)> describe);

  std::list<Cause> causes_;
  std::list<Provenance> passed_on_;
};

}  // namespace ascendc_sim::simd
