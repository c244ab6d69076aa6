// Where each line and each tile comes among all the calls of one core.
#pragma once

#include <cstdio>

#include "trace/tile_numbers.h"

namespace ascendc_sim {

class StepIndex {
 public:
  void add(const Origin& origin, bool is_instruction) {
    if (calls_.size() == kMostIndexed) return;
    const auto [found, added] =
        numbers_.try_emplace({origin.call, origin.site.file, origin.site.line, is_instruction}, origins_.size());
    if (added) origins_.emplace_back(origin, is_instruction);
    calls_.push_back(found->second);
  }

  void buffer_made(const Core& core) { flow_.buffer_made(core); }

  // After `add`. A tile begins when any tensor first comes to it.
  void follow_tiles(const Core& core, const Instruction& instruction) {
    flow_.follow(core, instruction);
    if (instruction.global == nullptr || instruction.kind == Instruction::Kind::Print) return;
    if (calls_.size() == kMostIndexed) return;
    const Access& access = *instruction.global;
    TileNumbers& numbers = tile_numbers_[{access.allocation, access.writes()}];
    const int64_t tile = access.writes() ? numbers.of_write(flow_, instruction.origin, access)
                                         : numbers.of_read(flow_, instruction.origin, access);
    if (tile == int64_t(tiles_.size())) tiles_.push_back(calls_.size());
  }

  void describe(Json& json, std::FILE* file) const {
    json.field("indexed", calls_.size()).field("tiles", tiles_.size()).key("origins").begin_array();
    for (const auto& [origin, is_instruction] : origins_) {
      json.begin_object().field("call", name_of_call(origin.call)).field("at", origin.site);
      json.field("is_instruction", is_instruction).end_object();
    }
    json.end_array();
    for (const std::vector<uint32_t>* column : {&calls_, &tiles_}) {
      if (file != nullptr && !column->empty()) std::fwrite(column->data(), sizeof(uint32_t), column->size(), file);
    }
  }

 private:
  static constexpr size_t kMostIndexed = 1 << 24;

  std::map<std::tuple<const char*, const char*, uint32_t, bool>, uint32_t> numbers_;
  std::vector<std::pair<Origin, bool>> origins_;
  std::vector<uint32_t> calls_, tiles_;
  DataFlow flow_;
  std::map<std::pair<const Allocation*, bool>, TileNumbers> tile_numbers_;
};

}  // namespace ascendc_sim
