// A Matmul object as the runtime keeps it, on the core that makes its calls.
#pragma once

#include <deque>

#include "matmul/service.h"

namespace ascendc_sim {

struct MatmulObject : Problem {
  enum class Role : uint8_t {
    Direct,  // on a cube core
    Client,  // on a vector core, served by its cube core
    Inert,   // on a vector core, in code that is meant for the cube core alone
    Closed,
  };

  Role role = Role::Direct;
  uint32_t line = 0;
  Passage passages[6] = {};  // by MatmulInput
  Passage passage_of_c = {};

  int64_t next_block = 0;
  std::optional<Block> summed = {};  // in L0C

  // The results of asynchronous calls: replies not yet awaited, and what they left in the kernel's workspace.
  Global workspace = {};
  int64_t replies = 0;
  std::deque<std::pair<Global, int64_t>> finished = {};

  // Starts again from the first block, trusting nothing that L1 holds.
  void restart();

  // Has the work done on the cube core. The work calls `done` for each reply that the caller may await.
  void run(const Request& request, const std::function<void(Engine&)>& work);
  void done(const Core& caller, pipe_t after, const char* call, Site site);
  void await_replies(int64_t count, const char* call, Site site);
};

// Null for an inert object.
MatmulObject* object_of(const MatmulHandle& handle, const char* call, Site site);

}  // namespace ascendc_sim
