// The chip being simulated, as its folder under chips/ describes it. chips/description.py explains the fields.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "ascendc_sim/pipe.h"
#include "machine/cost_constants.h"

namespace ascendc_sim {

using AscendC::Hardware;
using AscendC::TPosition;

constexpr int kPipes = 8;
// The MX scales of L0A and L0B have memories that kernels cannot name.
constexpr Hardware kScalesOfA{static_cast<int>(Hardware::MAX) + 1}, kScalesOfB{static_cast<int>(Hardware::MAX) + 2};
constexpr int kMemories = static_cast<int>(kScalesOfB) + 1;
constexpr int kPositions = static_cast<int>(TPosition::MAX) + 1;

enum class CoreKind : uint8_t { Cube, Vector };

struct MemorySpec {
  const char* name;
  int64_t bytes = 0;
  int64_t alignment = 1;
  int64_t reserved = 0;
  CoreKind core = CoreKind::Vector;
  uint8_t closed_to = 0;  // a bit for each pipe
};

class Chip {
 public:
  // From ASCENDC_SIM_CHIP, or else the default chip. Calibration tries other constants in ASCENDC_SIM_CHIP_CHANGES.
  Chip();

  const MemorySpec& spec_of(Hardware memory) const { return memories[static_cast<int>(memory)]; }
  Hardware memory_of(TPosition position) const { return homes_[static_cast<int>(position)]; }
  // The pipe that fills the buffers of a queue on this route, and the pipe that empties them.
  std::pair<pipe_t, pipe_t> pipes_of(Route route) const {
    return pipes_[static_cast<int>(route.from)][static_cast<int>(route.to)];
  }
  // With its layouts and instructions come the paths between the cores of a block.
  bool has_950_cube() const { return architecture == 3510; }
  // For 16-bit data, and for 32-bit data.
  std::array<float, 2> repeat_cycles(const char* call) const;
  // Of a unit that only some chips have.
  double cost_named(const char* key) const { return costs_.at(key); }

  std::string soc;
  std::string name;
  std::string operator_name;  // in an operator's AddConfig
  uint32_t architecture;      // __NPU_ARCH__
  uint32_t cube_cores;
  uint32_t vector_cores;
  double megahertz;
  uint64_t l2_bytes;
  std::array<MemorySpec, kMemories> memories;

  bool is_coupled;
  bool has_registers;
  bool shares_memory_with_host;
  std::array<uint8_t, 2> pipes_of_cores = {};  // by kind, a bit for each pipe
  std::set<std::string, std::less<>> absent_calls, unlisted_calls;

  bool auto_sync;
  uint64_t print_buffer_bytes;
  int64_t system_workspace_bytes;
  int64_t vector_scratch_bytes;
  uint32_t first_system_event;

  CostConstants cost;
  std::map<std::string, double> simt;

 private:
  class Description;

  void read_memories(const Description& description);
  void read_paths(const Description& description);

  std::vector<std::pair<std::string, std::array<float, 2>>> cycles_;
  std::map<std::string, double> costs_;
  std::array<Hardware, kPositions> homes_ = {};
  std::array<std::array<std::pair<pipe_t, pipe_t>, kPositions>, kPositions> pipes_ = {};
};

const char* name_of(TPosition position);
const char* name_of(pipe_t pipe);

}  // namespace ascendc_sim
