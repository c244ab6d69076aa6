// The manual's rules for the sixteen hardware flags between cores. Shipped programs break some, so none stops a core.
#pragma once

#include "machine/launch.h"

namespace ascendc_sim {

constexpr int kCrossCoreFlags = 16;
// Between the cube core and one vector core. It has sixteen flags of its own for each such pair.
constexpr int kPairMode = 4;

// The hardware's scheduler carries the flags, and a kernel's type says whether it is switched on.
void check_kernel_type(const Core& core, Origin origin);

// A CrossCoreSetFlag of the kernel's own.
void note_own_flag(const Core& core, int mode, pipe_t pipe, int id, Site site);
void note_own_wait(const Core& core, int id);

// A call that uses the flags from `first` to `last` inside.
void note_hidden_flags(const Core& core, int first, int last, Origin origin);

// `signals` have been sent to a core, which has not yet waited for them.
void check_backlog(int id, size_t signals, Site site);

}  // namespace ascendc_sim
