// How the harnesses exchange arrays with the grader.
#pragma once

#include <cstdlib>

#include "device.h"

inline void Load(const char* name, Memory& memory) {
  std::vector<char> bytes(memory.bytes);
  FILE* file = fopen(name, "rb");
  if (file == nullptr || fread(bytes.data(), 1, bytes.size(), file) != bytes.size()) exit(3);
  fclose(file);
  aclrtMemcpy(memory.data, memory.bytes, bytes.data(), memory.bytes, ACL_MEMCPY_HOST_TO_DEVICE);
}

inline void Save(const char* name, const Memory& memory) {
  std::vector<char> bytes(memory.bytes);
  aclrtMemcpy(bytes.data(), memory.bytes, memory.data, memory.bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  FILE* file = fopen(name, "wb");
  fwrite(bytes.data(), 1, bytes.size(), file);
  fclose(file);
}
