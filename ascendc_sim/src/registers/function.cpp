// Runs the calls of a vector function. A loop makes too many for each to be announced, so each line is, at the end.
#include <unordered_map>

#include "ascendc_sim/vector_functions.h"
#include "instructions/numbers.h"
#include "instructions/print.h"
#include "machine/machine.h"
#include "registers/memory.h"

namespace ascendc_sim::simd {
namespace {

constexpr uint64_t kMostPrintedBytes = 2048;
constexpr int kBarrierWeight = 64;  // in the profile, it answers for the latencies that it keeps from overlapping

constexpr void (*kOperations[])(Step&) = {
#define ASC_OPERATION(name, function, speed) operations::function,
#include "ascendc_sim/registers/operations.def"
#undef ASC_OPERATION
};

bool is_mask(Role role) { return role == kP || role == kQ || role >= kM; }
Element element_of(const Call& call, Role role) { return role == kA ? call.src : role == kB ? call.second : call.dst; }

// Visits a mask, or each of the one or two registers of a RegTensor.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_part(const Step& step, Role role, Visit visit) {
  visit(*step.as<Tracked>(role));
  if (__builtin_expect(step.call.dst.registers + step.call.src.registers + step.call.second.registers > 3, 0) &&
      !is_mask(role) && element_of(step.call, role).registers == 2)
    visit(step.as<Register>(role)[1]);
}

// That of the lowest unwritten lane, and of an enabled one if there is any.
[[gnu::noinline]] const Provenance* cause_among_inputs(const Step& step) {
  const Bits on = step.enabled(step.line.spacing);
  const Tracked* chosen = nullptr;
  int lowest = INT32_MAX;
  for (const Role role : step.line.inputs) {
    for_each_part(step, role, [&](const Tracked& input) {
      if (!any(input.unwritten)) return;
      const Bits used = role == kM ? input.unwritten : input.unwritten & (role == kD && step.call.merges ? ~on : on);
      const int first = any(used) ? first_of(used) : kRegisterBytes + first_of(input.unwritten);
      if (first < lowest) lowest = first, chosen = &input;
    });
  }
  return chosen->cause != nullptr ? static_cast<const Provenance*>(chosen->cause)
                                  : step.line.blame("uninitialized.unset-register");
}

ShownRegister shown_as(const Step& step, Role role, int argument) {
  const Element element = element_of(step.call, role);
  const uint32_t size = is_mask(role) ? step.line.spacing : element.bytes;
  ShownRegister shown{argument, is_mask(role), role <= kQ, element.dtype, size, step.words[role], {}};
  if (shown.is_mask) {
    const Predicate& mask = step.mask(role);
    for (const Bits& bits : {mask.bits, ~mask.unwritten}) {
      for (int i = 0; i < kRegisterBytes; ++i) shown.bytes += bit_at(bits, i);
    }
    return shown;
  }
  if (element.is_complex) shown.element /= 2;
  Vector vector;
  step.read(vector, role, element);
  shown.bytes.assign(reinterpret_cast<const char*>(vector.bytes), element.registers * kRegisterBytes);
  for (int i = 0; i < kRegisterBytes; ++i) shown.bytes.append(element.registers, !bit_at(vector.unwritten, i));
  return shown;
}

class VectorFunction final : public AuxiliaryScalar {
 public:
  const VectorScope* enter(Core& core, const VectorScope& scope, Site site);
  void leave(const VectorScope& scope);

  // The same line of a helper is another for each place that calls it: its pointers come from other buffers.
  [[gnu::always_inline]] uint64_t path_from(void* const* frame, uint64_t key) const {
    while (true) {
      key = (key ^ reinterpret_cast<uint64_t>(frame[1])) * 0x9E3779B97F4A7C15;
      const auto caller = static_cast<void* const*>(frame[0]);
      if (caller <= frame || static_cast<const void*>(caller + 2) > scope_) return key;
      frame = caller;
    }
  }

  const Provenance* run(const Call& call, const int64_t* words, Site site, uint64_t key) {
    Line* line = latest_ != nullptr ? latest_->successor : nullptr;
    if (__builtin_expect(line == nullptr || line->key != key || line->calls == 0, 0)) line = &find(call, site, key);
    latest_ = line;
    Step step{call, *line, *core_, *memory_, unit};
    for (const Role role : line->roles) step.words[role] = *words++;
    double ready = 0;
    Bits unwritten = kNoBits;
    for (const Role role : line->inputs) {
      for_each_part(step, role, [&](const Tracked& input) {
        ready = std::max(ready, input.ready);
        step.newest_load = std::max(step.newest_load, input.newest_load);
        unwritten = unwritten | input.unwritten;
      });
    }
    if (any(unwritten)) step.cause = cause_among_inputs(step);
    ++line->calls;
    line->enabled_lanes += step.has(kM) ? count_of(lowest_of(step.mask(kM).bits, line->spacing)) : line->lanes;
    if (__builtin_expect(is_stepped_, 0)) show(step, false);
    kOperations[static_cast<int>(call.op)](step);
    if (call.op == Op::Barrier) board_.drain();
    ready = board_.schedule(line->speed, ready, step.extra_cycles);
    line->conflicts += step.extra_cycles;
    for (const Role role : line->outputs) {
      for_each_part(step, role, [&](Tracked& output) {
        output.ready = ready;
        output.newest_load = step.newest_load;
        output.cause = step.cause;
      });
    }
    if (__builtin_expect(is_stepped_, 0)) show(step, true), announce();
    return step.cause;
  }

  UnitState unit;

 private:
  void touch(Range addresses, Use use, Site site) override;
  Line& find(const Call& call, Site site, uint64_t key);
  void start(Site site);
  void show(const Step& step, bool outputs);
  void announce();
  void announce(Line& line, float cycles, float needed);

  Core* core_ = nullptr;
  Memory* memory_ = nullptr;
  const VectorScope* scope_ = nullptr;  // the innermost
  bool has_started_ = false, is_stepped_ = false;
  Site site_ = {};
  uint64_t printed_before_ = 0;
  Scoreboard board_;
  double announced_until_ = 0;
  std::deque<Line> lines_;
  std::unordered_map<uint64_t, Line*> by_key_;
  std::vector<Line*> met_, unannounced_;  // in this function, in the order of their first calls
  Line* latest_ = nullptr;
  std::vector<ShownRegister> shown_;
};

const VectorScope* VectorFunction::enter(Core& core, const VectorScope& scope, Site site) {
  if (scope_ == nullptr) {
    core_ = &core;
    core.vector_function = this;
    memory_ = &core.slot_parts.get<Memory>();
    memory_->begin(core, lines_);
    board_.begin(core.chip);
    is_stepped_ = core.launch->machine.settings.steps > 0;
    has_started_ = false;
    latest_ = nullptr;
    unit.shortest_mask = kRegisterBytes;
    printed_before_ = core.printed_bytes;
  }
  if (!has_started_ && site.file != nullptr) start(site);
  return std::exchange(scope_, &scope);
}

void VectorFunction::start(Site site) {
  has_started_ = true;
  RegisterWork work("asc_vf_call", site_ = site);
  work.starts_function = true;
  work.calls = 1;
  work.cycles = board_.start_cycles();
  work.issue();
}

void VectorFunction::leave(const VectorScope& scope) {
  if (scope.outer != nullptr) return void(scope_ = scope.outer);
  core_at(site_);  // for a store through a pointer that is not yet announced
  memory_->end();
  announce();
  for (Line* line : met_) line->extent = {}, line->current = nullptr, line->buffers = 0;
  met_.clear();
  if (core_->printed_bytes - printed_before_ > kMostPrintedBytes)
    Finding("print-misuse.vector-function", site_).with("most", kMostPrintedBytes);
  scope_ = nullptr;
  core_->vector_function = nullptr;
}

Line& VectorFunction::find(const Call& call, Site site, uint64_t key) {
  if (!has_started_) start(site);
  Line* line = latest_ != nullptr ? latest_->successor : nullptr;
  if (line == nullptr || line->key != key) {
    Line*& known = by_key_[key];
    if (known == nullptr) known = &lines_.emplace_back(call, site, key, lines_.size(), core_->chip);
    line = known;
    if (latest_ != nullptr) latest_->successor = line;
    // Whether a line was met in an earlier function must make no difference to the time.
    if (line->calls > 0) board_.jump();
  }
  if (line->calls == 0) unannounced_.push_back(line);
  if (line->calls == 0 && line->current == nullptr && call.op >= Op::Load && call.op < Op::Barrier)
    met_.push_back(line);
  return *line;
}

void VectorFunction::touch(Range addresses, Use use, Site site) {
  const bool loads = use == Use::Read;
  const Call call(kPointerAccess, "xnt", loads ? Op::ScalarLoad : Op::ScalarStore);
  Bits unwritten = kNoBits;
  for (int64_t at = addresses.begin; at < addresses.end; at += kRegisterBytes) {
    const int64_t words[] = {at, std::min<int64_t>(addresses.end - at, kRegisterBytes), int64_t(&unwritten)};
    const Provenance* cause = run(call, words, site, 2 * reinterpret_cast<uint64_t>(site.file) + loads);
    if (any(unwritten) && cause->culprit != nullptr && addresses.size() <= 8)
      cause->culprit->report(term("reaches-scalar").with("at", site));
  }
}

void VectorFunction::show(const Step& step, bool outputs) {
  int argument = 0;
  for (const Role role : step.line.roles) {
    if (role <= kG && (role <= kQ) == outputs) shown_.push_back(shown_as(step, role, argument));
    ++argument;
  }
}

// Lines overlap in time. Each gets its share by how long it keeps its unit, and what is left by its latency.
void VectorFunction::announce() {
  const double total = board_.end() - std::exchange(announced_until_, board_.end());
  std::array<double, kUnits> use = {};
  double busy = 0, waiting = 0;
  const auto busy_of = [](const Line& line) { return line.calls * line.speed.cycles + line.conflicts; };
  const auto waiting_of = [](const Line& line) {
    return line.calls * line.speed.latency * (line.op == Op::Barrier ? kBarrierWeight : 1);
  };
  for (const Line* line : unannounced_) {
    busy += busy_of(*line);
    waiting += waiting_of(*line);
    use[line->speed.unit] += line->calls * line->speed.cycles;
    use[line->speed.shared_unit] += line->calls * line->speed.shared;
  }
  const auto busiest = std::max_element(use.begin(), use.end()) - use.begin();
  for (Line* line : unannounced_) {
    const Speed& speed = line->speed;
    const double share = busy_of(*line) / busy * std::min(total, busy);
    const double rest = total > busy ? waiting_of(*line) / waiting * (total - busy) : 0;
    const double each = speed.unit == busiest ? speed.cycles : speed.shared_unit == busiest ? speed.shared : 0;
    announce(*line, share + rest, each * line->enabled_lanes / line->lanes);
  }
  unannounced_.clear();
}

void VectorFunction::announce(Line& line, float cycles, float needed) {
  const bool stores = line.op >= Op::Store;
  size_t next = 0;
  do {
    RegisterWork work(line.name, line.site);
    work.calls = std::exchange(line.calls, 0);
    const int64_t lanes = std::exchange(line.enabled_lanes, 0);
    work.operations = line.op <= Op::MulsCast || (line.op >= Op::Histogram && line.op <= Op::ReducePairs) ? lanes : 0;
    work.conflicts = std::min<float>(std::exchange(line.conflicts, 0), cycles);
    work.cycles = std::exchange(cycles, 0);
    work.needed = std::exchange(needed, 0);
    work.shown = std::exchange(shown_, {});
    const size_t first = next;
    for (; next < line.buffers && next < first + 8; ++next) {
      Touched& touched = line.touched[next];
      if (touched.ranges.empty()) continue;
      if (touched.ranges.size() > 1) touched.merge();
      // What a load takes beyond a tail's mask may belong to a copy that is under way.
      const int spare = line.op == Op::Load || line.op == Op::LoadUnaligned ? kRegisterBytes - unit.shortest_mask : 0;
      for (Range& range : touched.ranges) range.end = std::max(range.end - spare, std::min(range.begin + 1, range.end));
      Local tensor;
      tensor.buffer_ = touched.buffer;
      tensor.address_ = touched.ranges[0].begin;
      tensor.dtype_ = line.element.dtype;
      Access& access =
          work.add(stores ? "dstAddr" : "srcAddr", stores ? Use::Write : Use::Read, tensor, 0, line.element.bytes);
      access.ranges(touched.ranges).alignment = 1;
      if (stores) memory_->note_write(touched.buffer, access.hull, work.origin);
    }
    work.issue();
    for (size_t i = first; i < next; ++i) line.touched[i].ranges.clear();
  } while (next < line.buffers);
}

[[noreturn]] void refuse_outside(const char* call, Site site) {
  Finding("unsupported.outside-vector-function", site).with("call", call);
  stop_core(Stop::Exception);
}

UnitState& unit_of(Core& core) { return core.parts.get<VectorFunction>().unit; }

}  // namespace

__attribute__((no_sanitize("address"))) void run(const Call& call, const int64_t* words, Site site) {
  auto* function = static_cast<VectorFunction*>(core_at(site).vector_function);
  if (function == nullptr) refuse_outside(call.name, site);
  const uint64_t key = reinterpret_cast<uint64_t>(call.name) + (uint64_t{site.line} << 44);
  function->run(call, words, site, function->path_from(static_cast<void* const*>(__builtin_frame_address(0)), key));
}

void dump(const Register* registers, Element element, uint32_t label, uint32_t count, Site site) {
  if (core_at(site).vector_function == nullptr) refuse_outside("asc_dump_reg", site);
  Instruction instruction("asc_dump_reg", Instruction::Kind::Print, PIPE_S, site);
  Vector vector;
  element.registers == 2 ? join(vector, registers, element)
                         : void(std::memcpy(vector.bytes, registers->bytes, kRegisterBytes));
  if (check_range(instruction, "dump_size", count, 0, lanes_of(element)) && instruction.issue())
    dump_register(instruction, vector.bytes, element.dtype, label, count);
}

int64_t read_count(Site site) {
  Core& core = core_at(site);
  auto_sync(core, PIPE_V, "GetSpr", site);
  return unit_of(core).count;
}

void clear_count(Site site) { unit_of(core_at(site)).count = 0; }

void refuse_loop_offset(const char* call, Site site) {
  core_at(site);
  Finding("not-simulated.loop-offset", site).with("call", call);
  stop_core(Stop::Exception);
}

}  // namespace ascendc_sim::simd

namespace ascendc_sim {

VectorScope::VectorScope(Site site) {
  Core& core = core_at(site);
  runs = core.kind == Core::Kind::Vector;
  if (!runs && !core.launch->is_mixed()) {
    Finding("unsupported.vector-function-on-cube", site);
    stop_core(Stop::Exception);
  }
  outer = runs ? core.parts.get<simd::VectorFunction>().enter(core, *this, site) : nullptr;
}

VectorScope::~VectorScope() {
  if (runs) static_cast<simd::VectorFunction*>(running_core->vector_function)->leave(*this);
}

}  // namespace ascendc_sim
