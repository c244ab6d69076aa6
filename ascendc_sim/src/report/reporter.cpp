#include "report/reporter.h"

#include <unistd.h>

#include <cerrno>
#include <utility>

namespace ascendc_sim {
namespace {

constexpr size_t kMostFindings = 200;

}  // namespace

Json begin_record(const char* type) {
  Json record;
  record.begin_object().field("type", type);
  return record;
}

void Reporter::send(Json& record) const {
  const std::string line = record.end_object().text() + '\n';
  for (size_t sent = 0; sent < line.size();) {
    const ssize_t written = write(settings_.report_fd, line.data() + sent, line.size() - sent);
    if (written < 0 && errno != EINTR) return;
    if (written > 0) sent += written;
  }
}

std::optional<size_t> Reporter::count(const char* code, Site site, uint64_t variant, std::optional<uint32_t> core) {
  Tally& repeats = seen_.try_emplace({code, site.file, site.line, variant}, Tally{seen_.size()}).first->second;
  latest_ = &repeats;
  if (core) repeats.cores.insert(*core);
  if (++repeats.count > 1 || repeats.id >= kMostFindings) return std::nullopt;
  return repeats.id;
}

void Reporter::mark_fatal() {
  if (latest_ == nullptr || std::exchange(latest_->is_fatal, true)) return;
  Json record = begin_record("fatal");
  send(record.field("id", latest_->id));
}

void Reporter::send_repeat_counts() {
  for (auto& [key, repeats] : seen_) {
    if (repeats.count == repeats.sent || repeats.id >= kMostFindings) continue;
    repeats.sent = repeats.count;
    Json record = begin_record("repeats");
    send(record.field("id", repeats.id).field("count", repeats.count).field("cores", repeats.cores.size()));
  }
}

}  // namespace ascendc_sim
