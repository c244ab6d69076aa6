#pragma once

#include "asdsip.h"
