#include "timing/tape.h"

#include <algorithm>
#include <utility>

namespace ascendc_sim {
namespace {

// Shorter repetitions are left alone, so that the loop around them is found.
constexpr uint32_t kLeastMatched = 512;

}  // namespace

void TapeWriter::add_new(uint64_t head, uint64_t size, int64_t pitch, int64_t advance) {
  TimedStep step(TimedStep::Op{});
  step.head_ = head, step.size_ = size, step.pitch_ = pitch, step.advance_ = advance;
  if (expected_ != nullptr) end_stretch();
  std::vector<TimedStep>& steps = tape_.steps;
  if (period_ != 0 && steps[steps.size() - period_] == step) {
    ++matched_;
  } else {
    period_ = guess_period(step);
    matched_ = period_ != 0;
  }
  steps.push_back(step);
  seen_[step.hash() >> 54] = steps.size();
  if (matched_ < std::max(period_, kLeastMatched)) return;

  const uint32_t period = period_, count = matched_ + period, first = steps.size() - count;
  steps.erase(steps.begin() + first + period, steps.end());
  if (first > first_loose_) tape_.stretches.push_back({first_loose_, first - first_loose_, first - first_loose_});
  tape_.stretches.push_back({first, period, count});
  loop_begin_ = &steps[first];
  loop_end_ = loop_begin_ + period;
  expected_ = loop_begin_ + count % period;
}

// The distance to where the guess last failed in just this way, or else to the latest equal step.
uint32_t TapeWriter::guess_period(const TimedStep& step) {
  const uint32_t here = tape_.steps.size();
  const uint32_t failed = std::exchange(seen_[(step.hash() + matched_ + 1) * TimedStep::kMixer >> 54], here + 1);
  for (const uint32_t place : {failed, seen_[step.hash() >> 54]}) {
    if (place > first_loose_ && place <= here && tape_.steps[place - 1] == step) return here + 1 - place;
  }
  return 0;
}

void TapeWriter::end_stretch() {
  const uint32_t loose = tape_.steps.size() - first_loose_;
  if (expected_ != nullptr) {
    tape_.stretches.back().count += turned_;
  } else if (loose > 0) {
    tape_.stretches.push_back({first_loose_, loose, loose});
  }
  expected_ = nullptr;
  turned_ = period_ = matched_ = 0;
  first_loose_ = tape_.steps.size();
}

Tape TapeWriter::take() {
  end_stretch();
  // A copy fits exactly, and leaves the room here.
  Tape taken = tape_;
  tape_.steps.clear();
  tape_.stretches.clear();
  first_loose_ = 0;
  return taken;
}

}  // namespace ascendc_sim
