#include "machine/finding.h"

#include <unistd.h>

#include "machine/instruction.h"
#include "machine/machine.h"

namespace ascendc_sim {

Finding::Finding(const char* code, Site site, uint64_t variant) {
  const Core* core = running_core;
  const std::optional<size_t> id =
      the_machine().reporter.count(code, site, variant, core != nullptr ? std::optional(core->id) : std::nullopt);
  if (!id) return;

  record_ = begin_record("finding");
  record_->field("id", *id).field("code", code);
  // The first of these places that lies in the learner's source becomes the finding's line.
  record_->key("places").begin_array().value(site);
  for (const Site& frame : call_stack()) record_->value(frame);
  if (core != nullptr) {
    for (const Site& frame : core->launch->host_stack) record_->value(frame);
  }
  record_->end_array();
  if (core != nullptr) record_->field("core", core->index);
  record_->key("values").begin_object();
}

Finding::Finding(const char* code, const Instruction& instruction, uint64_t variant)
    : Finding(code, instruction.site, variant) {
  if (record_) with("call", name_of_call(instruction.name)).with("visit", instruction.visit);
}

Finding::~Finding() {
  if (record_) the_machine().reporter.send(record_->end_object());
}

void abandon_run() {
  the_machine().reporter.mark_fatal();
  the_machine().reporter.send_repeat_counts();
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace ascendc_sim
