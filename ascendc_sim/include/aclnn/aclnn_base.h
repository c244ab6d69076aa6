// Start-up and shut-down for a program that only makes aclnn calls.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {
aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize();
}
