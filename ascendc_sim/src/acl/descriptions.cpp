// aclTensorDesc and aclDataBuffer. They only hold what they were given, and test programs keep their tensors in them.
#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "acl/acl.h"

struct aclTensorDesc {
  aclDataType dtype;
  std::vector<int64_t> dims;
  aclFormat format;
  std::string name;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

struct aclopAttr {};

extern "C" {

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
  if (numDims < 0 || (numDims > 0 && dims == nullptr)) return nullptr;
  return new aclTensorDesc{dataType, {dims, dims + numDims}, format, {}};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }
aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc != nullptr ? desc->dtype : ACL_DT_UNDEFINED; }
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc != nullptr ? desc->format : ACL_FORMAT_UNDEFINED;
}
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc != nullptr ? desc->dims.size() : 0; }

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  if (desc == nullptr || std::any_of(desc->dims.begin(), desc->dims.end(), [](int64_t dim) { return dim < 0; }))
    return 0;
  return std::accumulate(desc->dims.begin(), desc->dims.end(), size_t{1}, std::multiplies<size_t>());
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  return desc != nullptr ? aclGetTensorDescElementCount(desc) * aclDataTypeSize(desc->dtype) : 0;
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  return index < aclGetTensorDescNumDims(desc) ? desc->dims[index] : -1;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  if (dimSize == nullptr || index >= aclGetTensorDescNumDims(desc)) return ACL_ERROR_INVALID_PARAM;
  *dimSize = desc->dims[index];
  return ACL_SUCCESS;
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* name) {
  if (desc != nullptr && name != nullptr) desc->name = name;
}

const char* aclGetTensorDescName(aclTensorDesc* desc) { return desc != nullptr ? desc->name.c_str() : ""; }

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return new aclDataBuffer{data, size}; }

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  if (dataBuffer == nullptr) return ACL_ERROR_INVALID_PARAM;
  delete dataBuffer;
  return ACL_SUCCESS;
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  if (dataBuffer == nullptr) return ACL_ERROR_INVALID_PARAM;
  *dataBuffer = {data, size};
  return ACL_SUCCESS;
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}
size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return dataBuffer != nullptr ? dataBuffer->size : 0; }
uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) { return aclGetDataBufferSizeV2(dataBuffer); }

aclopAttr* aclopCreateAttr() { return new aclopAttr; }
void aclopDestroyAttr(const aclopAttr* attr) { delete attr; }
}
