#include "matmul/service.h"

#include <sys/mman.h>

#include "machine/finding.h"
#include "machine/machine.h"
#include "machine/meetings.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kRequestFlag = uint64_t{1} << 40;
constexpr uint64_t kOfferFlag = kRequestFlag + 2;
constexpr uint64_t kFirstReplyFlag = kOfferFlag + 1;
constexpr int64_t kPassageBytes = 2 << 20;  // for each vector core
constexpr int kNobody = -1;

struct Output {
  uint64_t number = 0;
  int64_t begin = 0, rows = 0, row_bytes = 0, pitch = 0;
  std::array<uint64_t, 3> inputs = {};
};

struct Client {
  const std::function<void(Engine&)>* work = nullptr;
  Request request = {};
  bool has_left = false;
  int64_t passage_used = 0;
  Output output = {};
};

struct Service {
  Client clients[2];
  int holder = kNobody;
  int last = 1;
  const Receiver* offered = nullptr;

  int next() const {
    for (const int client : {1 - last, last}) {
      if (clients[client].work != nullptr && (holder == kNobody || holder == client)) return client;
    }
    return kNobody;
  }
};

// Of one launch.
struct Services {
  std::vector<Service> blocks;
  std::optional<Allocation> passages;
};

// The passages are the simulator's own memory, so that a kernel may use its workspace argument from any offset.
class PassageMemory {
 public:
  ~PassageMemory() { unmap(); }

  uint8_t* at_least(int64_t bytes) {
    if (bytes_ >= bytes) return memory_;
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    unmap();
    bytes_ = bytes;
    return memory_ = static_cast<uint8_t*>(mapping);
  }

 private:
  void unmap() {
    if (memory_ != nullptr) munmap(memory_, bytes_);
  }

  uint8_t* memory_ = nullptr;
  int64_t bytes_ = 0;
};

Service& service_of(const Core& core) {
  std::vector<Service>& blocks = core.launch->parts.get<Services>().blocks;
  blocks.resize(core.launch->blocks);
  return blocks[core.block];
}

Allocation& passages(Launch& launch, Site site) {
  std::optional<Allocation>& all = launch.parts.get<Services>().passages;
  if (all) return *all;
  const int64_t bytes = 2 * launch.blocks_at_once() * kPassageBytes;
  all.emplace(Allocation{0, launch.machine.parts.get<PassageMemory>().at_least(bytes), bytes, site, false});
  return *all;
}

uint32_t cube_of(const Core& vector) { return vector.block * vector.launch->cores_per_block(); }

bool overlap(const Output& first, const Output& second) {
  for (int64_t i = 0, j = 0; i < first.rows && j < second.rows;) {
    const int64_t mine = first.begin + i * first.pitch, theirs = second.begin + j * second.pitch;
    if (Range{mine, mine + first.row_bytes}.overlaps({theirs, theirs + second.row_bytes})) return true;
    ++(mine < theirs ? i : j);
  }
  return false;
}

}  // namespace

void serve_matmul(Site site) {
  Core& cube = core_at(site);
  Service& service = service_of(cube);
  const auto all_left = [&] {
    return std::all_of(service.clients, service.clients + cube.launch->kernel.vectors_per_block,
                       [](const Client& client) { return client.has_left; });
  };
  while (true) {
    block_until([&] { return service.next() != kNobody || all_left(); }, "REGIST_MATMUL_OBJ", site);
    if (service.next() == kNobody) return;
    service.last = service.next();
    Client& client = service.clients[service.last];
    for (int pipes = 1 + client.request.fills_tensor; pipes > 0; --pipes)
      await_meeting(cube, kRequestFlag + service.last, client.request.call, client.request.site);
    (*client.work)(cube.parts.get<Engine>());
    service.holder = client.request.keeps_sums ? service.last : kNobody;
    client.work = nullptr;
  }
}

void give_up_sums(const Core& vector) {
  Service& service = service_of(vector);
  if (service.holder == vector.sub_block) service.holder = kNobody;
}

void leave_matmul_service(const Core& vector) {
  give_up_sums(vector);
  service_of(vector).clients[vector.sub_block].has_left = true;
}

void request(const Request& request, const std::function<void(Engine&)>& work) {
  Core& vector = core_at(request.site);
  Client& client = service_of(vector).clients[vector.sub_block];
  const auto publish = [&](pipe_t pipe) {
    arrive(vector, kRequestFlag + vector.sub_block, {vector.id}, {cube_of(vector)}, pipe, request.call, request.site);
  };
  publish(request.after);
  if (request.fills_tensor) publish(PIPE_MTE2);
  client.work = &work;
  client.request = request;
  block_until([&] { return client.work == nullptr; }, request.call, request.site);
}

void offer_tensor(const Receiver& second, const char* call, Site site) {
  Core& vector = core_at(site);
  arrive(vector, kOfferFlag, {vector.id}, {cube_of(vector)}, PIPE_MTE2, call, site);
  service_of(vector).offered = &second;
}

const Receiver& offered_tensor(const Core& first, const char* call, Site site) {
  Service& service = service_of(first);
  if (service.offered == nullptr) block_until([&] { return service.offered != nullptr; }, call, site);
  return *std::exchange(service.offered, nullptr);
}

void accept_offer(const char* call, Site site) { await_meeting(core_at(site), kOfferFlag, call, site); }

void reply(const Core& vector, uint32_t line, pipe_t after, const char* call, Site site) {
  Core& cube = core_at(site);
  arrive(cube, kFirstReplyFlag + line, {cube.id}, {vector.id}, after, call, site);
}

void await_reply(uint32_t line, const char* call, Site site) {
  await_meeting(core_at(site), kFirstReplyFlag + line, call, site);
}

void compare_with_sibling(const Core& vector, const Problem& problem, const Destination& to, int64_t rows,
                          int64_t row_bytes, int64_t pitch, Site site) {
  Service& service = service_of(vector);
  Output& mine = service.clients[vector.sub_block].output;
  const Output& theirs = service.clients[1 - vector.sub_block].output;
  mine = {mine.number + 1,
          static_cast<int64_t>(to.origin.address_),
          to.atomic != 0 ? 0 : rows,
          row_bytes,
          pitch,
          {problem.a.fingerprint, problem.b.fingerprint, problem.bias.fingerprint}};
  if (mine.number != theirs.number || to.origin.allocation_ == nullptr || !overlap(mine, theirs)) return;
  const bool is_same = mine.begin == theirs.begin && mine.pitch == theirs.pitch && mine.inputs == theirs.inputs;
  Finding(is_same ? "core-race.matmul-twice" : "core-race.matmul-output", site)
      .with("tensor", *to.origin.allocation_)
      .with("first", vector.index - vector.sub_block)
      .with("second", vector.index - vector.sub_block + 1);
}

const Global& Passage::reserve(int64_t bytes, Site site) {
  if (static_cast<int64_t>(area_.bytes_) >= bytes) return area_;
  const Core& vector = core_at(site);
  int64_t& used = service_of(vector).clients[vector.sub_block].passage_used;
  bytes = std::max<int64_t>(round_up(bytes, kFractalBytes), 2 * area_.bytes_);
  if (used + bytes > kPassageBytes) refuse_as_not_simulated(term("large-matmul-passage"), site);
  Allocation& all = passages(*vector.launch, site);
  const int64_t own = (vector.block % vector.launch->blocks_at_once() * 2 + vector.sub_block) * kPassageBytes;
  area_ = {reinterpret_cast<uint64_t>(all.base + own + std::exchange(used, used + bytes)), static_cast<uint64_t>(bytes),
           &all};
  return area_;
}

}  // namespace ascendc_sim
