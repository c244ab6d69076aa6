// Places in the source, as the report gives them.
#pragma once

#include <vector>

#include "ascendc_sim/site.h"
#include "report/json.h"

namespace ascendc_sim {

// In a function with a C ABI: the line that called it, as a return address.
#define ASC_CALLER (::ascendc_sim::Site{static_cast<const char*>(__builtin_return_address(0)), 0})

void write_json(Json& json, const Site& site);

// Return addresses, innermost first.
std::vector<Site> call_stack();

}  // namespace ascendc_sim
