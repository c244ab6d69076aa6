// What the host cases share: a kernel that writes 8 floats, and a device with memory for it.
#pragma once

#include <cstdlib>

#include "acl/acl.h"
#include "bench.h"

// Chosen at run time, so that a case and its twin share one build.
inline bool is_faulty() { return *std::getenv("CASE_IS_FAULTY") == '1'; }

__global__ __vector__ void fill(GM_ADDR out) {
  Bench b;
  DataCopy(global(out), b.ones, 8);
}

struct Device {
  Device() {
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    aclrtMalloc((void**)&memory, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  }
  ~Device() {
    aclrtSynchronizeDevice();
    if (memory != nullptr) aclrtFree(memory);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  aclrtStream stream = nullptr;
  uint8_t* memory = nullptr;
};
