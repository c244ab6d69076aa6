// The host helpers that ATVC and ATVOSS sample programs expect under this file name.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <numeric>
#include <vector>

#include "acl/acl.h"

// A failed call ends the program with a failure status, so that a script or a test notices.
#define CHECK_ACL(call)                                                                           \
  do {                                                                                            \
    if (const aclError aclStatus = (call); aclStatus != ACL_SUCCESS) {                            \
      std::fprintf(stderr, "line %d: %s failed with ACL error %d\n", __LINE__, #call, aclStatus); \
      std::exit(EXIT_FAILURE);                                                                    \
    }                                                                                             \
  } while (false)
#define CHECK_ACL_RET(call) CHECK_ACL(call)

// Calls `release` at the end of the scope.
template <typename Release>
class ReleaseSource {
 public:
  explicit ReleaseSource(Release release) : release_(release) {}
  ReleaseSource(const ReleaseSource&) = delete;
  ~ReleaseSource() { release_(); }

 private:
  Release release_;
};

inline void InitializeACL(aclrtContext& context, aclrtStream& stream, int32_t deviceId) {
  CHECK_ACL(aclInit(nullptr));
  CHECK_ACL(aclrtSetDevice(deviceId));
  CHECK_ACL(aclrtCreateContext(&context, deviceId));
  CHECK_ACL(aclrtCreateStream(&stream));
}

inline void CleanACL(aclrtStream stream, aclrtContext context, int32_t deviceId) {
  CHECK_ACL(aclrtDestroyStream(stream));
  CHECK_ACL(aclrtDestroyContext(context));
  CHECK_ACL(aclrtResetDevice(deviceId));
  CHECK_ACL(aclFinalize());
}

inline bool IsClose(float expected, float actual) {
  return expected == actual ||
         (std::isfinite(expected) && std::fabs(expected - actual) <= 1e-5f + 1e-3f * std::fabs(expected));
}

// Prints the first difference.
template <typename T>
bool VerifyResults(const std::vector<T>& expected, const std::vector<T>& actual) {
  if (expected.size() != actual.size()) {
    std::printf("Expected %zu elements, found %zu.\n", expected.size(), actual.size());
    return false;
  }
  for (size_t i = 0; i < expected.size(); ++i) {
    const float wanted = static_cast<float>(expected[i]), found = static_cast<float>(actual[i]);
    if (!IsClose(wanted, found)) {
      std::printf("Element %zu should be %g and is %g.\n", i, wanted, found);
      return false;
    }
  }
  return true;
}
