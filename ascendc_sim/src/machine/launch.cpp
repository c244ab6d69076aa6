#include "machine/launch.h"

#include "machine/machine.h"
#include "machine/threads.h"

namespace ascendc_sim {

Name name_of_call(const char* call) {
  const std::string_view text = call;
  return text == kPointerAccess      ? term("pointer")
         : text == kThreadLoad       ? term("thread-load")
         : text == kThreadStore      ? term("thread-store")
         : text == kThreadArithmetic ? term("thread-arithmetic")
                                     : call;
}

void write_json(Json& json, const Origin& origin) {
  if (std::string_view(origin.call) == kPointerAccess)
    return void(json.value(term("pointer-at").with("at", origin.site)));
  json.begin_object().field("call", name_of_call(origin.call)).field("at", origin.site).end_object();
}

Launch::Launch(Machine& on) : machine(on), serial(++on.launches) {}

Launch::Launch(Machine& mirror, const Launch& whole, Range its_blocks, Attempt& shared)
    : machine(mirror),
      serial(whole.serial),
      attempt(&shared),
      kernel(whole.kernel),
      blocks(whole.blocks),
      shape(whole.shape),
      run_body(whole.run_body),
      body(whole.body),
      host_stack(whole.host_stack),
      operator_context(whole.operator_context),
      blocks_of_part_(its_blocks) {
  for (const Operand& operand : whole.operands)
    operands.push_back({machine.memory().allocation_near(reinterpret_cast<uint64_t>(operand.allocation->base))});
}

int64_t Launch::index_of_core(uint32_t id) const {
  const int64_t block = id / cores_per_block();
  const int64_t sub_block = id % cores_per_block() - int64_t{kernel.cubes_per_block};
  return sub_block < 0 ? block : block * kernel.vectors_per_block + sub_block;
}

Phrase Launch::name_of_core(uint32_t id) const {
  const Name name = !is_mixed()                            ? term("core")
                    : kind_of_core(id) == Core::Kind::Cube ? term("cube-core")
                                                           : term("vector-core");
  return name.with("index", index_of_core(id));
}

int64_t Launch::blocks_at_once() const {
  return std::min<int64_t>(blocks, kernel.cubes_per_block > 0 ? machine.chip.cube_cores : machine.chip.vector_cores);
}

Launch::Operand& Launch::operand_for(Allocation& allocation) {
  if (allocation.launch != serial) {
    allocation.launch = serial;
    allocation.slot = operands.size();
    operands.push_back({&allocation});
  }
  return operands[allocation.slot];
}

int64_t Launch::operand_bytes() const {
  int64_t bytes = 0;
  for (const Operand& operand : operands) bytes += operand.allocation->bytes;
  return bytes;
}

uint32_t Launch::find_origin(const char* call, Site at) {
  const auto [found, added] = origin_indices_.try_emplace({call, at.file, at.line}, origins.size());
  if (added) origins.push_back({call, at});
  return found->second;
}

}  // namespace ascendc_sim
