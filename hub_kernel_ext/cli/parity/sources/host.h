// What the sample programs share: an open device, and floats in its memory.
#pragma once

#include <vector>

#include "example_common.h"

struct Session {
  Session() { InitializeACL(context, stream, 0); }
  ~Session() {
    for (void* each : allocations) CHECK_ACL(aclrtFree(each));
    CleanACL(stream, context, 0);
  }

  uint8_t* Allocate(size_t bytes) {
    void* address = nullptr;
    if (bytes == 0) return nullptr;
    CHECK_ACL(aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    allocations.push_back(address);
    return static_cast<uint8_t*>(address);
  }

  uint8_t* Upload(const std::vector<float>& values) {
    const size_t bytes = values.size() * sizeof(float);
    uint8_t* address = Allocate(bytes);
    CHECK_ACL(aclrtMemcpy(address, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    return address;
  }

  // Waits for the stream, and gives the program's exit status.
  int Verify(const uint8_t* address, const std::vector<float>& expected) {
    std::vector<float> actual(expected.size());
    const size_t bytes = actual.size() * sizeof(float);
    CHECK_ACL(aclrtSynchronizeStream(stream));
    CHECK_ACL(aclrtMemcpy(actual.data(), bytes, address, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    return VerifyResults(expected, actual) ? 0 : 1;
  }

  aclrtContext context;
  aclrtStream stream;
  std::vector<void*> allocations;
};
