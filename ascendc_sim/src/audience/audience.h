// The one place that knows every listener.
#pragma once

#include <memory>

#include "machine/observers.h"

namespace ascendc_sim {

std::unique_ptr<Audience> make_audience();

}  // namespace ascendc_sim
