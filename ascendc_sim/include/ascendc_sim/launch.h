// What `kernel<<<...>>>(...)` and a kernel's body are rewritten to call.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "ascendc_sim/site.h"

namespace ascendc_sim {

// What a launch on Ascend 950 may say beside its number of blocks.
struct LaunchShape {
  uint32_t grid[3], threads[3];  // of a SIMT kernel
  uint64_t dynamic_bytes;        // of the Unified Buffer
};

// Lives for one launch expression. The kernel called inside that expression takes it up.
class LaunchRequest {
 public:
  // The second launch argument is a byte count today and was a null pointer in older programs.
  struct DynamicUb {
    template <typename T>
    DynamicUb([[maybe_unused]] T given) {
      if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) bytes = given;
    }

    uint64_t bytes = 0;
  };

  explicit LaunchRequest(int64_t blocks, DynamicUb = 0, void* stream = nullptr, ASC_SITE);
  LaunchRequest(const LaunchRequest&) = delete;
  ~LaunchRequest();

  // ICPU_RUN_KF has no device, no stream and nothing to wait for.
  LaunchRequest& without_acl() {
    uses_acl = false;
    return *this;
  }

  // An operator's tiling key may choose other cores than its kernel's text does.
  LaunchRequest& on_cores(int cubes, int vectors, bool one_kind_only) {
    is_one_kind_only = one_kind_only;
    cubes_per_block = cubes;
    vectors_per_block = vectors;
    return *this;
  }

  int64_t blocks;
  void* stream;
  Site site;
  LaunchShape shape = {};
  int cubes_per_block = 0;
  int vectors_per_block = 0;
  bool is_one_kind_only = false;
  bool uses_acl = true;
  bool taken = false;
  LaunchRequest* outer;
};

struct KernelInfo {
  const char* name;
  int cubes_per_block;
  int vectors_per_block;
  Site site;
  // Whether the source itself says so. The device compiler chooses the cores of a kernel that states no type.
  bool is_vector_only = false;
  bool is_cube_only = false;
  bool auto_sync = true;  // as it was compiled
  bool has_waiting_loops = false;
  bool shares_host_state = true;                    // its cores may all reach one variable, or one stream
  void (*run_on_cube)(const void* body) = nullptr;  // where cube cores have code of their own
  int64_t most_threads = 0;                         // in a block of a SIMT kernel
  bool refreshes_cache = false;                     // the Data Cache of its threads
};

// For a body that a macro gives to several kernels.
ASC_API KernelInfo kernel_named(const char* name, std::initializer_list<KernelInfo> kernels) {
  for (const KernelInfo& kernel : kernels) {
    if (__builtin_strcmp(kernel.name, name) == 0) return kernel;
  }
  return *kernels.begin();
}

// A kernel's body runs as a lambda, whose own name would be `operator()`.
template <typename Name>
constexpr const Name& function_name(std::nullptr_t, const Name& own) {
  return own;
}

template <size_t length, typename Name>
constexpr const auto& function_name(const char (&kernel)[length], const Name&) {
  return kernel;
}

struct KernelArgument {
  template <typename T>
  ASC_API KernelArgument(const char* parameter, const T& value) : name(parameter) {
    static_assert(std::is_trivially_copyable_v<T>, "ascendc:unsupported.kernel-parameter");
    if constexpr (std::is_pointer_v<T>) pointer = (const void*)value;
  }

  const char* name;
  const void* pointer = nullptr;
};

void run_kernel(const KernelInfo& kernel, std::initializer_list<KernelArgument> arguments, void (*run)(const void*),
                const void* body);

// Each core runs its own copy of the body, and so has its own copy of the parameters.
template <typename Body>
ASC_API void run_copy_of(const void* body) {
  Body own = *static_cast<const Body*>(body);
  own();
}

template <typename Body>
ASC_API void enter_kernel(const KernelInfo& kernel, std::initializer_list<KernelArgument> arguments, const Body& body) {
  run_kernel(kernel, arguments, run_copy_of<Body>, &body);
}

}  // namespace ascendc_sim

// A kernel hides this with its own name.
constexpr std::nullptr_t asc_kernel_name = nullptr;
