// What the framework hands to an operator's tiling and inference functions. A missing tensor is a null pointer.
#pragma once

#include "ascendc_sim/chip_macros.h"
#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

class ComputeNodeInfo {
 public:
  ComputeNodeInfo(size_t inputs = 0, size_t outputs = 0) : inputs_(inputs), outputs_(outputs) {}
  size_t GetInputsNum() const { return inputs_; }
  size_t GetOutputsNum() const { return outputs_; }

 private:
  size_t inputs_, outputs_;
};

// `index` counts the tensors that were passed. `ir_index` counts the parameters of the definition, so it alone
// stays put when an optional input is left out or a list grows.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(ascendc_sim::HostCall& call) : call_(call) {}

  const char* GetNodeType() const;
  const char* GetNodeName() const { return GetNodeType(); }
  const RuntimeAttrs* GetAttrs() const;
  size_t GetComputeNodeInputNum() const;
  size_t GetComputeNodeOutputNum() const;
  const ComputeNodeInfo* GetComputeNodeInfo() const {
    return &(node_ = {GetComputeNodeInputNum(), GetComputeNodeOutputNum()});
  }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const { return GetOptionalInputTensor(ir_index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const { return GetRequiredInputTensor(ir_index); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t relative_index) const {
    return GetDynamicInputTensor(ir_index, relative_index);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return output(index); }

 protected:
  const Tensor* GetInputTensor(size_t index) const;
  const Tensor* GetDynamicInputTensor(size_t ir_index, size_t relative_index) const;
  const Tensor* GetOptionalInputTensor(size_t ir_index) const { return GetDynamicInputTensor(ir_index, 0); }
  const Tensor* GetRequiredInputTensor(size_t ir_index) const { return GetDynamicInputTensor(ir_index, 0); }
  Tensor* output(size_t index) const;

  ascendc_sim::HostCall& call_;
  mutable ComputeNodeInfo node_;
};

// Only some contexts offer the tensors themselves.
#define ASC_TENSOR_GETTERS                             \
  using ExtendedKernelContext::GetInputTensor;         \
  using ExtendedKernelContext::GetDynamicInputTensor;  \
  using ExtendedKernelContext::GetOptionalInputTensor; \
  using ExtendedKernelContext::GetRequiredInputTensor;

// The four ways to name an input, for a context that tells one `Property` of it.
#define ASC_INPUT_GETTERS(Result, Property)                                                                 \
  Result GetInput##Property(size_t index) const { return of(GetInputTensor(index)); }                       \
  Result GetOptionalInput##Property(size_t ir_index) const { return of(GetOptionalInputTensor(ir_index)); } \
  Result GetRequiredInput##Property(size_t ir_index) const { return of(GetRequiredInputTensor(ir_index)); } \
  Result GetDynamicInput##Property(size_t ir_index, size_t relative_index) const {                          \
    return of(GetDynamicInputTensor(ir_index, relative_index));                                             \
  }

class TilingData {
 public:
  static constexpr size_t kCapacity = 64 << 10;

  void* GetData() { return bytes_; }
  const void* GetData() const { return bytes_; }
  size_t GetCapacity() const { return kCapacity; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }

  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ + count * sizeof(T) > kCapacity) return ge::GRAPH_FAILED;
    __builtin_memcpy(bytes_ + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }

 private:
  alignas(32) unsigned char bytes_[kCapacity] = {};
  size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASC_TENSOR_GETTERS
  ASC_INPUT_GETTERS(const StorageShape*, Shape)
  const StorageShape* GetOutputShape(size_t index) const { return of(output(index)); }
  fe::PlatFormInfos* GetPlatformInfo() const;

  ge::graphStatus SetBlockDim(uint32_t blocks, ASC_SITE);
  uint32_t GetBlockDim() const;
#if ASC_CANN != 805
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks, ASC_SITE) { return SetBlockDim(blocks, site); }
#endif
  ge::graphStatus SetTilingKey(uint64_t key, ASC_SITE);
  uint64_t GetTilingKey() const;
  ge::graphStatus SetNeedAtomic(bool initialises_outputs);
  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const;
  // The simulator always starts a kernel's cores together, which is all that batch mode asks for.
  ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
  // Only chips with threads share the Unified Buffer with a cache.
  ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
  int32_t GetDeterministic() const { return 0; }

  TilingData* GetRawTilingData();
  template <typename T>
  T* GetTilingData() {
    return static_cast<T*>(use_struct(sizeof(T), __PRETTY_FUNCTION__));
  }

  const void* GetCompileInfo() const;
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }

 private:
  static const StorageShape* of(const Tensor* tensor) { return tensor == nullptr ? nullptr : &tensor->GetShape(); }
  void* use_struct(size_t bytes, const char* signature);
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const { return TilingContext(call_).GetPlatformInfo(); }
  template <typename T>
  T* GetCompiledInfo() {
    return const_cast<T*>(TilingContext(call_).GetCompileInfo<T>());
  }
};

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASC_TENSOR_GETTERS
  ASC_INPUT_GETTERS(const Shape*, Shape)
  Shape* GetOutputShape(size_t index) { return const_cast<Shape*>(of(output(index))); }

 private:
  static const Shape* of(const Tensor* tensor) { return tensor == nullptr ? nullptr : &tensor->GetOriginShape(); }
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ASC_INPUT_GETTERS(ge::DataType, DataType)
  ge::DataType GetOutputDataType(size_t index) const { return of(output(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype) {
    if (output(index) == nullptr) return ge::GRAPH_FAILED;
    output(index)->SetDataType(dtype);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType of(const Tensor* tensor) { return tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType(); }
};

#undef ASC_INPUT_GETTERS
#undef ASC_TENSOR_GETTERS

}  // namespace gert
