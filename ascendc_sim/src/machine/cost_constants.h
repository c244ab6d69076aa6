// The physical constants of the cost model. A chip's description has their values, and says what each means.
#pragma once

// clang-format off
#define ASC_COST_CONSTANTS(X) \
  X(task_us) X(dispatch_us) X(core_start) X(issue) X(flag) X(queue_call) X(scalar_access) X(print_us) \
  X(vector_start) X(read_write_conflict) X(load_latency) X(store_latency) X(copy_least) X(load_bytes_per_cycle) \
  X(l2_load_bytes_per_cycle) X(store_bytes_per_cycle) X(gm_bytes_per_us) X(l2_bytes_per_us) X(row_cycles) \
  X(full_speed_bytes) X(small_copy_loss) X(write_back_factor) X(uncached_row_bytes) X(same_line_factor) \
  X(system_ticks_per_us) X(reduction_tree) X(sorted_per_cycle) X(gathered_per_cycle) X(fixpipe_per_cycle) \
  X(float_passes) X(on_chip_bytes_per_cycle) X(l0b_square_bytes_per_cycle) \
  X(table_bytes_per_cycle) X(l0a_bytes_per_cycle) X(l0b_bytes_per_cycle) X(same_line_us) X(library_step) \
  X(library_conflicts) X(matmul_step) X(matmul_many_step) X(matmul_constant_step)
// clang-format on

namespace ascendc_sim {

struct CostConstants {
#define ASC_MEMBER(name) double name;
  ASC_COST_CONSTANTS(ASC_MEMBER)
#undef ASC_MEMBER
};

}  // namespace ascendc_sim
