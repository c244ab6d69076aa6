// The parts of an ACL program that never change.
#pragma once

#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"

struct Device {
  aclrtStream stream;
  Device() { aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream); }
  ~Device() { aclrtDestroyStream(stream), aclrtResetDevice(0), aclFinalize(); }
};

// Device memory, freed at the end of its scope.
struct Memory {
  void* data = nullptr;
  size_t bytes;

  explicit Memory(size_t size) : bytes(size) {
    if (bytes > 0) aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  }
  Memory(std::initializer_list<float> values) : Memory(values.size() * sizeof(float)) {
    aclrtMemcpy(data, bytes, values.begin(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  }
  Memory(const Memory&) = delete;
  ~Memory() {
    if (data != nullptr) aclrtFree(data);
  }

  void Print() const {
    std::vector<float> values(bytes / sizeof(float));
    aclrtMemcpy(values.data(), bytes, data, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    for (float value : values) printf("%g ", value);
    printf("\n");
  }
};

// A contiguous tensor: the last dimension has stride 1.
inline aclTensor* Describe(void* data, std::vector<int64_t> shape, aclDataType dtype = ACL_FLOAT) {
  std::vector<int64_t> strides(shape.size(), 1);
  for (size_t i = shape.size(); i > 1; --i) strides[i - 2] = strides[i - 1] * shape[i - 1];
  return aclCreateTensor(shape.data(), shape.size(), dtype, strides.data(), 0, ACL_FORMAT_ND, shape.data(),
                         shape.size(), data);
}
