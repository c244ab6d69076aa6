#include "machine/team.h"

#include <sched.h>

#include <deque>
#include <system_error>
#include <thread>

#include "base/signal_stack.h"
#include "machine/attempt.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostThreads = 48;
// Starting a thread takes about a tenth of either.
constexpr int64_t kBytesForAThread = 2 << 20;
constexpr std::chrono::microseconds kTimeForAThread(500);

// They outlive the attempt, since an operand that is the simulator's own memory belongs to one of them.
struct PartsOfLaunch : std::deque<Launch> {};

cpu_set_t host_cores() {
  cpu_set_t allowed = {};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return allowed;
}

int64_t count_of(const cpu_set_t& cores) { return CPU_COUNT(&cores); }

// Linux may leave a new thread waiting behind its maker for milliseconds, while another core idles.
void keep_off_this_core(std::thread& helper) {
  cpu_set_t others = host_cores();
  CPU_CLR(sched_getcpu(), &others);
  if (count_of(others) > 0) pthread_setaffinity_np(helper.native_handle(), sizeof others, &others);
}

void run_part(Launch& part, size_t number) {
  part.attempt->begin_part(number);
  running_part = &part;
  part.listeners = part.machine.audience().listeners_for(part);
  for (LaunchListener* listener : part.listeners) listener->launch_began(part);
  part.machine.scheduler.run(part);
  for (LaunchListener* listener : part.listeners) listener->part_ended(part);
  // Such an area is for signals between any cores.
  if (!part.sync_areas.empty()) part.attempt->give_up();
  running_part = nullptr;
  part.attempt->end_part(number);
}

void run_all(PartsOfLaunch& parts, Attempt& attempt) {
  std::vector<std::thread> helpers;
  try {
    for (size_t number = 1; number < parts.size(); ++number) {
      helpers.emplace_back([&parts, number] {
        const SignalStack stack;
        run_part(parts[number], number);
      });
      keep_off_this_core(helpers.back());
    }
  } catch (const std::system_error&) {
    attempt.give_up();  // the host allows no more threads
  }
  awaited_attempt = &attempt;
  run_part(parts[0], 0);
  for (std::thread& helper : helpers) helper.join();
  awaited_attempt = nullptr;
}

bool are_apart(const Launch& first, const Launch& second) {
  if (first.declared_workspace != second.declared_workspace) return false;
  for (size_t i = 0; i < first.listeners.size(); ++i) {
    if (!first.listeners[i]->is_apart_from(*second.listeners[i])) return false;
  }
  return true;
}

bool are_all_apart(const PartsOfLaunch& parts) {
  for (auto later = parts.begin(); later != parts.end(); ++later) {
    if (!std::all_of(parts.begin(), later, [&](const Launch& earlier) { return are_apart(earlier, *later); }))
      return false;
  }
  return true;
}

// The whole's own operand for one of a part's.
Launch::Operand& counterpart(Launch& whole, Allocation& mirrored) {
  if (mirrored.id != 0)
    return whole.operand_for(*whole.machine.memory().allocation_near(reinterpret_cast<uint64_t>(mirrored.base)));
  for (Launch::Operand& operand : whole.operands) {
    if (operand.allocation->id == 0) return operand;
  }
  mirrored.launch = 0;
  return whole.operand_for(mirrored);
}

void append(Launch& whole, Launch& part) {
  Renumbering numbers;
  for (const Origin& origin : part.origins) numbers.origins.push_back(whole.origin_of(origin.call, origin.site));
  for (const Launch::Operand& operand : part.operands) {
    Launch::Operand& own = counterpart(whole, *operand.allocation);
    own.read |= operand.read;
    own.written |= operand.written;
    own.stored.add(operand.stored);
    own.allocation->written.add(operand.stored);
    numbers.operands.push_back(own.allocation->slot);
  }
  if (part.machine.counter_mode_left_at.file == nullptr) whole.machine.counter_mode_left_at = {};
  for (size_t i = 0; i < whole.listeners.size(); ++i) whole.listeners[i]->append(*part.listeners[i], numbers);
}

}  // namespace

Team::Team() = default;
Team::~Team() = default;

void Team::run(Launch& launch) {
  Record& record = records_[launch.run_body];
  const auto began = std::chrono::steady_clock::now();
  const int64_t threads = threads_for(launch, record);
  if (threads < 2 || !attempt(launch, threads, record)) launch.machine.scheduler.run(launch);
  record.latest = (std::chrono::steady_clock::now() - began) * launch.threads;
}

int64_t Team::threads_for(const Launch& launch, const Record& record) {
  const Settings& settings = launch.machine.settings;
  // On a board, a store would break a seal for good.
  if (record.was_given_up || launch.kernel.shares_host_state || launch.kernel.has_waiting_loops || settings.steps > 0 ||
      launch.machine.chip.shares_memory_with_host) {
    return 1;
  }
  const int64_t worthwhile =
      std::max<int64_t>(launch.operand_bytes() / kBytesForAThread, record.latest / kTimeForAThread);
  const int64_t wanted = settings.threads > 0 ? settings.threads
                         : worthwhile < 2     ? 1
                                              : std::min(worthwhile, count_of(host_cores()));
  return std::min({wanted, launch.blocks, kMostThreads});
}

bool Team::attempt(Launch& whole, int64_t threads, Record& record) {
  Attempt shared(whole, threads);
  PartsOfLaunch& parts = whole.parts.get<PartsOfLaunch>();
  for (int64_t i = 0; i < threads; ++i) {
    if (mirrors_.size() <= size_t(i)) mirrors_.push_back(std::make_unique<Machine>(whole.machine.chip));
    mirrors_[i]->mirror(whole.machine);
    parts.emplace_back(*mirrors_[i], whole, Range{whole.blocks * i / threads, whole.blocks * (i + 1) / threads},
                       shared);
  }
  run_all(parts, shared);
  if (shared.is_given_up() || !are_all_apart(parts)) {
    record.was_given_up = true;
    return whole.must_repeat = !shared.undo();
  }
  for (Launch& part : parts) append(whole, part);
  whole.threads = threads;
  return true;
}

}  // namespace ascendc_sim
