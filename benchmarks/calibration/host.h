// The host side that the calibration programs share. Each prints the name of a row before it launches that row.
#pragma once

#include <cstdio>
#include <vector>

#include "acl/acl.h"

class Device {
 public:
  Device() {
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream_);
  }

  ~Device() {
    aclrtSynchronizeStream(stream_);
    for (void* block : blocks_) aclrtFree(block);
    aclrtDestroyStream(stream_);
    aclrtResetDevice(0);
    aclFinalize();
  }

  uint8_t* zeros(size_t bytes) {
    void* block = nullptr;
    aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(block, bytes, 0, bytes);
    blocks_.push_back(block);
    return static_cast<uint8_t*>(block);
  }

  aclrtStream stream_for(const char* row) {
    aclrtSynchronizeStream(stream_);
    std::printf("row %s\n", row);
    return stream_;
  }

 private:
  aclrtStream stream_ = nullptr;
  std::vector<void*> blocks_;
};
