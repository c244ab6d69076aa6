// For the harnesses of the ATVOSS and ATVC exercises: raw files in the current folder, as arrays in device memory.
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

template <typename T>
struct DeviceFile {
  explicit DeviceFile(const char* name) : path(name), content(std::ifstream(name, std::ios::ate).tellg(), '\0') {
    std::ifstream(path).read(content.data(), content.size());
    CHECK_ACL(aclrtMalloc(reinterpret_cast<void**>(&data), content.size(), ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK_ACL(aclrtMemcpy(data, content.size(), content.data(), content.size(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~DeviceFile() { aclrtFree(data); }

  uint64_t Count() const { return content.size() / sizeof(T); }

  void Save(aclrtStream stream) {
    CHECK_ACL(aclrtSynchronizeStream(stream));
    CHECK_ACL(aclrtMemcpy(content.data(), content.size(), data, content.size(), ACL_MEMCPY_DEVICE_TO_HOST));
    std::ofstream(path) << content;
  }

  std::string path;
  std::string content;
  T* data = nullptr;
};
