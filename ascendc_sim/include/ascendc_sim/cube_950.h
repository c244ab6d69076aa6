// What the cube of Ascend 950 adds.
#pragma once
