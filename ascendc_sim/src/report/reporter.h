// The report: one JSON record a line, written as things happen, so that a killed run loses nothing.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "base/settings.h"
#include "report/sites.h"

namespace ascendc_sim {

Json begin_record(const char* type);

class Reporter {
 public:
  explicit Reporter(const Settings& settings) : settings_(settings) {}

  void send(Json& record) const;

  // Counts a finding. Gives its id if it is to be sent, which a repeat is not.
  std::optional<size_t> count(const char* code, Site site, uint64_t variant, std::optional<uint32_t> core);
  size_t findings() const { return seen_.size(); }
  void send_repeat_counts();
  // The run does not go on as it would without the latest finding, so that one cannot be allowed.
  void mark_fatal();
  void forget_findings() {
    seen_.clear();
    latest_ = nullptr;
  }

 private:
  struct Tally {
    size_t id;
    uint64_t count = 0;
    uint64_t sent = 1;
    bool is_fatal = false;
    std::set<uint32_t> cores = {};
  };

  const Settings& settings_;
  std::map<std::tuple<std::string_view, const char*, uint32_t, uint64_t>, Tally> seen_;
  Tally* latest_ = nullptr;
};

}  // namespace ascendc_sim
