// Makes a definition known when its library is loaded.
#pragma once

#include "register/op_def.h"
#include "register/op_impl_registry.h"

#define OP_ADD(type, ...) [[maybe_unused]] static const type asc_definition_##type(#type)
