// ACL, the host library that owns the device.
#pragma once

#include "acl/acl_rt.h"

extern "C" {
aclError aclInit(const char* configPath);
aclError aclFinalize();
}
