// Register programming on Ascend 950.
#pragma once
