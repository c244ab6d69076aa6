// What the manual's longer examples take for granted: a stream, and arrays that are copied there and back.
#pragma once

#include <vector>

#include "acl/acl.h"

class Device {
 public:
  Device() { aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream); }

  ~Device() {
    aclrtSynchronizeStream(stream);
    for (const Copy& each : copies_) {
      aclrtMemcpy(each.host, each.bytes, each.device, each.bytes, ACL_MEMCPY_DEVICE_TO_HOST);
      aclrtFree(each.device);
    }
    aclrtDestroyStream(stream), aclrtResetDevice(0), aclFinalize();
  }

  template <typename T>
  T* copy(T* host, size_t count) {
    Copy& made = copies_.emplace_back(Copy{host, nullptr, count * sizeof(T)});
    aclrtMalloc(&made.device, made.bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(made.device, made.bytes, host, made.bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return static_cast<T*>(made.device);
  }

  aclrtStream stream;

 private:
  struct Copy {
    void* host;
    void* device;
    size_t bytes;
  };
  std::vector<Copy> copies_;
};
