// This project's implementation of the ATVC interface: the elementwise and reduce templates.
#pragma once

#include "elewise/host/elewise_host.h"
#include "elewise/kernel/elewise_kernel.h"
#include "reduce/host/reduce_host.h"
#include "reduce/kernel/reduce_kernel.h"
