// Where a launch's estimated time goes, call by call and over all its cores, and the least that it could take.
#pragma once

#include "timing/memory_system.h"

namespace ascendc_sim {

class Profile {
 public:
  using RowId = uint32_t;
  static constexpr RowId kNoRow = ~RowId{0};

  // One reason for which a call's pipe stood still.
  struct Wait {
    TimedStep at;  // the flag, the queue call, the barrier or the meeting
    RowId cause;   // the instruction that had to end first
    std::optional<Buffer> queue = {};
    int flag_of_cores = -1;
    double cycles = 0;
    int64_t count = 0;
  };

  // One call in the source, on one pipe of one kind of core.
  struct Row {
    Origin origin;
    bool cube;
    pipe_t pipe;
    double busy = 0;
    double issuing = 0;    // the scalar unit's time for it
    double needed = 0;     // of `busy`, with every lane at work and nothing in the way
    double conflicts = 0;  // of `busy`
    int64_t count = 0, bytes = 0, operations = 0;
    std::vector<Wait> waits = {};
  };

  void reset();
  RowId row_of(const Origin& origin, bool cube, pipe_t pipe);
  Row& operator[](RowId row) { return rows_[row]; }
  void count_working_core(bool cube) { ++working_cores_[cube]; }

  std::vector<double> busy_by_origin(const Launch& launch) const;
  void describe(Json& json, const Launch& launch, const MemorySystem::Needs& needs) const;

 private:
  using Key = std::tuple<const char*, const char*, uint64_t>;

  void describe_floors(Json& json, const Chip& chip, const MemorySystem::Needs& needs) const;

  std::vector<Row> rows_;
  std::map<Key, RowId> row_ids_;
  std::array<std::pair<Key, RowId>, 256> recent_ = {};
  std::array<int64_t, 2> working_cores_ = {};  // vector, cube
};

}  // namespace ascendc_sim
