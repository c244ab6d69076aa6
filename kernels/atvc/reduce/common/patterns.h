// The patterns of a reduction. An axis is A if it is kept and R if it is reduced.
#pragma once

#include <cstdint>

namespace ATVC {

namespace AR_PATTERN {
constexpr int32_t A = 100;
constexpr int32_t AR = 11;
constexpr int32_t ARA = 20;
constexpr int32_t ARAR = 31;
constexpr int32_t ARARA = 40;
}  // namespace AR_PATTERN

// How many A axes and R axes the cores divide between them.
namespace AR_COUNT {
constexpr int32_t A0R1 = 1;
constexpr int32_t A1R0 = 10;
}  // namespace AR_COUNT

namespace ReducePattern {
template <int32_t id, bool endsInA>
struct Tag {
  static constexpr int32_t ID = id;
  static constexpr bool TailA = endsInA;
};
using A = Tag<AR_PATTERN::A, true>;
using RA = Tag<10, true>;
using AR = Tag<AR_PATTERN::AR, false>;
using ARA = Tag<AR_PATTERN::ARA, true>;
using ARAR = Tag<AR_PATTERN::ARAR, false>;
using ARARA = Tag<AR_PATTERN::ARARA, true>;
}  // namespace ReducePattern

}  // namespace ATVC
