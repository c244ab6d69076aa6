// What an aclnn operator is written with: the objects behind the handles, and the plan that its first phase makes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ascendc_sim/operator_api.h"

namespace ascendc_sim {

using Dims = std::vector<int64_t>;

// Holds any integer and any double exactly.
using Number = long double;

struct AclnnObject {
  const char* type = nullptr;
  Site made_at = {};
  Site destroyed_at = {};
  bool destroyed = false;
  std::vector<const AclnnObject*> members;  // of a list
  std::vector<Number> values;               // of a scalar or an array
  aclDataType dtype = ACL_DT_UNDEFINED;
};

// The order in which elements are visited. Strides count elements.
struct Layout {
  Dims shape;
  Dims strides;

  static Layout dense(const Dims& shape);
  int64_t elements() const;
  bool is_dense() const;
};

std::string spelled(const Dims& dims);
std::string spelled(aclDataType dtype);

}  // namespace ascendc_sim

struct aclTensor : ascendc_sim::AclnnObject, ascendc_sim::Layout {
  ascendc_sim::Dims storage_shape;
  int64_t offset = 0;
  aclFormat format = ACL_FORMAT_ND;
  void* data = nullptr;
};

struct aclScalar : ascendc_sim::AclnnObject {};
struct aclIntArray : ascendc_sim::AclnnObject {};
struct aclFloatArray : ascendc_sim::AclnnObject {};
struct aclBoolArray : ascendc_sim::AclnnObject {};
struct aclScalarList : ascendc_sim::AclnnObject {};

struct aclTensorList : ascendc_sim::AclnnObject {
  size_t size() const { return members.size(); }
  const aclTensor& operator[](size_t index) const { return *static_cast<const aclTensor*>(members[index]); }
};

namespace ascendc_sim {

// Thrown to end the first phase with a return code. The message is for aclGetRecentErrMsg.
struct Refusal {
  aclnnStatus code;
  std::string message;
};

// Device memory whose address is known only in the second phase.
using Address = uint8_t* const*;

// The second phase, as a step of the plan sees it.
class Execution {
 public:
  Execution(aclrtStream on, Site from) : stream(on), site(from) {}
  Execution(const Execution&) = delete;
  ~Execution();

  // Device memory of the framework's own, which lasts until the call returns.
  uint8_t* borrow(size_t bytes);
  uint8_t* upload(const void* data, size_t bytes);
  // The table that a kernel reads with ListTensorDesc.
  uint8_t* upload_list(const std::vector<Address>& addresses, const std::vector<Dims>& shapes);

  aclrtStream stream;
  Site site;

 private:
  std::vector<uint8_t*> uploads_;
};

class Plan {
 public:
  explicit Plan(aclOpExecutor& executor) : executor_(executor) {}

  // Refuses a null or destroyed object, or a list that holds one. The object must live until the second phase.
  void need(const std::string& name, const AclnnObject* object, const char* type);

  // The tensor's elements, dense, in this order and dtype. What is not so already goes through the workspace.
  Address input(const std::string& name, const aclTensor& tensor, const Layout& order, aclDataType dtype);
  Address output(const std::string& name, const aclTensor& tensor, aclDataType dtype);
  // The tensor's first element, whatever its strides.
  Address in_place(const std::string& name, const aclTensor& tensor);
  Address workspace(uint64_t bytes);

  // Refuses, with a finding, what the real operator accepts and the simulated one does not.
  [[noreturn]] void lacks(const std::string& what);
  enum class Result { Sum, Product, Reduction };
  [[noreturn]] void lacks(Result result, aclDataType computed, aclDataType stored);

  void then(std::function<void(Execution&)> step);

 private:
  aclOpExecutor& executor_;
};

// The first phase. `name` is that of the second, such as "aclnnAdd".
aclnnStatus plan_call(const char* name, Site site, uint64_t* workspace_size, aclOpExecutor** executor,
                      const std::function<void(Plan&)>& make_plan);

}  // namespace ascendc_sim
