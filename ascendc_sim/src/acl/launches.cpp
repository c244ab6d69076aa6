// From a launch expression to a run of the machine, and the record that it leaves in the report.
#include "acl/streams.h"
#include "machine/events.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostBlocks = 65535;

// A program may launch without end. Every launch is checked; only so many are listed, and fewer are profiled or traced.
constexpr uint64_t kMostListed = 10000;
constexpr uint64_t kMostProfiled = 256;
constexpr uint64_t kMostTraced = 4;

thread_local LaunchRequest* innermost_request = nullptr;

void flip_outputs(const Launch& launch) {
  for (const Launch::Operand& operand : launch.operands) {
    if (operand.written) *operand.allocation->base ^= 1;
  }
}

void send_launch(const Launch& launch) {
  const uint64_t number = launch.serial - runtime().launches_before_this_run;
  if (number > kMostListed) return;
  Json record = begin_record("launch");
  record.field("kernel", launch.kernel.name).field("blocks", launch.blocks).field("estimated_us", launch.estimated_us);
  for (LaunchListener* listener : launch.listeners) listener->summarise(launch, record);
  if (number <= kMostProfiled) {
    for (LaunchListener* listener : launch.listeners) listener->account(launch, record);
  }
  for (const auto& [name, used] : {std::pair{"read", &Launch::Operand::read}, {"written", &Launch::Operand::written}}) {
    record.key(name).begin_array();
    for (const Launch::Operand& operand : launch.operands) {
      if (operand.*used) record.value(reinterpret_cast<uint64_t>(operand.allocation->base));
    }
    record.end_array();
  }
  launch.machine.reporter.send(record.field("threads", launch.threads));
  if (number > kMostTraced) return;

  Json trace = begin_record("trace");
  trace.key("origins").begin_array();
  for (const Origin& origin : launch.origins)
    trace.begin_object().field("call", name_of_call(origin.call)).field("at", origin.site).end_object();
  trace.end_array();
  for (LaunchListener* listener : launch.listeners) listener->describe(launch, trace);
  launch.machine.reporter.send(trace);
}

void name_arguments(Launch& launch, std::initializer_list<KernelArgument> arguments) {
  for (const KernelArgument& argument : arguments) {
    Allocation* allocation = device_memory().allocation_near(reinterpret_cast<uint64_t>(argument.pointer));
    if (allocation == nullptr) continue;
    allocation->name = allocation->launch == launch.serial ? allocation->name + "/" + argument.name : argument.name;
    launch.operand_for(*allocation);
  }
}

bool takes_threads(const AclCall& call, const LaunchShape& shape, int64_t most) {
  const double threads = 1.0 * shape.threads[0] * shape.threads[1] * shape.threads[2];
  if (threads >= 1 && threads <= most) return true;
  call.refuse("bad-parameter.threads", ACL_ERROR_RT_PARAM_INVALID)
      .with("threads", static_cast<int64_t>(std::min(threads, 0x1p62)))
      .with("most", most);
  return false;
}

}  // namespace

LaunchRequest::LaunchRequest(int64_t count, DynamicUb dynamic, void* on, Site at)
    : blocks(count), stream(on), site(at), outer(std::exchange(innermost_request, this)) {
  shape.dynamic_bytes = dynamic.bytes;
}

LaunchRequest::~LaunchRequest() {
  innermost_request = outer;
  if (!taken && std::uncaught_exceptions() == 0) Finding("unsupported.not-a-kernel", site);
}

void run_kernel(const KernelInfo& kernel, std::initializer_list<KernelArgument> arguments, void (*run)(const void*),
                const void* body) {
  LaunchRequest* request = innermost_request;
  if (request == nullptr || std::exchange(request->taken, true)) {
    Finding("unsupported.plain-call", Site{}).with("kernel", kernel.name);
    abandon_run();
  }
  const AclCall call(kernel.name, request->site);
  Stream* stream = request->uses_acl ? find_stream(call, request->stream) : nullptr;
  if (request->uses_acl && stream == nullptr) return;
  if (request->blocks < 1 || request->blocks > kMostBlocks) {
    call.refuse("bad-parameter.blocks", ACL_ERROR_RT_PARAM_INVALID)
        .with("blocks", request->blocks)
        .with("most", kMostBlocks);
    return;
  }
  if (kernel.most_threads > 0 && !takes_threads(call, request->shape, kernel.most_threads)) return;

  Machine& machine = runtime().machine;
  Launch launch(machine);
  launch.kernel = kernel;
  launch.blocks = request->blocks;
  launch.shape = request->shape;
  launch.run_body = run;
  launch.body = body;
  launch.host_stack = call_stack();
  launch.operator_context = runtime().operator_context;
  if (request->cubes_per_block + request->vectors_per_block > 0) {
    launch.kernel.cubes_per_block = request->cubes_per_block;
    launch.kernel.vectors_per_block = request->vectors_per_block;
    launch.kernel.is_vector_only = request->is_one_kind_only && request->cubes_per_block == 0;
    launch.kernel.is_cube_only = request->is_one_kind_only && request->vectors_per_block == 0;
  }
  name_arguments(launch, arguments);
  machine.run(launch);
  if (launch.must_repeat) {
    Json record = begin_record("repeat");
    return machine.reporter.send(record);
  }
  std::fflush(stdout);
  send_launch(launch);
  if (machine.settings.flips_bits) flip_outputs(launch);
  machine.reporter.send_repeat_counts();
  if (stream == nullptr) return;
  submit(*stream, launch.estimated_us, launch.device_error);
  for (const Launch::Operand& operand : launch.operands) {
    if (!operand.read && !operand.written) continue;
    use_on_stream(call, *stream, addresses_of(operand.allocation->base, operand.allocation->bytes), operand.written);
  }
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

// The two calls below are not ACL. The notebook's worker makes them, where they exist, around independent runs.

extern "C" void ascendc_sim_begin_run() {
  the_machine().begin_run();
  runtime().launches_before_this_run = the_machine().launches;
}

extern "C" void ascendc_sim_idle() { device_memory().return_spare_pages(); }
