// The `npu` device without torch_npu. torch's own operators on it run on the CPU.
//
// In the notebook its memory is the host's. In the worker it comes from the simulator's ACL, which is looked up by
// name, so that this file, which is slow to compile, does not depend on the simulator's version.
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_fft_c2c.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <dlfcn.h>
#include <torch/library.h>

#include <cstring>
#include <mutex>

namespace {

constexpr auto kNpu = c10::DeviceType::PrivateUse1;
const c10::Device kDevice(kNpu, 0);
constexpr int kHostToDevice = 1;
constexpr int kPoison = 0xFF;  // NaN for floats, -1 for integers
constexpr size_t kMostReleasedBytes = size_t{256} << 20;

bool on_simulator = false;
// torch_npu's queue of operators is modelled as a second stream, so that a launch which overtakes it is found.
void *current_stream = nullptr, *task_queue = nullptr, *hand_over = nullptr;
thread_local bool inside_operator = false;

template <typename... Arguments>
void acl(const char* name, Arguments... arguments) {
  if (!on_simulator) return;
  const int code = reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name))(arguments...);
  TORCH_CHECK(code == 0, name, " returned ", code);
}

void order(void* first, void* second) {
  acl("aclrtRecordEvent", hand_over, first);
  acl("aclrtStreamWaitEvent", second, hand_over);
}

// As in torch_npu, a tensor may die while a kernel still uses it: its memory is kept until the device is idle.
struct Released {
  std::mutex mutex;
  std::vector<void*> blocks;
  size_t allocated_since = 0;
};
Released& released = *new Released;

void synchronize() {
  acl("aclrtSetDevice", 0);
  acl("aclrtSynchronizeDevice");
  const std::lock_guard lock(released.mutex);
  for (void* block : released.blocks) acl("aclrtFree", block);
  released.blocks.clear();
  released.allocated_since = 0;
}

void release(void* block) {
  if (block == nullptr || !on_simulator) return std::free(block);
  const std::lock_guard lock(released.mutex);
  released.blocks.push_back(block);
}

struct Allocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    void* block = nullptr;
    if (bytes == 0) return {block, block, &release, kDevice};
    if (on_simulator) {
      if ((released.allocated_since += bytes) > kMostReleasedBytes && !released.blocks.empty()) synchronize();
      acl("aclrtSetDevice", 0);
      acl("aclrtMalloc", &block, bytes, 0);
    } else {
      TORCH_CHECK_WITH(OutOfMemoryError, posix_memalign(&block, 512, bytes) == 0, "npu is out of memory");
    }
    std::memset(block, kPoison, bytes);
    return {block, block, &release, kDevice};
  }
  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    if (!on_simulator) return default_copy_data(to, from, bytes);
    synchronize();
    acl("aclrtMemcpy", to, bytes, std::string(static_cast<const char*>(from), bytes).data(), bytes, kHostToDevice);
  }
} allocator;

struct Guard final : c10::impl::NoOpDeviceGuardImpl<kNpu> {
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device device) const override {
    TORCH_CHECK(device.index() <= 0, "The simulator has only npu:0.");
    acl("aclrtSetDevice", 0);
  }
  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return kDevice;
  }
  c10::Stream getStream(c10::Device) const noexcept override { return c10::Stream(c10::Stream::DEFAULT, kDevice); }
  c10::Stream exchangeStream(c10::Stream stream) const noexcept override { return stream; }
  void synchronizeDevice(c10::DeviceIndex) const override { synchronize(); }
};

void resize_storage(const c10::Storage& storage, size_t bytes) {
  c10::DataPtr fresh = allocator.allocate(bytes);
  if (const size_t kept = std::min(bytes, storage.nbytes())) allocator.copy_data(fresh.get(), storage.data(), kept);
  storage.set_data_ptr_noswap(std::move(fresh));
  storage.set_nbytes(bytes);
}

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    resize_storage(storage, bytes);
  }
};

const c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

at::Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout>,
                 std::optional<at::Device> device, std::optional<bool>, std::optional<at::MemoryFormat> format) {
  Guard().setDevice(device.value_or(kDevice));
  return at::detail::empty_generic(sizes, &allocator, kKeys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                         std::optional<at::Layout>, std::optional<at::Device> device, std::optional<bool>) {
  Guard().setDevice(device.value_or(kDevice));
  return at::detail::empty_strided_generic(sizes, strides, &allocator, kKeys, c10::dtype_or_default(type));
}

at::Tensor host_view(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  at::Tensor view =
      at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.options().device(at::kCPU));
  view._set_conj(tensor.is_conj());
  view._set_neg(tensor.is_neg());
  return view;
}

// The bytes are there already. Copying them again through ACL tells the checks that, and when, they were written.
void declare_written(const at::Tensor& tensor) {
  const size_t bytes = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
  const std::string copy(static_cast<const char*>(tensor.data_ptr()), bytes);
  order(current_stream, task_queue);
  acl("aclrtMemcpyAsync", tensor.data_ptr(), bytes, copy.data(), bytes, kHostToDevice, task_queue);
}

at::Tensor copy_from(const at::Tensor& from, const at::Tensor& to, bool) {
  host_view(to).copy_(host_view(from));
  if (on_simulator && !to.is_cpu() && to.numel() > 0) declare_written(to);
  if (!inside_operator && (from.is_cpu() || to.is_cpu())) synchronize();
  return to;
}

at::Tensor copy_from_and_resize(const at::Tensor& from, const at::Tensor& to) {
  return copy_from(from, to.resize_(from.sizes()), false);
}

const at::Tensor& resize(const at::Tensor& tensor, at::IntArrayRef sizes, std::optional<at::MemoryFormat> format) {
  if (tensor.sizes() != sizes) tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (format) tensor.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  const size_t bytes =
      at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize(), tensor.storage_offset());
  if (bytes > tensor.storage().nbytes()) resize_storage(tensor.storage(), bytes);
  return tensor;
}

void as_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

void read_item(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  synchronize();
  as_on_cpu(op, stack);
}

void compute_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  TORCH_CHECK_NOT_IMPLEMENTED(op.operator_name().getNamespace() == "aten", op.operator_name(),
                              " has no kernel for npu tensors. Register one in TORCH_LIBRARY_IMPL with PrivateUse1.");
  struct Inside {
    bool before = std::exchange(inside_operator, true);
    ~Inside() { inside_operator = before; }
  } inside;
  at::native::cpu_fallback(op, stack, true);
}

const bool kRegistered = [] {
  c10::SetAllocator(kNpu, &allocator);
  c10::impl::registerDeviceGuard(kNpu, new Guard);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  return true;
}();

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", empty);
  m.impl("empty_strided", empty_strided);
  m.impl("_copy_from", copy_from);
  m.impl("_copy_from_and_resize", copy_from_and_resize);
  m.impl("resize_", resize);
  m.impl("_local_scalar_dense", torch::CppFunction::makeFromBoxedFunction<&read_item>());
  for (const char* touches_no_data :
       {"as_strided", "view", "_reshape_alias", "unfold", "view_as_real", "view_as_complex", "is_set_to",
        "set_.source_Storage", "set_.source_Tensor", "set_.source_Storage_storage_offset"}) {
    m.impl(touches_no_data, torch::CppFunction::makeFromBoxedFunction<&as_on_cpu>());
  }
}

// Resolving these two flags is itself a copy, which would never end.
TORCH_LIBRARY_IMPL(aten, Conjugate, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY_IMPL(aten, Negative, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) { m.fallback(torch::CppFunction::makeFromBoxedFunction<&compute_on_cpu>()); }

}  // namespace

extern "C" {

void ascendc_torch_use_simulator() {
  on_simulator = true;
  acl("aclrtCreateStream", &current_stream);
  acl("aclrtCreateStream", &task_queue);
  acl("aclrtCreateEvent", &hand_over);
}

void* ascendc_torch_stream(bool drain) {
  if (drain && on_simulator) {
    // Asking for the stream does not select a device for the thread.
    void* context = nullptr;
    const auto get_context = reinterpret_cast<int (*)(void**)>(dlsym(RTLD_DEFAULT, "aclrtGetCurrentContext"));
    if (get_context(&context) == 0) order(task_queue, current_stream);
  }
  return current_stream;
}

void ascendc_torch_synchronize() { synchronize(); }

// For the AsdSip stand-in: an unscaled transform of complex64 host data in place, by torch's own FFT library.
void ascendc_torch_host_fft(void* data, const int64_t* sizes, size_t rank, const int64_t* axes, size_t axis_count,
                            bool forward) {
  const at::Tensor values = at::from_blob(data, at::IntArrayRef(sizes, rank), at::TensorOptions(at::kComplexFloat));
  values.copy_(at::_fft_c2c(values, at::IntArrayRef(axes, axis_count), 0, forward));
}
}
