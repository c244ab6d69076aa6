// SIMT on Ascend 950, as kernel_operator.h provides it.
#pragma once
