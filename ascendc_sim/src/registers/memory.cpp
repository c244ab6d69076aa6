#include "registers/memory.h"

#include "ascendc_sim/pointers.h"
#include "base/settings.h"

namespace ascendc_sim::simd {
namespace {

constexpr int64_t kCompilersBytes = 8 << 10;  // that follow the kernel's own
constexpr int kBlocks = kRegisterBytes / kBlockBytes;

uint32_t bits_in(int64_t block, Range range) {
  return low_bits_of_word(range.end - block * kBlockBytes) & ~low_bits_of_word(range.begin - block * kBlockBytes);
}

void stamp(uint32_t* blocks, uint32_t value) {
  for (int i = 0; i < kBlocks; ++i) blocks[i] = value;
}

bool any_after(const uint32_t* blocks, uint32_t time) {
  uint32_t found = 0;
  for (int i = 0; i < kBlocks; ++i) found |= blocks[i] > time;
  return found != 0;
}

bool is_whole(const Line& line, int64_t offset, int size) {
  return size == kRegisterBytes && offset % kBlockBytes == 0 && line.extent.covers({offset, offset + size});
}

// A queued result may still be read by the pipe that made it.
bool may_be_loaded(const Buffer& buffer) {
  return buffer.state == Buffer::State::Held || (buffer.state == Buffer::State::Queued && buffer.signal_from == PIPE_V);
}

// Of buffers that overlap, one that a pointer was taken from. Parts of it may have names of their own.
uint32_t buffer_around(const Core& core, int64_t offset) {
  const auto rank = [](const Buffer& buffer) {
    return std::tuple(buffer.state == Buffer::State::Held, !buffer.label, buffer.pointed_as != DType::Other,
                      buffer.extent.size());
  };
  uint32_t found = 0;
  for (uint32_t id = 1; id < core.buffers.size(); ++id) {
    const Buffer& buffer = core.buffers[id];
    if (buffer.extent.covers({offset, offset + 1}) && buffer.memory == Hardware::UB &&
        buffer.state != Buffer::State::Retired && (found == 0 || rank(buffer) > rank(core.buffers[found])))
      found = id;
  }
  return found;
}

uint32_t buffer_before(const Core& core, int64_t offset) {
  uint32_t found = 0;
  for (uint32_t id = 1; id < core.buffers.size(); ++id) {
    const Buffer& buffer = core.buffers[id];
    if (buffer.memory == Hardware::UB && buffer.extent.begin <= offset &&
        (found == 0 || buffer.extent.end >= core.buffers[found].extent.end))
      found = id;
  }
  return found;
}

// What an instruction's order is kept with: the register that it loads or stores.
uint32_t register_of(const Step& step) {
  return step.has(kD) ? step.words[kD] : step.has(kA) ? step.words[kA] : step.words[kP] | step.words[kF];
}

const char* barrier_name(bool is_scalar, bool stores) {
  return is_scalar ? (stores ? "SCALAR_STORE" : "SCALAR_LOAD") : stores ? "VEC_STORE" : "VEC_LOAD";
}

}  // namespace

void Memory::begin(Core& core, const std::deque<Line>& lines) {
  core_ = &core;
  lines_ = &lines;
  bytes_ = core.bytes_of(Hardware::UB);
  size_ = ub_bytes();
  if (stored_at_.empty() || clock_ > 1u << 31) {
    for (auto* each : {&stored_at_, &stored_bytes_, &stored_by_, &stored_from_, &loaded_at_, &loaded_by_})
      each->assign(size_ / kBlockBytes, 0);
    clock_ = 0;
  }
  check_ = core.slot_parts.get<UnwrittenOfSlot>().check;
  if (check_ == nullptr) unchecked_.resize(size_ / kBlockBytes);
  unwritten_ = static_cast<Word*>(check_ != nullptr ? check_->bits_of_ub() : unchecked_.data());
  held_back_.clear();
  place_barrier(-1, -1);
  began_ = clock_;
}

void Memory::end() {
  for (const HeldBack& held : held_back_) lose(held);
}

Memory::Kind Memory::kind_of(Op op) {
  return op == Op::ScalarStore  ? kScalarStore
         : op == Op::ScalarLoad ? kScalarLoad
         : op >= Op::Store      ? kVectorStore
                                : kVectorLoad;
}

void Memory::place_barrier(int earlier, int later) {
  for (int from = 0; from < kKinds; ++from) {
    for (int to = 0; to < kKinds; ++to) {
      if ((earlier >> from & later >> to & 1) != 0) barriers_[from][to] = clock_;
    }
  }
  any_barrier_ = clock_;
  loads_may_follow_ = std::min(barriers_[kVectorStore][kVectorLoad], barriers_[kScalarStore][kVectorLoad]);
}

// A small number is an address as the device has them.
int64_t Memory::offset_of(int64_t address) const {
  return 0 <= address && address < size_ + kCompilersBytes ? address : address - reinterpret_cast<int64_t>(bytes_);
}

int64_t Memory::bind(Step& step, int64_t address) {
  const int64_t offset = offset_of(address);
  if (offset < 0 || offset >= size_ + kCompilersBytes) {
    if (std::abs(address - kUnsetOffset) < kUnsetOffset / 2) {
      step.report("uninitialized.register").with("setter", "CreateAddrReg");
    } else {
      step.report("local-out-of-bounds.register-pointer");
    }
    stop_core(Stop::Exception);
  }
  Line& line = step.line;
  const uint32_t buffer = buffer_for(step, offset);
  const bool stays = line.current != nullptr && line.current->buffer == buffer;
  line.stride = stays ? offset - line.latest : 0;
  if (!stays) select(line, buffer);
  return offset;
}

// A pointer carries no buffer. One that walks out of its buffer in even steps still means that one.
uint32_t Memory::buffer_for(Step& step, int64_t offset) {
  const Line& line = step.line;
  for (size_t i = 0; i < line.buffers; ++i) {
    if (core_->buffers[line.touched[i].buffer].extent.covers({offset, offset + 1})) return line.touched[i].buffer;
  }
  const uint32_t around = buffer_around(*core_, offset);
  if (line.current != nullptr && (around == 0 || offset == line.reached || offset == line.latest + line.stride))
    return line.current->buffer;
  if (around != 0) return around;
  const uint32_t before = step.words[kX] == offset ? 0 : buffer_before(*core_, offset);
  return before != 0 ? before : tensor_in(TPosition::VECCALC, offset, line.site).buffer_;
}

void Memory::select(Line& line, uint32_t buffer) {
  size_t at = 0;
  while (at < line.buffers && line.touched[at].buffer != buffer) ++at;
  if (at == line.buffers) {
    Touched& fresh = state_at(line.touched, line.buffers++);
    fresh.buffer = buffer;
    fresh.has_passed_cause = false;
    fresh.merged = 0;
    fresh.ranges.clear();
  }
  line.current = &line.touched[at];
  line.extent = core_->buffers[buffer].extent.clipped_to({0, size_});
  line.is_held = may_be_loaded(core_->buffers[buffer]);
}

void Memory::report_misaligned(Step& step, int64_t offset, int alignment) {
  step.report("misaligned.register")
      .with("buffer", core_->buffers[step.line.current->buffer])
      .with("offset", offset - step.line.extent.begin)
      .with("alignment", alignment);
}

void Memory::report_overrun(Step& step, int64_t byte) {
  // The vendor's examples let their last store run on into memory that nothing uses.
  const bool is_free = byte < size_ && byte >= step.line.extent.end && buffer_around(*core_, byte) == 0;
  core_->has_strayed |= !is_free;
  step.report(is_free ? "local-out-of-bounds.register-free-space" : "local-out-of-bounds.register")
      .with("buffer", core_->buffers[step.line.current->buffer])
      .with("byte", byte - step.line.extent.begin)
      .with("has", step.line.extent.size());
}

void Memory::read(Step& step, int64_t offset, int size, uint8_t* to, Bits& unwritten, int at) {
  Line& line = step.line;
  line.reached = offset + size;
  step.newest_load = clock_;
  const int64_t block = offset / kBlockBytes;
  if (!is_whole(line, offset, size) || !line.is_held || any_after(&stored_at_[block], loads_may_follow_))
    return read_slowly(step, offset, size, to, unwritten, at);
  Bits never_written;
  std::memcpy(&never_written, unwritten_ + block, sizeof never_written);
  if (any(never_written)) return read_slowly(step, offset, size, to, unwritten, at);
  std::memcpy(to, bytes_ + offset, kRegisterBytes);
  stamp(&loaded_at_[block], clock_);
  stamp(&loaded_by_[block], line.number);
  line.current->add({offset, offset + size});
}

// A load has no mask, so kernels let it run past their data. Such lanes only count if they reach a result.
void Memory::read_slowly(Step& step, int64_t offset, int size, uint8_t* to, Bits& unwritten, int at) {
  Line& line = step.line;
  const Range wanted{offset, offset + size}, real = wanted.clipped_to({0, size_});
  const Range own = line.is_held ? wanted.clipped_to(line.extent) : Range{0, 0};
  if (real.size() < size) std::memset(to + at, kPoison, size);
  if (real.size() > 0) std::memcpy(to + at + (real.begin - offset), bytes_ + real.begin, real.size());
  if (own.size() > 0) line.current->add(own);
  for (int64_t first = offset; first < wanted.end; first = (first | (kBlockBytes - 1)) + 1) {
    const int64_t block = first >> 5;
    const uint32_t inside = bits_in(block, own), outside = bits_in(block, wanted) & ~inside;
    uint32_t never_written = 0, unordered = 0;
    if (inside != 0) {
      never_written = unwritten_[block] & inside;
      if (stored_at_[block] > began_) unordered = unordered_stores(step, block, inside, first == offset);
      if (line.op != Op::ScalarLoad) loaded_at_[block] = clock_, loaded_by_[block] = line.number;
    }
    const uint32_t bad = outside | never_written | unordered;
    if (bad == 0) continue;
    if (step.cause == nullptr) step.cause = cause_of(step, block, outside, never_written, unordered);
    add_bits(unwritten, at + (first - offset), bad >> (first & (kBlockBytes - 1)));
  }
}

// The bytes that a load may take from before the latest store. Its first lane is surely meant, and is reported at once.
uint32_t Memory::unordered_stores(Step& step, int64_t block, uint32_t wanted, bool is_first) {
  const Line& store = (*lines_)[stored_by_[block]];
  const Kind earlier = kind_of(store.op), later = kind_of(step.line.op);
  const uint32_t shared = stored_bytes_[block] & wanted;
  if (shared == 0 || stored_at_[block] <= barriers_[earlier][later] || stored_from_[block] == register_of(step))
    return 0;
  const bool has_other_barrier = stored_at_[block] <= any_barrier_;
  if (!is_first || (shared & -wanted & wanted) == 0) return has_other_barrier || step.line.is_out_of_order ? 0 : shared;
  step.line.is_out_of_order = !has_other_barrier;
  step.report(has_other_barrier ? "missing-sync.other-barrier" : "missing-sync.register-load")
      .with("buffer", core_->buffers[step.line.current->buffer])
      .with("other", store.origin())
      .with("from", barrier_name(earlier == kScalarStore, true))
      .with("to", barrier_name(later == kScalarLoad, false));
  return 0;
}

// Of the lowest such byte.
const Provenance* Memory::cause_of(Step& step, int64_t block, uint32_t outside, uint32_t never_written,
                                   uint32_t unordered) {
  Line& line = step.line;
  const uint32_t id = line.current->buffer, bad = outside | never_written | unordered, lowest = bad & -bad;
  const int64_t byte = block * kBlockBytes + __builtin_ctz(bad);
  const Buffer& buffer = core_->buffers[id];
  const auto describe = [&](std::optional<Origin> other) {
    return [buffer, other, byte](Finding& finding) {
      finding.with("buffer", buffer).with("byte", byte - buffer.extent.begin).with("has", buffer.extent.size());
      if (other) finding.with("other", *other);
    };
  };
  if ((lowest & outside) != 0)
    return line.blame(line.is_held ? "local-out-of-bounds.lanes" : "queue-misuse.register-load", id, describe({}));
  if ((lowest & unordered) != 0)
    return line.blame("missing-sync.lanes", id, describe((*lines_)[stored_by_[block]].origin()));
  const Provenance known = check_ != nullptr ? check_->provenance_of(id, {byte, byte + 1}) : Provenance{};
  if (known.culprit != nullptr || known.is_stale) return line.pass_on(known);
  return line.blame("uninitialized.lanes", id, describe({}));
}

void Memory::write(Step& step, int64_t offset, int size, const uint8_t* from, const Bits& enabled,
                   const Bits& unwritten, int at) {
  Line& line = step.line;
  line.reached = offset + size;
  const uint32_t source = register_of(step);
  if (const int64_t block = offset / kBlockBytes;
      is_whole(line, offset, size) && !any(~enabled | unwritten) && from != nullptr &&
      !any_after(&stored_at_[block], barriers_[kVectorStore][kVectorStore]) &&
      !any_after(&loaded_at_[block], std::max(step.newest_load, barriers_[kVectorLoad][kVectorStore]))) {
    std::memcpy(bytes_ + offset, from, kRegisterBytes);
    std::memset(unwritten_ + block, 0, sizeof(Bits));
    stamp(&stored_at_[block], clock_);
    stamp(&stored_bytes_[block], ~0u);
    stamp(&stored_by_[block], line.number);
    stamp(&stored_from_[block], source);
    return line.current->add({offset, offset + size});
  }
  for (int64_t first = offset; first < offset + size; first = (first | (kBlockBytes - 1)) + 1) {
    const int64_t block = first >> 5, start = block * kBlockBytes;
    const int skipped = first - start, position = at + (first - offset);
    const int count = std::min<int64_t>(kBlockBytes - skipped, offset + size - first);
    const uint32_t on = bits_at(enabled, position, count) << skipped, own = bits_in(block, line.extent);
    const uint32_t stored = on & own, spoiled = bits_at(unwritten, position, count) << skipped & own;
    if (on != stored) report_overrun(step, start + __builtin_ctz(on & ~own));
    if ((stored | spoiled) == 0) continue;
    unwritten_[block] = (unwritten_[block] & ~stored) | spoiled;
    if (spoiled != 0) pass_cause(step);
    if (stored == 0) continue;
    if (from != nullptr) copy_where(bytes_ + first, from + position, stored >> skipped);
    check_overwrite(step, block, stored);
    const bool is_recent = stored_at_[block] > any_barrier_;
    stored_bytes_[block] = stored | (is_recent ? stored_bytes_[block] : 0);
    stored_at_[block] = clock_, stored_by_[block] = line.number, stored_from_[block] = source;
    line.current->add({start + __builtin_ctz(stored), start + kBlockBytes - __builtin_clz(stored)});
  }
}

// The manual asks for a barrier here too, unless registers order the two. Shipped kernels go without.
void Memory::check_overwrite(Step& step, int64_t block, uint32_t stored) {
  if (step.line.op == Op::ScalarStore) return;
  const bool follows_load = loaded_at_[block] > std::max(step.newest_load, any_barrier_);
  const bool follows_store = stored_at_[block] > std::max(step.newest_load, any_barrier_) &&
                             stored_at_[block] != clock_ && (stored_bytes_[block] & stored) != 0 &&
                             stored_from_[block] != register_of(step) && stored_from_[block] != 0;
  if (!follows_load && !follows_store) return;
  step.report("missing-sync.register-store")
      .with("buffer", core_->buffers[step.line.current->buffer])
      .with("other", (*lines_)[follows_load ? loaded_by_[block] : stored_by_[block]].origin())
      .with("from", barrier_name(false, !follows_load));
}

// The first, since a loop's last turn often has a harmless tail.
void Memory::pass_cause(Step& step) {
  Touched& touched = *step.line.current;
  if (check_ != nullptr && step.cause != nullptr && !std::exchange(touched.has_passed_cause, true))
    check_->inherit(touched.buffer, *step.cause);
}

void Memory::hold_back(Step& step, Stream& stream, Range stored) {
  const int64_t earliest = stream.end == stored.begin ? stream.block : stored.begin;
  stream.block = std::max(earliest, stored.end & -kBlockBytes);
  stream.end = stored.end;
  if (const Range tail = Range{stream.block, stream.end}.clipped_to(step.line.extent); tail.size() > 0)
    held_back_.push_back({&stream, tail, step.line.current->buffer, step.line.blame("uninitialized.unflushed")});
}

void Memory::flush(Stream& stream, bool is_at_its_end) {
  const auto held =
      std::find_if(held_back_.begin(), held_back_.end(), [&](const HeldBack& each) { return each.stream == &stream; });
  if (held == held_back_.end()) return;
  if (!is_at_its_end) lose(*held);
  held_back_.erase(held);
}

void Memory::lose(const HeldBack& held) {
  if (check_ == nullptr) return;
  const int64_t block = held.range.begin / kBlockBytes;
  std::memset(bytes_ + held.range.begin, kPoison, held.range.size());
  unwritten_[block] |= bits_in(block, held.range);
  check_->inherit(held.buffer, *held.cause);
}

}  // namespace ascendc_sim::simd
