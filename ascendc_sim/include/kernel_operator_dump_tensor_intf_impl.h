// Programs include this for DumpTensor, which the main header already has.
#pragma once

#include "kernel_operator.h"
