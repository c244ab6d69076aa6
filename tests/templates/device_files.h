// Moves raw arrays between files in FOLDER and device memory, so that a test can check a program against NumPy.
#pragma once

#include <fstream>
#include <string>

#include "example_common.h"

struct Session {
  Session() { InitializeACL(context, stream, 0); }
  ~Session() { CleanACL(stream, context, 0); }
  aclrtContext context;
  aclrtStream stream;
};

inline std::string PathOf(const std::string& name) { return std::string(FOLDER) + "/" + name; }

struct DeviceArray {
  explicit DeviceArray(size_t size) : bytes(size) {
    CHECK_ACL(aclrtMalloc((void**)&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  explicit DeviceArray(const std::string& name) : DeviceArray(std::ifstream(PathOf(name), std::ios::ate).tellg()) {
    std::string content(bytes, 0);
    std::ifstream(PathOf(name)).read(content.data(), bytes);
    CHECK_ACL(aclrtMemcpy(data, bytes, content.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~DeviceArray() { aclrtFree(data); }

  void Save(const std::string& name) const {
    std::string content(bytes, 0);
    CHECK_ACL(aclrtSynchronizeDevice());
    CHECK_ACL(aclrtMemcpy(content.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    std::ofstream(PathOf(name)) << content;
  }

  size_t bytes;
  uint8_t* data = nullptr;
};
