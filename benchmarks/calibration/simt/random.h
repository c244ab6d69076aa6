// Arrays of random indices.
#pragma once

#include <random>

#include "../host.h"

inline int* on_device(Device& device, const std::vector<int>& values) {
  uint8_t* array = device.zeros(values.size() * 4);
  aclrtMemcpy(array, values.size() * 4, values.data(), values.size() * 4, ACL_MEMCPY_HOST_TO_DEVICE);
  return reinterpret_cast<int*>(array);
}

inline std::vector<int> random_below(int end, int count) {
  std::minstd_rand random;
  std::vector<int> values(count);
  for (int& value : values) value = random() % end;
  return values;
}
