// The host side of the AscendSiP stand-in: handles, plans and checks. It is built like a cell, for the simulator.
#include <algorithm>
#include <cstdio>
#include <map>
#include <mutex>
#include <vector>

#include "acl/acl.h"
#include "asdsip.h"
#include "kernels.h"

extern "C" void ascendc_torch_host_fft(void* data, const int64_t* sizes, size_t rank, const int64_t* axes,
                                       size_t axis_count, bool forward);

#define REQUIRE(condition, status, why)                     \
  do {                                                      \
    if (!(condition)) return refuse(__func__, why, status); \
  } while (false)

namespace AsdSip {
namespace {

constexpr AspbStatus kDone = ErrorType::ACL_SUCCESS, kInvalid = ErrorType::ACL_ERROR_INVALID_PARAM,
                     kMismatch = ErrorType::ACL_ERROR_OP_INPUT_NOT_MATCH,
                     kWrongType = ErrorType::ACL_ERROR_UNSUPPORTED_DATA_TYPE,
                     kInternal = ErrorType::ACL_ERROR_INTERNAL_ERROR;
constexpr int64_t kComplexBytes = 8, kCores = 40, kLargestTriangle = 8192;
constexpr int64_t kLongestFft = 1 << 27, kLargestPrime = 199, kShortestDestructiveFft = 32768;

AspbStatus refuse(const char* call, const char* why, AspbStatus status) {
  std::printf("%s: %s\n", call, why);
  return status;
}

struct Operand {
  explicit Operand(const aclTensor* tensor) {
    if (tensor == nullptr) return;
    int64_t offset = 0, *sizes = nullptr;
    uint64_t rank = 0;
    void* base = nullptr;
    aclGetDataType(tensor, &type);
    aclGetViewOffset(tensor, &offset);
    aclGetRawTensorAddr(tensor, &base);
    aclGetStorageShape(tensor, &sizes, &rank);
    stored = 1;
    for (uint64_t axis = 0; axis < rank; ++axis) stored *= sizes[axis];
    delete[] sizes;
    available = stored - offset;
    data = static_cast<uint8_t*>(base) + offset * aclDataTypeSize(type);
  }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }

  aclDataType type = ACL_DT_UNDEFINED;
  uint8_t* data = nullptr;
  int64_t stored = 0, available = 0;  // elements in its storage, and from its first element on
};

enum class Family { Fft, Blas };

struct Handle {
  Family family;
  size_t workspace_bytes = 0;  // above 0 once there is a plan
  void *workspace = nullptr, *stream = nullptr;
  std::vector<int64_t> sizes = {}, axes = {};
  bool forward = false, lower = false;
};

std::mutex handles_mutex;
// Keys are never reused, so that a destroyed handle is recognised.
std::map<uintptr_t, Handle> handles;
uintptr_t handles_made = 0;

Handle* find(void* handle, Family family) {
  const std::lock_guard lock(handles_mutex);
  const auto found = handles.find(reinterpret_cast<uintptr_t>(handle));
  return found != handles.end() && found->second.family == family ? &found->second : nullptr;
}

AspbStatus create(void*& handle, Family family) {
  const std::lock_guard lock(handles_mutex);
  handles.emplace(++handles_made, Handle{family});
  handle = reinterpret_cast<void*>(handles_made);
  return kDone;
}

bool has_small_factors(int64_t length) {
  for (int64_t factor = 2; factor <= kLargestPrime; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

}  // namespace

#define LIVE_HANDLE(family)                   \
  Handle* const state = find(handle, family); \
  REQUIRE(state != nullptr, kInvalid, "the handle was never created, or has been destroyed.")
#define UNPLANNED_HANDLE(family) \
  LIVE_HANDLE(family);           \
  REQUIRE(state->workspace_bytes == 0, kInvalid, "a handle takes one plan, and this one has its plan.")
#define PLANNED_HANDLE(family) \
  LIVE_HANDLE(family);         \
  REQUIRE(state->workspace_bytes > 0, kInvalid, "the handle has no plan. Make one, and check its status.")
#define READY_HANDLE(family) \
  PLANNED_HANDLE(family);    \
  REQUIRE(state->workspace != nullptr, kInvalid, "the plan needs a workspace, and none was set.")

#define HANDLE_CALLS(prefix, family)                                          \
  AspbStatus prefix##Create(void*& handle) { return create(handle, family); } \
  AspbStatus prefix##GetWorkspaceSize(void* handle, size_t& bytes) {          \
    PLANNED_HANDLE(family);                                                   \
    bytes = state->workspace_bytes;                                           \
    return kDone;                                                             \
  }                                                                           \
  AspbStatus prefix##SetWorkspace(void* handle, void* workspace) {            \
    PLANNED_HANDLE(family);                                                   \
    state->workspace = workspace;                                             \
    return kDone;                                                             \
  }                                                                           \
  AspbStatus prefix##SetStream(void* handle, void* stream) {                  \
    LIVE_HANDLE(family);                                                      \
    state->stream = stream;                                                   \
    return kDone;                                                             \
  }                                                                           \
  AspbStatus prefix##Synchronize(void* handle) {                              \
    LIVE_HANDLE(family);                                                      \
    return aclrtSynchronizeStream(state->stream) == 0 ? kDone : kInternal;    \
  }                                                                           \
  AspbStatus prefix##Destroy(void* handle) {                                  \
    LIVE_HANDLE(family);                                                      \
    const std::lock_guard lock(handles_mutex);                                \
    handles.erase(reinterpret_cast<uintptr_t>(handle));                       \
    return kDone;                                                             \
  }

HANDLE_CALLS(asdFft, Family::Fft)
HANDLE_CALLS(asdBlas, Family::Blas)

AspbStatus asdMul(int n, const aclTensor* x, const aclTensor* y, aclTensor* z, void* stream, void*) {
  const Operand left(x), right(y), out(z);
  REQUIRE(n > 0, kInvalid, "n must be positive.");
  REQUIRE(left.type == ACL_COMPLEX64 || left.type == ACL_COMPLEX32, kWrongType, "x must be complex64 or complex32.");
  REQUIRE(right.type == left.type && out.type == left.type, kWrongType, "x, y and z must have one dtype.");
  REQUIRE(left.stored == n && right.stored == n && out.stored == n, kMismatch,
          "the storage of each tensor must hold exactly n elements. That of a slice holds more.");
  const int64_t blocks = std::min(kCores, (int64_t{n} + kernels::kTile - 1) / kernels::kTile);
  if (left.type == ACL_COMPLEX64) {
    kernels::complex_mul<float><<<blocks, nullptr, stream>>>(left.as<float>(), right.as<float>(), out.as<float>(), n);
  } else {
    kernels::complex_mul<half><<<blocks, nullptr, stream>>>(left.as<half>(), right.as<half>(), out.as<half>(), n);
  }
  return kDone;
}

static AspbStatus asdFftMakePlan(void* handle, const std::vector<int64_t>& sizes, const std::vector<int64_t>& axes,
                                 asdFftType type, asdFftDirection direction) {
  UNPLANNED_HANDLE(Family::Fft);
  REQUIRE(type == ASCEND_FFT_C2C, kInvalid, "the stand-in has only ASCEND_FFT_C2C.");
  REQUIRE(direction == ASCEND_FFT_FORWARD || direction == ASCEND_FFT_INVERSE, kInvalid, "there is no such direction.");
  size_t bytes = kComplexBytes;
  for (const int64_t size : sizes) {
    REQUIRE(size > 0, kInvalid, "the lengths and the batch must be positive.");
    REQUIRE(!__builtin_mul_overflow(bytes, size, &bytes), kInvalid, "the transform is too large.");
  }
  for (const int64_t axis : axes) {
    REQUIRE(sizes[axis] <= kLongestFft && has_small_factors(sizes[axis]), kInvalid,
            "a length must be at most 2^27, with no prime factor above 199.");
  }
  state->sizes = sizes;
  state->axes = axes;
  state->forward = direction == ASCEND_FFT_FORWARD;
  state->workspace_bytes = bytes;
  return kDone;
}

AspbStatus asdFftMakePlan1D(void* handle, int64_t size, asdFftType type, asdFftDirection direction, int64_t batch,
                            asdFft1dDimType dimType) {
  if (dimType == ASCEND_FFT_VERTICAL) return asdFftMakePlan(handle, {size, batch}, {0}, type, direction);
  REQUIRE(dimType == ASCEND_FFT_HORIZONTAL, kInvalid, "there is no such dimType.");
  return asdFftMakePlan(handle, {batch, size}, {1}, type, direction);
}

AspbStatus asdFftMakePlan2D(void* handle, int64_t x, int64_t y, asdFftType type, asdFftDirection direction,
                            int32_t batch) {
  return asdFftMakePlan(handle, {batch, x, y}, {1, 2}, type, direction);
}

AspbStatus asdFftMakePlan3D(void* handle, int64_t x, int64_t y, int64_t z, asdFftType type, asdFftDirection direction,
                            int32_t batch) {
  return asdFftMakePlan(handle, {batch, x, y, z}, {1, 2, 3}, type, direction);
}

// The transform is computed on the host. It returns through the workspace, so that a wrong one is found.
AspbStatus asdFftExecC2C(void* handle, const aclTensor* input, const aclTensor* output) {
  READY_HANDLE(Family::Fft);
  const Operand in(input), out(output);
  const size_t bytes = state->workspace_bytes;
  const int64_t count = bytes / kComplexBytes, length = state->sizes[state->axes[0]];
  REQUIRE(in.type == ACL_COMPLEX64 && out.type == ACL_COMPLEX64, kWrongType, "the tensors must be complex64.");
  REQUIRE(in.available >= count && out.available >= count, kMismatch, "a tensor is smaller than the plan.");
  std::vector<char> host(bytes);
  const auto copy = [&](void* to, const void* from, aclrtMemcpyKind kind) {
    return aclrtMemcpyAsync(to, bytes, from, bytes, kind, state->stream) == 0;
  };
  REQUIRE(copy(host.data(), in.data, ACL_MEMCPY_DEVICE_TO_HOST), kInternal, "the input cannot be read.");
  ascendc_torch_host_fft(host.data(), state->sizes.data(), state->sizes.size(), state->axes.data(), state->axes.size(),
                         state->forward);
  if (state->axes.size() == 1 && length >= kShortestDestructiveFft && (length & (length - 1)) == 0) {
    aclrtMemsetAsync(in.data, bytes, 0xFF, bytes, state->stream);
  }
  REQUIRE(copy(state->workspace, host.data(), ACL_MEMCPY_HOST_TO_DEVICE), kInternal, "the workspace is unusable.");
  REQUIRE(copy(out.data, state->workspace, ACL_MEMCPY_DEVICE_TO_DEVICE), kInternal, "the output cannot be written.");
  return kDone;
}

AspbStatus asdBlasMakeCtrmvPlan(void* handle, asdBlasFillMode_t uplo, int64_t n) {
  UNPLANNED_HANDLE(Family::Blas);
  REQUIRE(static_cast<unsigned>(uplo) <= 1, kInvalid, "uplo must be lower or upper.");
  REQUIRE(n >= 1 && n <= kLargestTriangle, kInvalid, "n must be from 1 to 8192.");
  state->sizes = {n};
  state->lower = uplo == asdBlasFillMode_t::ASDBLAS_FILL_MODE_LOWER;
  state->workspace_bytes = n * kComplexBytes;
  return kDone;
}

AspbStatus asdBlasCtrmv(void* handle, asdBlasFillMode_t uplo, asdBlasOperation_t trans, asdBlasDiagType_t diag,
                        int64_t n, aclTensor* A, int64_t lda, aclTensor* x, int64_t incx) {
  READY_HANDLE(Family::Blas);
  const Operand matrix(A), vector(x);
  REQUIRE(n == state->sizes[0] && static_cast<int>(uplo) == !state->lower, kInvalid, "uplo and n must be the plan's.");
  REQUIRE(static_cast<unsigned>(trans) <= 2 && static_cast<unsigned>(diag) <= 1, kInvalid, "no such trans or diag.");
  REQUIRE(lda == n && incx > 0, kInvalid, "lda must equal n, and incx must be positive.");
  REQUIRE(matrix.type == ACL_COMPLEX64 && vector.type == ACL_COMPLEX64, kWrongType, "A and x must be complex64.");
  REQUIRE(matrix.available >= n * n && vector.available > 0 && (vector.available - 1) / incx >= n - 1, kMismatch,
          "A or x is too small for n.");
  const bool transposed = trans != asdBlasOperation_t::ASDBLAS_OP_N;
  const kernels::Triangle triangle{n,
                                   incx,
                                   transposed ? n : 1,
                                   transposed ? 1 : n,
                                   state->lower != transposed,
                                   trans == asdBlasOperation_t::ASDBLAS_OP_C,
                                   diag == asdBlasDiagType_t::ASDBLAS_DIAG_UNIT};
  auto* const result = static_cast<float*>(state->workspace);
  kernels::complex_trmv<<<std::min(kCores, n), nullptr, state->stream>>>(matrix.as<float>(), vector.as<float>(), result,
                                                                         triangle);
  const int64_t run = incx == 1 ? n : 1, bytes = run * kComplexBytes;
  for (int64_t at = 0; at < n; at += run) {
    const aclError error = aclrtMemcpyAsync(vector.as<float>() + 2 * at * incx, bytes, result + 2 * at, bytes,
                                            ACL_MEMCPY_DEVICE_TO_DEVICE, state->stream);
    REQUIRE(error == 0, kInternal, "the workspace is unusable.");
  }
  return kDone;
}

}  // namespace AsdSip
