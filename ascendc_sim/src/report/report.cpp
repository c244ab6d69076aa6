#include "report/report.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>
#include <tuple>

#include "machine/instruction.h"
#include "machine/launch.h"
#include "machine/settings.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostFindings = 200;

struct Tally {
  size_t id;
  uint64_t count = 0;
  uint64_t sent = 1;
  std::set<uint32_t> cores = {};
};

using FindingKey = std::tuple<std::string_view, const char*, uint32_t, uint64_t>;

// Never destroyed: findings are still made while the process exits.
std::map<FindingKey, Tally>& seen() {
  static auto* findings = new std::map<FindingKey, Tally>;
  return *findings;
}

}  // namespace

void write_json(Json& json, const Site& site) {
  json.begin_object();
  Dl_info module;
  if (site.line != 0) {
    json.field("file", site.file).field("line", site.line);
  } else if (site.file != nullptr && dladdr(site.file, &module) != 0) {
    // One byte back is inside the call; the return address itself may belong to the next line.
    json.field("module", module.dli_fname).field("offset", site.file - static_cast<const char*>(module.dli_fbase) - 1);
  }
  json.end_object();
}

Json begin_record(const char* type) {
  Json record;
  record.begin_object().field("type", type);
  return record;
}

void send_record(Json& record) {
  const std::string line = record.end_object().text() + '\n';
  for (size_t sent = 0; sent < line.size();) {
    const ssize_t written = write(settings().report_fd, line.data() + sent, line.size() - sent);
    if (written < 0 && errno != EINTR) return;
    if (written > 0) sent += written;
  }
}

std::vector<Site> call_stack() {
  void* frames[48];
  const int depth = backtrace(frames, std::size(frames));
  std::vector<Site> stack;
  for (int i = 0; i < depth; ++i) stack.push_back({static_cast<const char*>(frames[i]), 0});
  return stack;
}

Finding::Finding(const char* code, Site site, uint64_t variant) {
  Tally& repeats = seen().try_emplace({code, site.file, site.line, variant}, Tally{seen().size()}).first->second;
  if (running_core != nullptr) repeats.cores.insert(running_core->id);
  if (++repeats.count > 1 || repeats.id >= kMostFindings) return;

  record_ = begin_record("finding");
  record_->field("id", repeats.id).field("code", code);
  // The first of these places that lies in the learner's source becomes the finding's line.
  record_->key("places").begin_array().value(site);
  for (const Site& frame : call_stack()) record_->value(frame);
  if (running_core != nullptr) {
    for (const Site& frame : running_core->launch->host_stack) record_->value(frame);
  }
  record_->end_array();
  if (running_core != nullptr) record_->field("core", running_core->index);
  record_->key("values").begin_object();
}

Finding::Finding(const char* code, const Instruction& instruction, uint64_t variant)
    : Finding(code, instruction.site, variant) {
  with("call", instruction.name).with("visit", instruction.visit);
}

Finding::~Finding() {
  if (record_) send_record(record_->end_object());
}

void send_repeat_counts() {
  for (auto& [key, repeats] : seen()) {
    if (repeats.count == repeats.sent || repeats.id >= kMostFindings) continue;
    repeats.sent = repeats.count;
    Json record = begin_record("repeats");
    send_record(record.field("id", repeats.id).field("count", repeats.count).field("cores", repeats.cores.size()));
  }
}

void forget_findings() { seen().clear(); }

void abandon_run() {
  send_repeat_counts();
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace ascendc_sim
