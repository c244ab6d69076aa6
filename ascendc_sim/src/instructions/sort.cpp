#include "ascendc_sim/sort.h"

#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kGroup = 32;
constexpr int64_t kMostListed = 4095;

struct Record {
  uint32_t score;  // a half leaves the upper 16 bits unused
  uint32_t index;
};
constexpr int64_t kRecordBytes = sizeof(Record);

// NaN counts as the largest score, which keeps the order total.
struct ComesFirst {
  bool operator()(Record first, Record second) const {
    const float a = score_of(first), b = score_of(second);
    return a > b || (a != a && b == b);
  }
  float score_of(Record record) const {
    return dtype == DType::Half ? widen_half(record.score) : bit_cast<float>(record.score);
  }

  DType dtype;
};

}  // namespace

void sort_records(const char* call, const Local& dst, DType dtype, const Local& scores, const Local& indices,
                  const Local* scratch, int32_t repeats, Site site) {
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  if (!check_range(instruction, "repeatTime", repeats, 0, kMostRepeats) || repeats == 0) return;
  const uint32_t element = size_of(dtype);
  const int64_t count = repeats * kGroup, run = scratch != nullptr ? count : kGroup;
  for (int64_t sorted = kGroup; sorted < run; sorted *= 4) ++instruction.steps;  // each merge joins four lists
  instruction.repeats.count = repeats;
  instruction.cycles_per_repeat = instruction.steps * kGroup / instruction.core.chip.cost.sorted_per_cycle;

  const Access& to = instruction.add("dst", Use::Write, dst, count * kRecordBytes, element);
  const Access& score = instruction.add(term("the-scores"), Use::Read, scores, count * element, element);
  const Access& index = instruction.add(term("the-indices"), Use::Read, indices, count * 4, 4);
  // The records are longer than their sources, so in place they run over those of later repeats.
  for (const Access* source : {&score, &index}) {
    if (run == kGroup && repeats > 1) require_disjoint(instruction, to, *source);
  }
  if (run > kGroup)
    instruction.add("tmp", Use::Write, *scratch, count * kRecordBytes, element).content = Access::Content::Arbitrary;
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    for (int64_t first = 0; first < count; first += run) {
      const auto part = [&](const Access& access, int64_t bytes) {
        return Range{access.start + first * bytes, access.start + (first + run) * bytes};
      };
      depends(part(to, kRecordBytes), score, part(score, element));
      depends(part(to, kRecordBytes), index, part(index, 4));
    }
  });
  if (!possible) return;
  std::vector<Record> records(count);
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(&records[i].score, instruction.data(score) + i * element, element);
    std::memcpy(&records[i].index, instruction.data(index) + i * 4, 4);
  }
  for (auto first = records.begin(); first != records.end(); first += run)
    std::stable_sort(first, first + run, ComesFirst{dtype});
  std::memcpy(instruction.data(to), records.data(), count * kRecordBytes);
}

void merge_records(const Local& dst, DType dtype, const Local (&lists)[4], const AscendC::MrgSort4Info& params,
                   Site site) {
  Instruction instruction("MrgSort", Instruction::Kind::Vector, PIPE_V, site);
  if (params.validBit != 3 && params.validBit != 7 && params.validBit != 15) {
    Finding("bad-parameter.merge-lists", instruction).with("value", params.validBit);
    return;
  }
  if (!check_range(instruction, "repeatTimes", params.repeatTimes, 0, kMostRepeats)) return;
  const int used = __builtin_popcount(params.validBit);
  const uint16_t* lengths = params.elementLengths;
  int64_t total = 0;
  bool can_repeat = used == 4 && !params.ifExhaustedSuspension;
  for (int i = 0; i < used; total += lengths[i++]) {
    if (!check_range(instruction, "elementLengths", lengths[i], 0, kMostListed)) return;
    can_repeat &= lengths[i] == lengths[0] && lists[i].address_ == lists[0].address_ + total * kRecordBytes;
  }
  if (params.repeatTimes > 1 && !can_repeat) Finding("bad-parameter.merge-repeats", instruction);
  const int64_t repeats = can_repeat ? params.repeatTimes : std::min<int>(params.repeatTimes, 1);
  if (repeats * total == 0) return;

  Access& to = instruction.add("dst", Use::Write, dst, repeats * total * kRecordBytes, size_of(dtype));
  const Access* from[4] = {};
  bool readable = true;
  for (int i = 0; i < used; ++i) {
    if (lengths[i] == 0) continue;
    constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
    Access& list = instruction.add(kRoles[i], Use::Read, lists[i], lengths[i] * kRecordBytes, size_of(dtype));
    list.rows(repeats, total * kRecordBytes).alignment = kRecordBytes;
    require_disjoint(instruction, to, list);
    readable &= is_readable(list);
    from[i] = &list;
  }

  // How much is written can depend on the scores, so the merge comes before the announcement.
  std::vector<Record> merged;
  std::vector<std::pair<const Access*, int64_t>> origins;
  std::array<uint16_t, 4> taken = {};
  for (int64_t repeat = 0; repeat < repeats && readable; ++repeat) {
    taken = {};
    const auto next_of = [&](int list) { return (repeat * total + taken[list]) * kRecordBytes; };
    for (int64_t left = total; left > 0; --left) {
      int best = -1;
      Record first = {}, head;
      for (int i = 0; i < used; ++i) {
        if (taken[i] == lengths[i]) continue;
        std::memcpy(&head, instruction.data(*from[i]) + next_of(i), kRecordBytes);
        if (best < 0 || ComesFirst{dtype}(head, first)) best = i, first = head;
      }
      merged.push_back(first);
      origins.push_back({from[best], from[best]->start + next_of(best)});
      if (++taken[best] == lengths[best] && params.ifExhaustedSuspension) break;
    }
  }
  if (readable) to.hull.end = to.start + (to.row_bytes = to.pitch = merged.size() * kRecordBytes);
  instruction.repeats.count = std::ceil(merged.size() / instruction.core.chip.cost.sorted_per_cycle);
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    int64_t written = to.start;
    for (const auto& [list, read] : origins) {
      depends({written, written + kRecordBytes}, *list, {read, read + kRecordBytes});
      written += kRecordBytes;
    }
  });
  if (!possible) return;
  std::memcpy(instruction.data(to), merged.data(), merged.size() * kRecordBytes);
  if (params.ifExhaustedSuspension) instruction.core.registers.merged = taken;
}

void extract_records(const Local& scores, const Local& indices, uint32_t element, const Local& records, int32_t repeats,
                     Site site) {
  const auto extract = [&](Name role, const Local& dst, int64_t offset, uint32_t bytes) {
    Instruction instruction("Extract", Instruction::Kind::Vector, PIPE_V, site);
    if (!check_range(instruction, "repeatTime", repeats, 0, kMostRepeats) || repeats == 0) return;
    instruction.repeats.count = repeats;
    instruction.cycles_per_repeat = 2;
    const Access& to = instruction.add(role, Use::Write, dst, repeats * kGroup * bytes, bytes);
    const Access& from = instruction.add("sorted", Use::Read, records, repeats * kGroup * kRecordBytes, bytes);
    rearrange(instruction, to, from, [&](auto move) {
      for (int64_t i = 0; i < repeats * kGroup; ++i) move(i * bytes, i * kRecordBytes + offset, bytes);
    });
  };
  extract("dstValue", scores, offsetof(Record, score), element);
  extract("dstIndex", indices, offsetof(Record, index), 4);
}

}  // namespace ascendc_sim

void AscendC::GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth,
                               ascendc_sim::Site site) {
  using namespace ascendc_sim;
  const auto taken = read_register(core_at(site).registers.merged, "GetMrgSortResult", term("suspended-merge"), site);
  first = taken[0], second = taken[1], third = taken[2], fourth = taken[3];
}
