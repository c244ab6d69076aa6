// Making, reading and destroying tensors, scalars, arrays and lists.
#include "aclnn/objects.h"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "ascendc_sim/float16.h"
#include "graph/utils/type_utils.h"

// X(aclDataType, C++ type)
// clang-format off
#define ASC_NUMBER_TYPES(X) \
  X(ACL_FLOAT, float) X(ACL_DOUBLE, double) X(ACL_BOOL, bool) X(ACL_INT8, int8_t) X(ACL_UINT8, uint8_t) \
  X(ACL_INT16, int16_t) X(ACL_UINT16, uint16_t) X(ACL_INT32, int32_t) X(ACL_UINT32, uint32_t) \
  X(ACL_INT64, int64_t) X(ACL_UINT64, uint64_t)
// clang-format on

namespace ascendc_sim {
namespace {

// A destroyed object stays, so that its handle is never given to another.
std::unordered_set<const AclnnObject*>& objects() { return runtime().state<std::unordered_set<const AclnnObject*>>(); }

template <typename T>
T* make(const AclCall& call, const char* type, aclDataType dtype = ACL_DT_UNDEFINED) {
  T* object = new T;
  object->type = type;
  object->made_at = call.site;
  object->dtype = dtype;
  objects().insert(object);
  return object;
}

template <typename Array, typename T>
Array* make_array(const AclCall& call, const char* type, aclDataType dtype, const T* values, uint64_t size) {
  if (size > 0 && call.need(values, "value") != ACL_SUCCESS) return nullptr;
  Array* array = make<Array>(call, type, dtype);
  array->values.assign(values, values + size);
  return array;
}

template <typename List, typename T>
List* make_list(const AclCall& call, const char* type, const T* const* members, uint64_t size) {
  if (size > 0 && call.need(members, "value") != ACL_SUCCESS) return nullptr;
  List* list = make<List>(call, type);
  list->members.assign(members, members + size);
  return list;
}

aclnnStatus destroy(const AclCall& call, const AclnnObject* handle, const char* type, const char* member_type = nullptr,
                    const Phrase& parameter = term("its-argument")) {
  if (handle == nullptr) return ACLNN_SUCCESS;
  if (!is_live(call, parameter, handle, type)) return last_error();
  auto& object = const_cast<AclnnObject&>(*handle);
  object.destroyed = true;
  object.destroyed_at = call.site;
  object.values = {};
  aclnnStatus status = ACLNN_SUCCESS;
  for (const AclnnObject* member : std::exchange(object.members, {})) {
    status = std::max(status, destroy(call, member, member_type, nullptr, term("list-member")));
  }
  return status;
}

aclnnStatus check_query(const AclCall& call, const AclnnObject* object, const char* type, const void* result) {
  if (object == nullptr || result == nullptr) return call.fail(ACLNN_ERR_PARAM_NULLPTR, "an argument is null"_errmsg);
  return is_live(call, term("its-argument"), object, type) ? ACLNN_SUCCESS : last_error();
}

aclnnStatus get_dims(const AclCall& call, const aclTensor* tensor, Dims aclTensor::* member, int64_t** dims,
                     uint64_t* count) {
  ASC_RETURN_IF_FAILED(check_query(call, tensor, "aclTensor", count == nullptr ? nullptr : dims));
  const Dims& source = tensor->*member;
  *count = source.size();
  std::copy(source.begin(), source.end(), *dims = new int64_t[source.size()]);
  return ACLNN_SUCCESS;
}

aclnnStatus get_size(const AclCall& call, const AclnnObject* object, const char* type, uint64_t* size) {
  ASC_RETURN_IF_FAILED(check_query(call, object, type, size));
  *size = object->values.size() + object->members.size();
  return ACLNN_SUCCESS;
}

__attribute__((destructor)) void report_leaked_objects() {
  for (const AclnnObject* object : objects()) {
    if (!object->destroyed) Finding("leak.aclnn-object", object->made_at).with("what", object->type);
  }
}

}  // namespace

bool is_live(const AclCall& call, const Phrase& parameter, const AclnnObject* object, const char* type) {
  if (objects().count(object) == 0 || (type != nullptr && std::strcmp(object->type, type) != 0)) {
    call.refuse("acl-misuse.aclnn-handle", ACLNN_ERR_PARAM_INVALID)
        .with("parameter", parameter)
        .with("what", type == nullptr ? term("aclnn-object") : type);
    return false;
  }
  if (object->destroyed) {
    call.refuse("acl-misuse.aclnn-destroyed", ACLNN_ERR_PARAM_INVALID)
        .with("parameter", parameter)
        .with("what", object->type)
        .with("other", object->destroyed_at);
  }
  return !object->destroyed;
}

size_t number_bytes(aclDataType dtype) { return dtype <= ACL_BOOL || dtype == ACL_BF16 ? aclDataTypeSize(dtype) : 0; }

Number load_number(const void* from, aclDataType dtype) {
#define ASC_LOAD(name, T) \
  if (T value; dtype == name) return std::memcpy(&value, from, sizeof value), value;
  ASC_NUMBER_TYPES(ASC_LOAD)
  uint16_t bits;
  std::memcpy(&bits, from, sizeof bits);
  return dtype == ACL_BF16 ? widen_bfloat16(bits) : widen_half(bits);
}

void store_number(void* into, aclDataType dtype, Number value) {
  // Integers wrap, as they do in a cast between tensors.
  const auto whole = static_cast<__int128>(value > -0x1p100 && value < 0x1p100 ? value : 0);
#define ASC_STORE(name, T)                                                                  \
  if (dtype == name) {                                                                      \
    const T stored = std::is_floating_point_v<T> || name == ACL_BOOL ? T(value) : T(whole); \
    return static_cast<void>(std::memcpy(into, &stored, sizeof stored));                    \
  }
  ASC_NUMBER_TYPES(ASC_STORE)
  const uint16_t bits = dtype == ACL_BF16 ? bfloat16_t(value).bits : half(value).bits;
  std::memcpy(into, &bits, sizeof bits);
}

Layout Layout::dense(const Dims& shape) {
  Layout layout{shape, Dims(shape.size(), 1)};
  for (size_t i = shape.size(); i > 1; --i) layout.strides[i - 2] = layout.strides[i - 1] * shape[i - 1];
  return layout;
}

int64_t Layout::elements() const {
  int64_t count = 1;
  for (const int64_t dim : shape) count *= dim;
  return count;
}

bool Layout::is_dense() const {
  const Dims expected = dense(shape).strides;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] != 1 && strides[i] != expected[i]) return elements() == 0;
  }
  return true;
}

std::string spelled(const Dims& dims) {
  std::string text;
  for (const int64_t dim : dims) text += (text.empty() ? "" : ", ") + std::to_string(dim);
  return "[" + text + "]";
}

std::string spelled(aclDataType dtype) {
  return ge::TypeUtils::DataTypeToSerialString(static_cast<ge::DataType>(dtype)).substr(3);
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

std::string ge::TypeUtils::DataTypeToSerialString(DataType dtype) {
#define ASC_DTYPE_NAME(name, number, bytes) \
  if (dtype == number) return "DT_" #name;
  ASC_GE_DTYPES(ASC_DTYPE_NAME)
  return "DT_UNDEFINED";
}

std::string ge::TypeUtils::FormatToSerialString(Format format) {
#define ASC_FORMAT_NAME(name, number) \
  if (format == number) return #name;
  ASC_GE_FORMATS(ASC_FORMAT_NAME)
  return "RESERVED";
}

aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* dims, uint64_t rank, aclDataType dtype, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storage_dims, uint64_t storage_rank,
                           void* data) {
  ASC_ACL_CALL;
  if (rank > 0 && call.need(dims, "viewDims") != ACL_SUCCESS) return nullptr;
  aclTensor* tensor = make<aclTensor>(call, "aclTensor", dtype);
  static_cast<Layout&>(*tensor) = Layout::dense(Dims(dims, dims + rank));
  if (strides != nullptr) tensor->strides.assign(strides, strides + rank);
  tensor->storage_shape = storage_dims == nullptr ? tensor->shape : Dims(storage_dims, storage_dims + storage_rank);
  tensor->offset = offset;
  tensor->format = format;
  tensor->data = data;
  return tensor;
}

aclScalar* aclCreateScalar(void* value, aclDataType dtype) {
  ASC_ACL_CALL;
  if (call.need(value, "value") != ACL_SUCCESS) return nullptr;
  aclScalar* scalar = make<aclScalar>(call, "aclScalar", dtype);
  // No simulated operator accepts the other dtypes, so their values are never read.
  scalar->values.push_back(number_bytes(dtype) == 0 ? 0 : load_number(value, dtype));
  return scalar;
}

#define ASC_ARRAY_CALLS(Name, T, dtype)                                   \
  acl##Name* aclCreate##Name(const T* values, uint64_t size) {            \
    ASC_ACL_CALL;                                                         \
    return make_array<acl##Name>(call, "acl" #Name, dtype, values, size); \
  }                                                                       \
  ASC_COLLECTION_CALLS(Name, nullptr)

#define ASC_LIST_CALLS(Member)                                                                   \
  acl##Member##List* aclCreate##Member##List(const acl##Member* const* members, uint64_t size) { \
    ASC_ACL_CALL;                                                                                \
    return make_list<acl##Member##List>(call, "acl" #Member "List", members, size);              \
  }                                                                                              \
  aclnnStatus aclDestroy##Member(const acl##Member* object) {                                    \
    ASC_ACL_CALL;                                                                                \
    return destroy(call, object, "acl" #Member);                                                 \
  }                                                                                              \
  ASC_COLLECTION_CALLS(Member##List, "acl" #Member)

#define ASC_COLLECTION_CALLS(Name, member_type)                             \
  aclnnStatus aclDestroy##Name(const acl##Name* object) {                   \
    ASC_ACL_CALL;                                                           \
    return destroy(call, object, "acl" #Name, member_type);                 \
  }                                                                         \
  aclnnStatus aclGet##Name##Size(const acl##Name* object, uint64_t* size) { \
    ASC_ACL_CALL;                                                           \
    return get_size(call, object, "acl" #Name, size);                       \
  }

ASC_ARRAY_CALLS(IntArray, int64_t, ACL_INT64)
ASC_ARRAY_CALLS(FloatArray, float, ACL_FLOAT)
ASC_ARRAY_CALLS(BoolArray, bool, ACL_BOOL)
ASC_LIST_CALLS(Tensor)
ASC_LIST_CALLS(Scalar)

#define ASC_DIMS_GETTER(name, member)                                          \
  aclnnStatus name(const aclTensor* tensor, int64_t** dims, uint64_t* count) { \
    ASC_ACL_CALL;                                                              \
    return get_dims(call, tensor, &aclTensor::member, dims, count);            \
  }

ASC_DIMS_GETTER(aclGetViewShape, shape)
ASC_DIMS_GETTER(aclGetViewStrides, strides)
ASC_DIMS_GETTER(aclGetStorageShape, storage_shape)

#define ASC_TENSOR_GETTER(name, T, member)                                \
  aclnnStatus name(const aclTensor* tensor, T* result) {                  \
    ASC_ACL_CALL;                                                         \
    ASC_RETURN_IF_FAILED(check_query(call, tensor, "aclTensor", result)); \
    *result = tensor->member;                                             \
    return ACLNN_SUCCESS;                                                 \
  }

ASC_TENSOR_GETTER(aclGetViewOffset, int64_t, offset)
ASC_TENSOR_GETTER(aclGetFormat, aclFormat, format)
ASC_TENSOR_GETTER(aclGetDataType, aclDataType, dtype)
ASC_TENSOR_GETTER(aclGetRawTensorAddr, void*, data)
