// Reads a list of tensors, which reaches the kernel as one table in global memory.
#pragma once

#include "kernel_operator.h"

namespace ascendc_sim {

// Word 0 is the byte offset of the addresses. Before them, each tensor has a header and its dimensions.
struct ListEntry {
  uint64_t rank;
  const uint64_t* dims;
  __gm__ void* data;
};

uint32_t list_length(const __gm__ void* table, Site site);
ListEntry list_entry(const __gm__ void* table, uint32_t index, const char* call, Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() { return rank_; }
  uint64_t GetIndex() { return index_; }
  uint64_t GetShape(uint32_t offset) { return shape_[offset]; }
  __gm__ T* GetDataPtr() { return data_; }

  GlobalTensor<T> GetDataObj() {
    uint64_t elements = 1;
    for (uint64_t i = 0; i < rank_; ++i) elements *= shape_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements);
    return tensor;
  }

 private:
  friend class ListTensorDesc;
  uint64_t* shape_ = nullptr;
  uint64_t rank_ = 0;
  uint64_t index_ = 0;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc(__gm__ void* data = nullptr, uint32_t = 0xffffffff, uint32_t = 0xffffffff) : table_(data) {}
  void Init(__gm__ void* data, uint32_t = 0xffffffff, uint32_t = 0xffffffff) { table_ = data; }

  uint32_t GetSize(ASC_SITE) { return ascendc_sim::list_length(table_, site); }

  template <typename T>
  __gm__ T* GetDataPtr(uint32_t index, ASC_SITE) {
    return static_cast<__gm__ T*>(ascendc_sim::list_entry(table_, index, "GetDataPtr", site).data);
  }

  template <typename T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, ASC_SITE) {
    const ascendc_sim::ListEntry entry = ascendc_sim::list_entry(table_, index, "GetDesc", site);
    for (uint64_t i = 0; i < entry.rank; ++i) desc.shape_[i] = entry.dims[i];
    desc.rank_ = entry.rank;
    desc.index_ = index;
    desc.data_ = static_cast<__gm__ T*>(entry.data);
  }

 private:
  __gm__ void* table_;
};

}  // namespace AscendC
