// An operator's prototype for graph mode. An aclnn call never reads it, so only its form is checked.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph/tensor.h"

namespace ascendc_sim {

struct Prototype {
  constexpr Prototype part() const { return *this; }
};

}  // namespace ascendc_sim

#define REG_OP(type) [[maybe_unused]] constexpr auto asc_prototype_##type = ::ascendc_sim::Prototype()
#define INPUT(name, ...) part()
#define OPTIONAL_INPUT(name, ...) part()
#define DYNAMIC_INPUT(name, ...) part()
#define OUTPUT(name, ...) part()
#define DYNAMIC_OUTPUT(name, ...) part()
#define ATTR(name, type, ...) part()
#define REQUIRED_ATTR(name, type) part()
#define DATATYPE(name, ...) part()
#define OP_END_FACTORY_REG(type) part();
