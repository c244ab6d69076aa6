// The physical constants of the cost model. Times are core cycles unless the name says otherwise.
// docs/cost-model.md says where each value comes from.
#pragma once

namespace ascendc_sim {

struct CostConstants {
  double task_us = 0.5;        // scheduling and reporting, outside the cores
  double dispatch_us = 0.043;  // from starting one block to starting the next
  double core_start = 2550;    // the scalar unit's set-up, with cold caches

  double issue = 3;  // scalar time to hand an instruction to its pipe
  double flag = 2;
  double queue_call = 10;
  double scalar_access = 11.33;
  double print_us = 15.05;  // a core's first print

  double vector_start = 22;
  double read_write_conflict = 1.77;  // a repeat that reads a bank while the one before it writes there

  double load_latency = 190;
  double store_latency = 167;
  double copy_least = 20.8;          // from one small copy to the next
  double load_bytes_per_cycle = 32;  // one core, from GM
  double l2_load_bytes_per_cycle = 110;
  double store_bytes_per_cycle = 64;

  // Shared by all cores.
  double gm_bytes_per_us = 1.435e6;
  double l2_bytes_per_us = 5.2e6;
  double burst_us = 1;  // how much unused bandwidth a core can make up for
  double full_speed_bytes = 16384;
  double small_copy_loss = 0.28;    // the extra bandwidth that the smallest copies use
  double write_back_factor = 1.68;  // a line written to GM among reads, against a line read
  double uncached_row_bytes = 70;   // what each row wastes when no L2 line gathers it with its neighbours
  double same_line_factor = 1.65;   // cores that read one line at the same moment take turns
};

inline constexpr CostConstants kCost;

constexpr double kSystemTicksPerUs = 50;

}  // namespace ascendc_sim
