// Not ACL. Around each call, the notebook's worker asks which bytes of its arrays the call writes.
#include "machine/device_memory.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

// Rows of begin, length, count and step, so that a strided store of any size is one row.
void write_runs(Json& json, const RangeSet& set) {
  int64_t begin = 0, length = 0, count = 0, step = 0;
  json.begin_array();
  for (const auto& [from, to] : set.ranges()) {
    if (count == 1) step = from - begin;
    if (count > 0 && to - from == length && from == begin + count * step) {
      ++count;
      continue;
    }
    if (count > 0) json.row(begin, length, count, step);
    begin = from, length = to - from, count = 1;
  }
  if (count > 0) json.row(begin, length, count, step);
  json.end_array();
}

}  // namespace
}  // namespace ascendc_sim

using namespace ascendc_sim;

extern "C" void ascendc_sim_watch_changes() { watch_changes(); }

extern "C" void ascendc_sim_report_changes() {
  Json record = begin_record("changes");
  record.field("copied_bytes", bytes_copied_since_watch()).key("allocations").begin_array();
  for (const auto& [address, allocation] : allocations()) {
    if (!allocation.changed || allocation.changed->empty()) continue;
    write_runs(record.begin_object().field("address", address).key("runs"), *allocation.changed);
    record.end_object();
  }
  send_record(record.end_array());
}
