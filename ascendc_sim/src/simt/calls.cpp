// What the code of threads calls. A function that the host shares with them finds no block, and is left alone.
#include <ctime>

#include "ascendc_sim/ascend950/control.h"
#include "ascendc_sim/simt/marks.h"
#include "ascendc_sim/sync.h"
#include "machine/finding.h"
#include "machine/machine.h"
#include "machine/variables.h"
#include "simt/block.h"

namespace ascendc_sim::simt {
namespace {

constexpr uint32_t kOperationsOfANop = 10;
constexpr uint32_t kWidestAlignment = 16;

Block& block_at(const char* call, Site site) {
  if (Block* block = Block::running()) return *block;
  Finding("unsupported.outside-threads", site).with("name", call);
  if (running_core == nullptr) abandon_run();
  stop_core(Stop::Exception);
}

void run_block(const void* function) {
  Core& core = *running_core;
  const uint32_t* threads = core.launch->shape.threads;
  core.slot_parts.get<Block>().call(core, {threads[0], threads[1], threads[2]}, *static_cast<const Function*>(function),
                                    {core.launch->kernel.name, core.launch->kernel.site});
}

bool is_local(const Block& block, int64_t address) { return block.core().stack.covers({address, address + 1}); }

// For an access that the library is about to make.
void announce(const char* call, Way way, bool is_store, int64_t address, uint32_t bytes, Site site, Caller caller) {
  Block* block = Block::running();
  if (block == nullptr) return touch_for_caller(reinterpret_cast<void*>(address), bytes, is_store, caller.address);
  if (is_local(*block, address))
    return touch_variable(*running_core, {address, address + bytes}, is_store ? Use::Write : Use::Read, site);
  if (call == nullptr) call = is_store ? kThreadStore : kThreadLoad;
  Thread& thread = block->thread();
  block->memory().settle(thread);
  if (way == Way::Volatile) block->meet_before(address, {call, site}, caller);
  const Touch touch = is_store            ? (way == Way::Volatile ? Touch::Signal : Touch::Store)
                      : way == Way::Plain ? Touch::Load
                                          : Touch::Poll;
  const uint32_t alignment = (bytes & (bytes - 1)) == 0 ? std::min(bytes, kWidestAlignment) : 1;
  block->memory().access(thread, site, {call, touch, alignment, way != Way::Plain}, address, bytes);
  thread.has_polled |= way == Way::Volatile && !is_store;
}

template <typename T>
uint64_t result_as(AtomicOp op, uint64_t old_bits, uint64_t value_bits, uint64_t compared_bits) {
  const T old = from_bits<T>(old_bits), value = from_bits<T>(value_bits);
  if (op == AtomicOp::Add) return bits_of(T(old + value));
  if (op == AtomicOp::Sub) return bits_of(T(old - value));
  if constexpr (std::is_integral_v<T>) {
    if (op == AtomicOp::Max) return bits_of(std::max(old, value));
    if (op == AtomicOp::Min) return bits_of(std::min(old, value));
  } else if (op == AtomicOp::Max || op == AtomicOp::Min) {
    return bits_of(T(maths::extreme(old, value, op == AtomicOp::Max, false)));
  }
  switch (op) {
    case AtomicOp::Inc: return old_bits >= value_bits ? 0 : old_bits + 1;
    case AtomicOp::Dec: return old_bits == 0 || old_bits > value_bits ? value_bits : old_bits - 1;
    case AtomicOp::Cas: return old_bits == compared_bits ? value_bits : old_bits;
    case AtomicOp::And: return old_bits & value_bits;
    case AtomicOp::Or: return old_bits | value_bits;
    case AtomicOp::Xor: return old_bits ^ value_bits;
    default: return value_bits;
  }
}

struct AtomicType {
  uint32_t bytes;
  uint64_t (*result)(AtomicOp, uint64_t, uint64_t, uint64_t);
};

AtomicType atomic_type(DType dtype) {
  switch (dtype) {
    case DType::Half: return {2, result_as<half>};
    case DType::BFloat16: return {2, result_as<bfloat16_t>};
    case DType::Float: return {4, result_as<float>};
    case DType::Int32: return {4, result_as<int32_t>};
    case DType::UInt32: return {4, result_as<uint32_t>};
    case DType::Int64: return {8, result_as<int64_t>};
    default: return {8, result_as<uint64_t>};
  }
}

// The scalar unit has atomic operations of the same names, on fewer types.
bool is_of_scalar_unit(const char* call, DType dtype) {
  const bool is_known =
      dtype != DType::Half && dtype != DType::BFloat16 && std::string_view(call).rfind("asc_", 0) == 0;
  return is_known && running_core != nullptr && Block::running() == nullptr;
}

ascend950::Update update_of(AtomicOp op) {
  using U = ascend950::Update;
  return std::array{U::Add, U::Sub, U::Exchange, U::Max, U::Min, U::Increment, U::Decrement, U::CompareAndSwap,
                    U::And, U::Or,  U::Xor}[static_cast<int>(op)];
}

}  // namespace

void run_grid(KernelInfo kernel, int64_t most_threads, std::initializer_list<KernelArgument> arguments,
              const Function& function) {
  kernel.most_threads = most_threads;
  run_kernel(kernel, arguments, run_block, &function);
}

void call_function(dim3 threads, const Function& function, Site site) {
  Core& core = core_at(site);
  if (core.threads != nullptr) {
    Finding("unsupported.simd-in-threads", site).with("name", "asc_vf_call");
    stop_core(Stop::Exception);
  }
  // Both kinds of core run all of a mixed kernel.
  if (core.kind == Core::Kind::Vector)
    core.slot_parts.get<Block>().call(core, threads, function, {"asc_vf_call", site});
}

void require_kind_of_kernel(bool is_simt, const char* call, Site site) {
  if (block_at(call, site).grid().is_simt_kernel == is_simt) return;
  Finding(is_simt ? "unsupported.only-in-simt-kernel" : "unsupported.not-in-simt-kernel", site).with("call", call);
  stop_core(Stop::Exception);
}

void require_threads(int64_t most) noexcept {
  const Block* block = Block::running();
  if (block == nullptr || static_cast<int64_t>(block->size()) <= most) return;
  Finding("bad-parameter.threads", ASC_CALLER).with("threads", block->size()).with("most", most);
  stop_core(Stop::Exception);
}

void work(uint32_t operations) noexcept {
  if (Block* block = Block::running()) block->work(ASC_CALLER, operations);
}

void drop_result() noexcept {
  if (Block* block = Block::running()) block->thread().drops_result = true;
}

Loop::Loop(uint32_t operations_of_a_turn) noexcept {
  if (Block* block = Block::running()) block->open_loop(ASC_THREAD_CALLER, operations_of_a_turn);
}

Loop::~Loop() {
  if (Block* block = Block::running()) block->close_loop();
}

void turn() noexcept {
  if (Block* block = Block::running()) block->turn(ASC_THREAD_CALLER, __builtin_dwarf_cfa());
}

uint64_t meet_warp(const WarpCall& call) { return block_at(call.name, call.site).meet(call, ASC_THREAD_CALLER); }
uint32_t rank_in_block(const char* call, Site site) { return block_at(call, site).thread().number; }
void sync_block(const char* call, Site site) { block_at(call, site).barrier({call, site}, ASC_THREAD_CALLER); }
uint64_t read_clock(Site site) {
  Block* block = Block::running();
  return block != nullptr ? block->read_clock(site, ASC_THREAD_CALLER) : std::clock();
}

void fence(const char* call, bool is_global, Site site) {
  block_at(call, site).fence({call, site}, is_global, ASC_THREAD_CALLER);
}

void idle(Site site) { block_at("asc_nop", site).work(site, kOperationsOfANop); }

void refuse_tile(uint32_t size, uint32_t of_parent, Site site) {
  Finding("thread-sync.tile-size", site).with("value", size).with("threads", of_parent);
  stop_core(Stop::Exception);
}

void load(const char* call, Way way, const volatile void* address, void* value, uint32_t bytes, Site site) {
  announce(call, way, false, reinterpret_cast<int64_t>(address), bytes, site, ASC_THREAD_CALLER);
  std::memcpy(value, const_cast<const void*>(address), bytes);
  // No lane may act on its value before the others have theirs.
  Block* block = Block::running();
  if (way == Way::Volatile && block != nullptr && !is_local(*block, reinterpret_cast<int64_t>(address)))
    block->meet_before(0, {kThreadLoad, site}, ASC_THREAD_CALLER);
}

void store(const char* call, Way way, volatile void* address, const void* value, uint32_t bytes, Site site) {
  announce(call, way, true, reinterpret_cast<int64_t>(address), bytes, site, ASC_THREAD_CALLER);
  if (Block* block = Block::running())
    block->memory().changes += std::memcmp(const_cast<void*>(address), value, bytes) != 0;
  std::memcpy(const_cast<void*>(address), value, bytes);
}

void refresh_cache(const char* call, const void* address, Site site) {
  // The scalar unit has a call of the same name.
  if (Block::running() == nullptr) return flush_data_cache({reinterpret_cast<uint64_t>(address)}, false, site);
  Block& block = block_at(call, site);
  block.memory().settle(block.thread());
  block.races().excuse(reinterpret_cast<int64_t>(address));
  block.thread().has_polled = true;
}

uint64_t update_atomically(const char* call, AtomicOp op, DType dtype, uint32_t count, void* pointer, uint64_t value,
                           uint64_t compared, Site site) {
  if (is_of_scalar_unit(call, dtype)) {
    ascend950::update_atomically(call, update_of(op), dtype, pointer, &value, &compared, site);
    return value;
  }
  Block& block = block_at(call, site);
  Thread& thread = block.thread();
  const auto address = reinterpret_cast<int64_t>(pointer);
  const AtomicType type = atomic_type(dtype);
  const uint32_t bytes = count * type.bytes;
  const bool drops_result = std::exchange(thread.drops_result, false);
  const bool is_on_chip = addresses_of(block.core().bytes_of(Hardware::UB), ub_bytes()).covers({address, address + 1});
  if (is_local(block, address) || (is_on_chip && bytes == 8)) {
    Finding(is_on_chip ? "unsupported.wide-shared-atomic" : "unsupported.local-atomic", site).with("call", call);
    stop_core(Stop::Exception);
  }
  block.memory().settle(thread);
  // Locks are made of these two, and a lock between the lanes of a warp never opens on the device.
  if (op == AtomicOp::Cas || op == AtomicOp::Exch) {
    block.meet_before(address, {call, site}, ASC_THREAD_CALLER);
    thread.has_polled = true;
  }
  if (Tally* tally = block.memory().access(thread, site, {call, Touch::Atomic, bytes}, address, bytes))
    tally->drops_result = drops_result;
  uint64_t old = 0;
  copy_element(&old, pointer, bytes);
  uint64_t result = type.result(op, old, value, compared);
  if (count == 2 && op != AtomicOp::Cas && op != AtomicOp::Exch)
    result |= type.result(op, old >> 16, value >> 16, 0) << 16;
  copy_element(pointer, &result, bytes);
  block.memory().changes += result != old;
  // One that changes nothing is a way to read.
  thread.has_polled |= result == old && !drops_result;
  return old;
}

Space space_of(const void* pointer, const char* call, Site site) {
  require_kind_of_kernel(true, call, site);
  const Core& core = *running_core;
  const Range byte = addresses_of(pointer, 1);
  if (core.stack.covers(byte)) return Space::Local;
  if (addresses_of(core.bytes_of(Hardware::UB), ub_bytes()).covers(byte)) return Space::Shared;
  return core.launch->machine.memory().arena().covers(byte) ? Space::Global : Space::None;
}

uint64_t start_of(Space space, const char* call, Site site) {
  require_kind_of_kernel(true, call, site);
  if (space == Space::Global) return 0;
  return space == Space::Local ? running_core->stack.begin
                               : reinterpret_cast<uint64_t>(running_core->bytes_of(Hardware::UB));
}

}  // namespace ascendc_sim::simt
