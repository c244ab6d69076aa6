// This project's implementation of the ATVC interface: the elementwise, reduce, broadcast and pool templates.
#pragma once

#include "broadcast/host/broadcast_host.h"
#include "broadcast/kernel/broadcast_kernel.h"
#include "elewise/host/elewise_host.h"
#include "elewise/kernel/elewise_kernel.h"
#include "pool/host/pool_host.h"
#include "pool/kernel/pool_kernel.h"
#include "reduce/host/reduce_host.h"
#include "reduce/kernel/reduce_kernel.h"
