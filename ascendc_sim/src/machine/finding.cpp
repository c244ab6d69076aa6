#include "machine/finding.h"

#include <unistd.h>

#include "machine/attempt.h"
#include "machine/machine.h"
#include "machine/threads.h"

namespace ascendc_sim {

namespace {

struct CallersByOrigin : std::map<uint32_t, std::vector<Site>> {};

std::vector<Site> callers_of(const Core* core) {
  std::vector<Site> callers = call_stack();
  if (core != nullptr) callers.insert(callers.end(), core->launch->host_stack.begin(), core->launch->host_stack.end());
  return callers;
}

Json begin_finding(size_t id, const char* code, Site site, const std::vector<Site>& callers) {
  Json record = begin_record("finding");
  // The first of these places that lies in the learner's source becomes the finding's line.
  record.field("id", id).field("code", code).key("places").begin_array().value(site);
  for (const Site& frame : callers) record.value(frame);
  return std::move(record.end_array());
}

uint32_t number_of(const Instruction& instruction) {
  return instruction.time != 0 ? instruction.time : instruction.core.clock + 1;
}

void add_core(Json& record, int64_t index, CoreKind kind, uint32_t instruction) {
  record.field("core", index).field("cube", kind == CoreKind::Cube);
  if (the_machine().settings.steps > 0) record.field("instruction", instruction);
  if (running_core != nullptr && running_core->threads != nullptr) running_core->threads->name_running(record);
}

}  // namespace

Occasion::Occasion(const char* name, Site at, uint32_t nth)
    : call(name),
      site(at),
      visit(nth),
      core(running_core->id),
      core_index(running_core->index),
      core_kind(running_core->kind),
      instruction(running_core->clock),
      findings_before(the_machine().reporter.findings()) {
  Launch& launch = *running_core->launch;
  std::vector<Site>& known = launch.parts.get<CallersByOrigin>()[launch.origin_of(name, at)];
  if (known.empty()) known = callers_of(running_core);
  callers = &known;
}

Occasion::Occasion(const Instruction& of) : Occasion(of.name, of.site, of.visit) { instruction = number_of(of); }

Finding::Finding(const char* code, Site site, uint64_t variant) : Finding(code, site, variant, nullptr) {}

Finding::Finding(const char* code, Site site, uint64_t variant, const Instruction* instruction) {
  if (gives_up_part()) return;
  const Core* core = running_core;
  if (core != nullptr) core->launch->has_findings = true;
  const std::optional<size_t> id =
      the_machine().reporter.count(code, site, variant, core != nullptr ? std::optional(core->id) : std::nullopt);
  if (!id) return;
  record_ = begin_finding(*id, code, site, callers_of(core));
  if (core != nullptr)
    add_core(*record_, core->index, core->kind, instruction != nullptr ? number_of(*instruction) : core->clock);
  record_->key("values").begin_object();
}

Finding::Finding(const char* code, const Occasion& occasion, uint64_t variant) {
  if (gives_up_part()) return;
  if (running_core != nullptr) running_core->launch->has_findings = true;
  const std::optional<size_t> id = the_machine().reporter.count(code, occasion.site, variant, occasion.core);
  if (!id) return;
  record_ = begin_finding(*id, code, occasion.site, *occasion.callers);
  add_core(*record_, occasion.core_index, occasion.core_kind, occasion.instruction);
  record_->field("before", occasion.findings_before).key("values").begin_object();
  with("call", name_of_call(occasion.call)).with("visit", occasion.visit);
}

Finding::Finding(const char* code, const Instruction& instruction, uint64_t variant)
    : Finding(code, instruction.site, variant, &instruction) {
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
