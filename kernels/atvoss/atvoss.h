// This project's implementation of the ATVOSS interface: write an expression, get a tiled, pipelined kernel.
#pragma once

#include "atvoss/arguments.h"
#include "atvoss/builders.h"
#include "atvoss/builders_8_5.h"
#include "atvoss/device_adapter.h"
#include "atvoss/expression.h"
#include "atvoss/operators.h"
