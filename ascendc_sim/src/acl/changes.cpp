// Not ACL. Around each call, the notebook's worker asks which bytes of its arrays the call writes.
#include "machine/device_memory.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

// Equal stretches a constant step apart, so that a strided store of any size is one.
struct Stripes {
  int64_t begin, length, count = 1, step = 0;
};

void write_stripes(Json& json, const RangeSet& set) {
  std::vector<Stripes> all;
  for (const auto& [from, to] : set.ranges()) {
    if (!all.empty()) {
      Stripes& last = all.back();
      if (last.count == 1) last.step = from - last.begin;
      if (to - from == last.length && from == last.begin + last.count * last.step) {
        ++last.count;
        continue;
      }
    }
    all.push_back({from, to - from});
  }
  json.column("begin", all, &Stripes::begin).column("length", all, &Stripes::length);
  json.column("count", all, &Stripes::count).column("step", all, &Stripes::step);
}

}  // namespace
}  // namespace ascendc_sim

using namespace ascendc_sim;

extern "C" void ascendc_sim_watch_changes() { device_memory().watch_changes(); }

extern "C" void ascendc_sim_report_changes() {
  Json record = begin_record("changes");
  record.field("copied_bytes", device_memory().bytes_copied_since_watch()).key("allocations").begin_array();
  for (const auto& [address, allocation] : device_memory().allocations()) {
    if (!allocation.changed || allocation.changed->empty()) continue;
    write_stripes(record.begin_object().field("address", address), *allocation.changed);
    record.end_object();
  }
  the_machine().reporter.send(record.end_array());
}
