#include "registers/line.h"

namespace ascendc_sim::simd {
namespace {

bool reads_its_result(const Call& call) {
  return call.merges || call.op == Op::MulAddDst || call.op == Op::MulDstAdd || call.op == Op::Histogram;
}

}  // namespace

void Touched::add_apart(Range range) {
  ranges.push_back(range);
  if (ranges.size() > 2 * merged + 256) merge();
}

void Touched::merge() {
  std::sort(ranges.begin(), ranges.end(), [](Range a, Range b) { return a.begin < b.begin; });
  merged = 0;
  for (const Range range : ranges) {
    if (merged > 0 && range.begin <= ranges[merged - 1].end) {
      ranges[merged - 1].end = std::max(ranges[merged - 1].end, range.end);
    } else {
      ranges[merged++] = range;
    }
  }
  ranges.resize(merged);
}

Line::Line(const Call& call, Site at, uint64_t path, uint32_t nth, const Chip& chip)
    : name(call.name),
      site(at),
      key(path),
      number(nth),
      op(call.op),
      element(call.src),
      speed(speed_of(call, chip)),
      spacing(std::max(call.src.bytes / call.src.registers, call.dst.bytes / call.dst.registers)),
      lanes(kRegisterBytes / spacing) {
  for (const char* letter = call.roles; *letter != 0; ++letter) {
    const auto role = static_cast<Role>(std::string_view("depqabmfgxntsu_").find(*letter == 'r' ? 'p' : *letter));
    roles.add(role);
    if (role <= kG) (role <= kQ ? outputs : inputs).add(role);
  }
  if (reads_its_result(call)) inputs.add(kD);
}

// Its instruction is still to be announced.
Occasion Line::occasion() const {
  const std::vector<uint32_t>& visits = running_core->visits;
  const uint32_t origin = running_core->launch->origin_of(name, site);
  Occasion now(name, site, origin < visits.size() ? visits[origin] : 0);
  ++now.instruction;
  return now;
}

const Provenance* Line::add_cause(const char* code, uint32_t buffer, std::function<void(Finding&)> describe) {
  Cause& cause = causes_.emplace_back(Cause{{buffer}, {code, occasion(), std::move(describe)}});
  cause.provenance.culprit = &cause.culprit;
  return &cause.provenance;
}

const Provenance* Line::pass_on(const Provenance& provenance) {
  for (const Provenance& known : passed_on_) {
    if (known.culprit == provenance.culprit && known.buffer == provenance.buffer) return &known;
  }
  return &passed_on_.emplace_back(provenance);
}

}  // namespace ascendc_sim::simd
