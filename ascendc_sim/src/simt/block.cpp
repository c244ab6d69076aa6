#include "simt/block.h"

#include "ascendc_sim/pointers.h"
#include "base/sanitizer.h"
#include "machine/attempt.h"
#include "machine/finding.h"
#include "simt/stacks.h"

namespace ascendc_sim::simt {

ASC_PER_THREAD dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

// Lanes take turns in a long loop, which keeps their requests few and their memory in the host's cache.
constexpr uint64_t kTurnsInASlice = 32;
constexpr uint32_t kAccessesInASlice = 4096;
// Other cores get a turn after so many passes over the warps, or far fewer in which some thread polled.
constexpr uint32_t kMostPasses = 4096, kPassesForAPoll = 64;
// Return addresses may be signed in their highest bits.
constexpr uint64_t kAddressBits = (uint64_t{1} << 48) - 1;

dim3 coordinates_of(uint32_t number, dim3 extents) {
  if (extents.y * extents.z == 1) return {number, 0, 0};
  return {number % extents.x, number / extents.x % extents.y, number / extents.x / extents.y};
}

bool is_built_in(int64_t address) {
  const auto is_in = [=](const dim3& variable) {
    return address - reinterpret_cast<uintptr_t>(&variable) < sizeof(dim3);
  };
  return is_in(threadIdx) || is_in(blockIdx) || is_in(blockDim) || is_in(gridDim);
}

bool is_before(const Thread& one, const Thread& other) {
  return std::lexicographical_compare(one.position.rbegin(), one.position.rend(), other.position.rbegin(),
                                      other.position.rend());
}

}  // namespace

void Block::call(Core& core, dim3 threads, const Function& function, Origin at) {
  // Threads of the host share no launch with threads of a kernel.
  gives_up_part();
  if (core.parts.get<Past>().has_unfinished_threads) go_on(true);
  begin(core, threads, function, at);
  enter();
  while (!run()) {
    if (grid_->is_simt_kernel ? wait_for_others(3) : !grid_->needs_scalar_unit && wait_for_others(3)) continue;
    return grid_->is_simt_kernel ? report_endless_wait() : leave_unfinished();
  }
  end();
  leave();
}

void Block::begin(Core& core, dim3 threads, const Function& function, Origin at) {
  core_ = &core, grid_ = &Grid::of(*core.launch), past_ = &core.parts.get<Past>();
  at_ = at, shape_ = grid_->threads = threads, run_ = function.run;
  const double count = 1.0 * threads.x * threads.y * threads.z;
  const Constants& limits = grid_->constants;
  if (count < 1 || count > limits.most_threads) {
    Finding("bad-parameter.threads", at.site)
        .with("threads", static_cast<int64_t>(std::min(count, 0x1p62)))
        .with("most", static_cast<int64_t>(limits.most_threads));
    stop_core(Stop::Exception);
  }
  if (const int64_t declared = bytes_declared_in_ub(); declared > limits.shared_bytes) {
    Finding("local-overflow.data-cache", at.site)
        .with("total", declared)
        .with("capacity", int64_t(limits.shared_bytes));
    stop_core(Stop::Exception);
  }
  live_ = size_ = count;
  body_.resize(function.bytes / sizeof(std::max_align_t) + 1);
  std::memcpy(body_.data(), function.body, function.bytes);
  for (size_t number = threads_.size(); number < size_; ++number) threads_.emplace_back().number = number;
  warps_.clear();
  for (size_t left = size_; left > 0; left -= std::min<size_t>(left, kLanes)) {
    const uint32_t lanes = left >= kLanes ? ~0u : (1u << left) - 1;
    warps_.push_back({lanes, lanes, 0, 0, 0});
  }
  // The core's own code keeps the upper half.
  top_ = reinterpret_cast<uint8_t*>(core.stack.begin + Core::kStackBytes / 2);
  thread_ = threads_.data();
  impatience_ = fruitless_waits_ = 0;
  is_beside_scalar_unit_ = false;
  requests_.begin(core, *grid_, warps_.size());
  order_.begin(core.index, warps_.size(), past_->time, grid_->releases);
  races_.begin(core, *grid_, order_, threads);
  memory_.begin(core, *grid_, addresses_of(body_.data(), function.bytes));
  requests_.add_start(at, *thread_, warps_.size());
}

void Block::enter() {
  core_->threads = this;
  variables_of_core_ = std::exchange(core_->variables, {});
  blockIdx = coordinates_of(core_->index, grid_->blocks), blockDim = shape_, gridDim = grid_->blocks;
}

void Block::leave() {
  core_->threads = nullptr;
  core_->variables = std::move(variables_of_core_);
}

void Block::announce() {
  past_->cycles += requests_.cycles_so_far();
  requests_.announce(is_beside_scalar_unit_, [&](uint32_t thread) { thread_ = &threads_[thread]; });
}

void Block::end() {
  announce();
  past_->has_unfinished_threads = false;
  if (grid_->is_simt_kernel) return;
  order_.barrier(threads_.data(), size_);
  past_->time = order_.latest_time();
  grid_->calls[core_->index].push_back({core_->id, past_->time, core_->last_issued[PIPE_V]});
}

void Block::name_running(Json& record) const {
  record.field("thread", name_of(*thread_)).field("block", coordinates_text(core_->index, grid_->blocks));
}

bool Block::run() {
  while (live_ > 0) {
    has_got_on_ = has_polled_ = false;
    const uint64_t changes = memory_.changes;
    bool can_run = false;
    for (Warp& warp : warps_) {
      if (warp.can_run()) run_warp(warp, &threads_[(&warp - warps_.data()) * kLanes]);
      can_run |= warp.can_run();
    }
    if (can_run && !has_got_on_ && memory_.changes == changes) return false;
    if (!can_run && live_ > 0) open_barrier();
    ++grid_->progress;
    fruitless_waits_ = 0;
    if ((impatience_ += has_polled_ ? kMostPasses / kPassesForAPoll : 1) >= kMostPasses && live_ > 0) {
      impatience_ = 0;
      // What they poll may be the scalar unit's to change.
      if (is_beside_scalar_unit_) return false;
      yield_core();
    }
  }
  return true;
}

void Block::run_warp(Warp& warp, Thread* first) {
  for (;;) {
    for_each_lane(warp.unstarted | warp.ready, [&](uint32_t lane) { run_lane(warp, first[lane]); });
    if (warp.ready != 0 || warp.at_call == 0) break;
    const Thread* earliest = &first[__builtin_ctz(warp.at_call)];
    uint32_t lanes = 0;
    for_each_lane(warp.at_call, [&](uint32_t lane) {
      if (first[lane].position != earliest->position) {
        if (!is_before(first[lane], *earliest)) return;
        earliest = &first[lane];
        lanes = 0;
      }
      lanes |= 1u << lane;
    });
    warp.at_call &= ~lanes;
    warp.ready = lanes;
    if (earliest->is_pausing) break;
    carry_out(warp, first, lanes);
  }
  requests_.serve();
  memory_.forget_new_stores();
}

inline void Block::run_lane(Warp& warp, Thread& thread) {
  const bool is_new = (warp.unstarted & thread.bit()) != 0;
  warp.unstarted &= ~thread.bit();
  warp.ready &= ~thread.bit();
  thread_ = &thread;
  threadIdx = coordinates_of(thread.number, shape_);
  races_.enter(thread);
  accesses_left_ = kAccessesInASlice;
  if (is_new) {
    thread.stack_pointer = nullptr;
    thread.next_request = thread.turn = thread.shared_on_purpose = thread.called_for = thread.known = thread.released =
        0;
    thread.is_after_fence = thread.has_polled = thread.drops_result = thread.has_waited = false;
    thread.loops.clear();
    has_got_on_ = true;
    asc_call_on_stack(&home_, top_, run_, body_.data());
  } else {
    void* left_at = std::exchange(thread.stack_pointer, nullptr);
    std::memcpy(left_at, thread.stack.data(), top_ - static_cast<uint8_t*>(left_at));
    core_->variables.swap(thread.variables);
    asc_switch_stack(&home_, left_at);
  }
  memory_.settle(thread);
  if (thread.stack_pointer == nullptr) {
    races_.settle();
    --live_;
    has_got_on_ = true;
    return;
  }
  // The lanes of a compare-and-swap loop wait for each other between their first load and the swap.
  if (thread.called_for != 0) races_.excuse(thread.called_for);
  races_.settle();
  const size_t bytes = top_ - static_cast<uint8_t*>(thread.stack_pointer);
  allow_access(thread.stack_pointer, bytes);
  if (thread.stack.size() < bytes) thread.stack.resize(bytes);
  std::memcpy(thread.stack.data(), thread.stack_pointer, bytes);
  if (!std::exchange(thread.has_waited, true)) thread.variables.clear(), thread.recent_states = {};
  core_->variables.swap(thread.variables);
}

void Block::suspend(uint32_t Warp::* set) {
  Thread& thread = *thread_;
  warps_[thread.number / kLanes].*set |= thread.bit();
  asc_switch_stack(&thread.stack_pointer, home_);
  thread.called_for = 0;
}

void Block::note_position(Caller caller) {
  std::vector<uint64_t>& position = thread_->position;
  position.clear();
  auto loop = thread_->loops.rbegin();
  auto address = reinterpret_cast<uint64_t>(caller.address);
  const void* inner = __builtin_frame_address(0);
  for (const Frame* frame = caller.frame; frame > inner && static_cast<const void*>(frame) < top_;
       frame = frame->outer) {
    position.push_back(address);
    for (; loop != thread_->loops.rend() && loop->caller.frame == frame; ++loop) {
      position.push_back(loop->turns);
      position.push_back(reinterpret_cast<uint64_t>(loop->caller.address));
    }
    address = frame->return_address & kAddressBits;
    inner = frame;
  }
}

void Block::wait_in_warp(Caller caller) {
  note_position(caller);
  thread_->is_pausing = false;
  suspend(&Warp::at_call);
}

// A thread whose stack is as it was before, while no memory changes, will never leave its loop by itself.
void Block::pause(Caller caller, const void* stack) {
  Thread& thread = *thread_;
  note_position({nullptr, caller.frame});
  uint64_t state = reinterpret_cast<uintptr_t>(caller.address);
  const auto* word = static_cast<const uint64_t*>(stack);
  allow_access(word, top_ - static_cast<const uint8_t*>(stack));
  for (; static_cast<const void*>(word) < top_; ++word) state = mixed(state, *word);
  auto& recent = thread.recent_states;
  if (!thread.has_waited || std::find(recent.begin(), recent.end(), state) == recent.end()) {
    std::copy_backward(recent.begin(), recent.end() - 1, recent.end());
    recent.front() = state;
    has_got_on_ = true;
  }
  has_polled_ |= std::exchange(thread.has_polled, false);
  thread.is_pausing = true;
  thread.call.site = {caller.address, 0};
  suspend(&Warp::at_call);
}

void Block::touch(int64_t address, uint64_t bytes, uint32_t alignment, bool writes, const char* caller) {
  if (!writes && is_built_in(address)) return;
  if (--accesses_left_ == 0) {
    has_got_on_ = true;
    impatience_ += kMostPasses / kPassesForAPoll;
    suspend(&Warp::ready);
  }
  memory_.access_by_pointer(*thread_, {caller, 0}, writes, address, std::min<uint64_t>(bytes, INT32_MAX), alignment);
}

void Block::work(Site site, uint32_t operations) {
  memory_.settle(*thread_);
  Tally* tally = requests_.find(site, [](const Tally& each) { return each.at.call == kThreadArithmetic; });
  if (tally == nullptr)
    (tally = &requests_.add_tally({kThreadArithmetic, site}, Touch::None, nullptr, *thread_))->operations = operations;
  requests_.add(*tally, *thread_, 0);
}

void Block::open_loop(Caller caller, uint32_t operations) {
  memory_.settle(*thread_);
  thread_->loops.push_back({caller, operations, 0, thread_->turn});
  thread_->turn = mixed(thread_->turn, reinterpret_cast<uintptr_t>(caller.address));
}

void Block::turn(Caller caller, const void* stack) {
  Thread& thread = *thread_;
  OpenLoop& loop = thread.loops.back();
  const bool is_first = loop.turns++ == 0;
  if (!is_first) work({loop.caller.address, 0}, loop.operations);
  ++thread.turn;
  accesses_left_ = kAccessesInASlice;
  if (loop.turns % kTurnsInASlice == 0 || (thread.has_polled && !is_first)) pause(caller, stack);
}

void Block::close_loop() {
  memory_.settle(*thread_);
  thread_->turn = thread_->loops.back().outer_turn;
  thread_->loops.pop_back();
}

uint64_t Block::meet(const WarpCall& call, Caller caller) {
  memory_.settle(*thread_);
  requests_.add(requests_.tally_of_call({call.name, call.site}, *thread_), *thread_, 0);
  thread_->call = call;
  wait_in_warp(caller);
  return thread_->call.value;
}

void Block::meet_before(int64_t address, Origin at, Caller caller) {
  thread_->call = {at.call, WarpOp::Wait, at.site};
  thread_->called_for = address;
  wait_in_warp(caller);
}

void Block::fence(Origin at, bool is_global, Caller caller) {
  requests_.tally_of_call(at, *thread_).waits_for_stores = true;
  meet({at.call, WarpOp::Wait, at.site, 0, DType::Other, 1 + is_global}, caller);
}

uint64_t Block::read_clock(Site site, Caller caller) {
  meet({"clock", WarpOp::Wait, site}, caller);
  requests_.serve();
  return past_->cycles + requests_.cycles_so_far();
}

void Block::carry_out(Warp& warp, Thread* first, uint32_t lanes) {
  const WarpCall& call = first[__builtin_ctz(lanes)].call;
  order_.meet(first, lanes, lanes == warp.lanes);
  if (call.op != WarpOp::Wait) {
    exchange(warp, first, lanes);
  } else if (call.argument != 0) {
    order_.fence(first, lanes, call.argument == 2);
  }
  races_.require_room(call.site, 0);
}

void Block::barrier(Origin at, Caller caller) {
  memory_.settle(*thread_);
  Tally& tally = requests_.tally_of_call(at, *thread_);
  tally.waits_for_stores = true;
  requests_.add(tally, *thread_, 0);
  // Threads may come to it in different turns of a loop, but not by different calls.
  uint64_t way = reinterpret_cast<uintptr_t>(caller.address);
  for (const Frame* frame = caller.frame;
       frame != nullptr && frame->outer > frame && static_cast<const void*>(frame->outer) < top_; frame = frame->outer)
    way = mixed(way, frame->return_address & kAddressBits);
  thread_->call = {at.call, WarpOp::Wait, at.site, way};
  has_got_on_ = true;
  suspend(&Warp::at_barrier);
}

// After a finding they go on, as if all had come.
void Block::open_barrier() {
  Thread *waiting = nullptr, *elsewhere = nullptr, *returned = nullptr;
  for (Thread* thread = threads_.data(); thread != threads_.data() + size_; ++thread) {
    const bool has_come = (warps_[thread->number / kLanes].at_barrier & thread->bit()) != 0;
    if (!has_come && returned == nullptr) returned = thread;
    if (has_come && waiting == nullptr) waiting = thread;
    if (has_come && elsewhere == nullptr && thread->call.value != waiting->call.value) elsewhere = thread;
  }
  thread_ = waiting;
  const WarpCall& call = waiting->call;
  if (elsewhere != nullptr) {
    Finding("thread-sync.different-barriers", call.site)
        .with("call", call.name)
        .with("thread", name_of(*waiting))
        .with("other_thread", name_of(*elsewhere))
        .with("other", elsewhere->call.site);
  } else if (returned != nullptr) {
    Finding("thread-sync.returned", call.site)
        .with("call", call.name)
        .with("waiting", live_)
        .with("threads", size_)
        .with("other_thread", name_of(*returned));
  }
  order_.barrier(threads_.data(), size_);
  races_.require_room(call.site, 0);
  requests_.end_phase();
  for (Warp& warp : warps_) warp.ready = std::exchange(warp.at_barrier, 0);
}

void Block::yield_core() {
  let_others_run(at_.call, at_.site);
  blockIdx = coordinates_of(core_->index, grid_->blocks), blockDim = shape_;
}

}  // namespace ascendc_sim::simt
