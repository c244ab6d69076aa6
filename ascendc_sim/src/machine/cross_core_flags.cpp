#include "machine/cross_core_flags.h"

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostSignals = 15;

struct FlagUsers {
  Site own = {};
  Origin hidden = {};
};

FlagUsers& users_of(const Core& core, int id) {
  return core.launch->parts.get<std::array<FlagUsers, kCrossCoreFlags>>()[id];
}

// In modes 0 and 1 a core waits for its own signal too.
struct OwnUse {
  int mode = 0;
  int unawaited = 0;
  Site site = {};
};

OwnUse& own_use_of(const Core& core, int id) { return core.parts.get<std::array<OwnUse, kCrossCoreFlags>>()[id]; }

void report_shared(int id, const FlagUsers& users) {
  Finding("cross-core.shared-id", users.own).with("id", id).with("other", users.hidden);
}

}  // namespace

void check_kernel_type(const Core& core, Origin origin) {
  const KernelInfo& kernel = core.launch->kernel;
  if (!kernel.is_vector_only && !kernel.is_cube_only) return;
  Finding("cross-core.kernel-type", origin.site)
      .with("call", origin.call)
      .with("kind", kernel.is_cube_only ? term("cube") : term("vector"))
      .with("qualifier", kernel.is_cube_only ? "__mix__(1, 0)" : "__mix__(0, 1)")
      .with("type", kernel.is_cube_only ? "KERNEL_TYPE_MIX_AIC_1_0" : "KERNEL_TYPE_MIX_AIV_1_0");
}

void note_own_wait(const Core& core, int id) {
  OwnUse& use = own_use_of(core, id);
  if (use.unawaited > 0) --use.unawaited;
}

void note_own_flag(const Core& core, int mode, pipe_t pipe, int id, Site site) {
  const KernelInfo& kernel = core.launch->kernel;
  if (!core.has_pipe(pipe)) {
    Finding("cross-core.absent-pipe", site)
        .with("id", id)
        .with("pipe", name_of(pipe))
        .with("core", core.launch->name_of_core(core.id));
  }
  if (mode == kPairMode) {
    if (kernel.cubes_per_block != 1 || kernel.vectors_per_block != 2) Finding("cross-core.pair-mode", site);
    return;
  }
  OwnUse& use = own_use_of(core, id);
  if (use.unawaited > 0 && use.mode != mode)
    Finding("cross-core.mode-changed", site).with("id", id).with("other", use.site);
  use = {mode, use.unawaited + (mode != 2), site};
  if (mode == 0) {
    check_kernel_type(core, {"CrossCoreSetFlag", site});
  } else if (kernel.cubes_per_block == 0 || kernel.vectors_per_block == 0) {
    Finding("cross-core.mode", site).with("mode", mode);
  }
  FlagUsers& users = users_of(core, id);
  users.own = site;
  if (users.hidden.call != nullptr) report_shared(id, users);
}

void note_hidden_flags(const Core& core, int first, int last, Origin origin) {
  for (int id = first; id <= last; ++id) {
    FlagUsers& users = users_of(core, id);
    if (std::exchange(users.hidden, origin).call == nullptr && users.own.file != nullptr) report_shared(id, users);
  }
}

void check_backlog(int id, size_t signals, Site site) {
  if (signals == kMostSignals + 1) Finding("cross-core.backlog", site).with("id", id).with("most", kMostSignals);
}

}  // namespace ascendc_sim
