// Device copies of tensors in host memory, for one run.
#pragma once

#include <vector>

#include "acl/acl.h"

namespace Atvoss::Detail {

// Sets up device 0 if the caller has none, and leaves ACL as it was found. Each call returns whether ACL succeeded.
class DeviceCopies {
 public:
  DeviceCopies() = default;
  DeviceCopies(const DeviceCopies&) = delete;

  ~DeviceCopies() {
    for (const Copy& copy : copies_) aclrtFree(copy.device);
    if (ownsDevice_) aclrtResetDevice(0);
    if (ownsAcl_) aclFinalize();
  }

  bool Open() {
    int32_t device = 0;
    if (aclrtGetDevice(&device) == ACL_SUCCESS) return true;
    ownsAcl_ = aclInit(nullptr) == ACL_SUCCESS;
    return ownsDevice_ = aclrtSetDevice(0) == ACL_SUCCESS;
  }

  // Replaces a host address with that of its copy.
  bool Add(void*& address, size_t bytes, bool isRead, bool isWritten) {
    void *host = address, *device = nullptr;
    if (aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) return false;
    copies_.push_back({host, address = device, bytes, isWritten});
    return !isRead || aclrtMemcpy(device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS;
  }

  bool CopyBack(aclrtStream stream) const {
    bool succeeded = aclrtSynchronizeStream(stream) == ACL_SUCCESS;
    for (const Copy& copy : copies_) {
      if (!succeeded || !copy.isWritten) continue;
      succeeded = aclrtMemcpy(copy.host, copy.bytes, copy.device, copy.bytes, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS;
    }
    return succeeded;
  }

 private:
  struct Copy {
    void* host;
    void* device;
    size_t bytes;
    bool isWritten;
  };

  std::vector<Copy> copies_;
  bool ownsAcl_ = false, ownsDevice_ = false;
};

}  // namespace Atvoss::Detail
