// Runs the threads of one block, warp by warp and lane by lane. A lane runs until it needs others. Of the lanes that
// wait, those that are least far on go next, so they meet again as they would in step.
#pragma once

#include "simt/memory.h"

namespace ascendc_sim::simt {

class Block final : public Threads, private Listener {
 public:
  // Of the running core. Null unless one of its threads is running.
  static Block* running() { return running_core != nullptr ? static_cast<Block*>(running_core->threads) : nullptr; }

  void call(Core& core, dim3 threads, const Function& function, Origin at);

  void touch(int64_t address, uint64_t bytes, uint32_t alignment, bool writes, const char* caller) override;
  void name_running(Json& record) const override;

  // The rest is for the running thread.
  Thread& thread() { return *thread_; }
  const Core& core() const { return *core_; }
  const Grid& grid() const { return *grid_; }
  size_t size() const { return size_; }
  Memory& memory() { return memory_; }
  Races& races() { return races_; }

  void work(Site site, uint32_t operations);
  void open_loop(Caller caller, uint32_t operations);
  // `stack` is where the cell's own frames begin.
  void turn(Caller caller, const void* stack);
  void close_loop();

  uint64_t meet(const WarpCall& call, Caller caller);
  // So that the lanes make an access in step.
  void meet_before(int64_t address, Origin at, Caller caller);
  void fence(Origin at, bool is_global, Caller caller);
  void barrier(Origin at, Caller caller);
  uint64_t read_clock(Site site, Caller caller);

 private:
  // Counted for each core, over all its calls.
  struct Past {
    uint32_t time = 0;
    double cycles = 0;
    bool is_listening = false;
    bool has_unfinished_threads = false;
  };

  void begin(Core& core, dim3 threads, const Function& function, Origin at);
  void enter();
  void leave();
  // False if the threads only wait for something outside the block.
  bool run();
  void run_warp(Warp& warp, Thread* first);
  void run_lane(Warp& warp, Thread& thread);
  void suspend(uint32_t Warp::* set);
  void wait_in_warp(Caller caller);
  void note_position(Caller caller);
  void pause(Caller caller, const void* stack);
  void carry_out(Warp& warp, Thread* first, uint32_t lanes);
  void exchange(Warp& warp, Thread* first, uint32_t lanes);
  void open_barrier();
  void announce();
  void end();
  std::string name_of(const Thread& thread) const { return coordinates_text(thread.number, shape_); }

  // False if no block has got on meanwhile, `patience` times in a row.
  bool wait_for_others(uint32_t patience);
  void yield_core();
  [[noreturn]] void report_endless_wait();

  // Threads that wait for their core's scalar unit are left unfinished, and go on whenever that polls.
  void leave_unfinished();
  void go_on(bool to_the_end);
  void instruction(const Core& core, const Instruction& instruction) override;
  void signal(const Core& core, const Handoff& handoff) override;
  void barrier(const Core& core, pipe_t pipe, Site site) override;
  void kernel_returned(const Core& core) override;

  Core* core_ = nullptr;
  Grid* grid_ = nullptr;
  Past* past_ = nullptr;
  Thread* thread_ = nullptr;
  Requests requests_;
  BlockOrder order_;
  Races races_;
  Memory memory_{requests_, races_};

  Origin at_ = {};
  dim3 shape_;
  size_t size_ = 0, live_ = 0;
  void (*run_)(const void*) = nullptr;
  std::vector<std::max_align_t> body_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<Variable> variables_of_core_;
  uint8_t* top_ = nullptr;  // of the threads' stack
  void* home_ = nullptr;    // the scheduler's stack pointer

  uint32_t accesses_left_ = 0;                    // before a loop that the build has not marked gives way
  bool has_got_on_ = false, has_polled_ = false;  // in this pass over the warps
  uint32_t impatience_ = 0, fruitless_waits_ = 0, scalar_polls_ = 0;
  bool is_beside_scalar_unit_ = false;
};

}  // namespace ascendc_sim::simt
