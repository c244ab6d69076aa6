#include "machine/probes.h"

#include "ascendc_sim/debug.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

struct Cut {
  Occasion occasion;
  int64_t value;
  int bits;
  std::string_view field;  // empty if only its position is known
};

// A stride between rows does nothing in an instruction of one row, so only that instruction can judge it.
void judge(const Cut& cut, const Instruction& instruction) {
  const bool may_be_unused = cut.field.empty() || cut.field.substr(0, 3) == "src" || cut.field.substr(0, 3) == "dst";
  const bool has_rows =
      std::any_of(instruction.begin(), instruction.end(), [](const Access& each) { return each.count > 1; });
  Finding(may_be_unused && !has_rows ? "bad-parameter.cut-unused" : "bad-parameter.cut", cut.occasion)
      .with("field", cut.field.empty() ? term("a-parameter") : Name(cut.field.data()))
      .with("value", cut.value)
      .with("bits", cut.bits)
      .with("kept", cut.value & ((1 << cut.bits) - 1))
      .with("other", instruction.core.launch->origins[instruction.origin]);
}

}  // namespace

bool is_poll(const Core& core, const Access& access) {
  return core.waiting_loops != 0 && access.is_global() && !access.writes() && access.hull.size() <= kMostPolledBytes;
}

void attend_to_probes(const Instruction& instruction) {
  Core& core = instruction.core;
  if (std::any_of(instruction.begin(), instruction.end(), [&](const Access& each) { return is_poll(core, each); }))
    let_others_run(instruction.name, instruction.site);
  if (!core.has_cut_value || instruction.pipe == PIPE_S) return;
  // The narrow fields of vector instructions have 8 bits.
  const Cut& cut = *core.parts.get<std::optional<Cut>>();
  if (instruction.kind == Instruction::Kind::Vector && cut.bits != 8) return;
  if (cut.field.substr(0, 5) == "block" && std::string_view(instruction.name).substr(0, 8) != "DataCopy") return;
  core.has_cut_value = false;
  judge(cut, instruction);
}

WaitingLoop::WaitingLoop() {
  if (running_core != nullptr) ++running_core->waiting_loops;
}

WaitingLoop::~WaitingLoop() {
  if (running_core != nullptr) --running_core->waiting_loops;
}

void note_cut(int64_t value, int bits, const char* field, Site site) {
  if (running_core == nullptr) return;
  running_core->parts.get<std::optional<Cut>>() = Cut{{"", site}, value, bits, field};
  running_core->has_cut_value = true;
}

void note_wrap(uint32_t a, uint32_t b, Site site) {
  Finding("overflow.index", site).with("a", a).with("b", b).with("product", a * b);
}

bool note_dropped_assertion(const char* condition, Site site) {
  Finding("crash.dropped-assertion", site).with("condition", condition);
  return true;
}

}  // namespace ascendc_sim
