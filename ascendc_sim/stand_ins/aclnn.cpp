// The simulator's built-in aclnn operators: the documented checks, and the launch of a kernel from kernels/aclnn.
#include "ascendc_sim/aclnn.h"

#include <algorithm>

#include "aclnn/elementwise.h"
#include "aclnn/int64.h"
#include "aclnn/reduce_sum.h"
#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "tiling/platform/platform_ascendc.h"

using namespace ascendc_sim;

namespace {

constexpr size_t kMostDims = 8;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Refusal{ACLNN_ERR_PARAM_INVALID, otherwise};
}

bool is_among(aclDataType dtype, std::initializer_list<aclDataType> dtypes) {
  return std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end();
}

// A value may be cast to a dtype of its own category or a later one.
enum class Category { Bool, Integer, Floating, Complex, Unsupported };

Category category_of(aclDataType dtype) {
  if (dtype == ACL_BOOL) return Category::Bool;
  if (is_among(dtype, {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64})) return Category::Integer;
  if (is_among(dtype, {ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE})) return Category::Floating;
  return is_among(dtype, {ACL_COMPLEX64, ACL_COMPLEX128}) ? Category::Complex : Category::Unsupported;
}

aclDataType promoted(aclDataType a, aclDataType b) {
  if (category_of(a) != category_of(b)) return category_of(a) > category_of(b) ? a : b;
  if (a == b || aclDataTypeSize(a) != aclDataTypeSize(b)) return aclDataTypeSize(a) > aclDataTypeSize(b) ? a : b;
  return category_of(a) == Category::Integer ? ACL_INT16 : ACL_FLOAT;
}

void require_cast(const std::string& what, aclDataType from, const std::string& into, aclDataType to) {
  require(category_of(from) <= category_of(to),
          what + " is " + spelled(from) + ", which cannot be cast to " + spelled(to) + ", the dtype of " + into);
}

void require_shape(const std::string& name, const aclTensor& tensor, const Dims& shape) {
  require(tensor.shape == shape, name + " has shape " + spelled(tensor.shape) + ", but must have " + spelled(shape));
}

void require_rank(const std::string& name, const aclTensor& tensor) {
  require(tensor.shape.size() <= kMostDims,
          name + " has " + std::to_string(tensor.shape.size()) + " dimensions; the most is 8");
}

// Every argument is checked for null before any is looked into.
void need_tensors(Plan& plan, std::initializer_list<std::pair<std::string, const aclTensor*>> tensors) {
  for (const auto& [name, tensor] : tensors) plan.need(name, tensor, "aclTensor");
  for (const auto& [name, tensor] : tensors) {
    require(category_of(tensor->dtype) != Category::Unsupported,
            name + " has the unsupported dtype " + spelled(tensor->dtype));
    require_rank(name, *tensor);
    if (category_of(tensor->dtype) == Category::Complex) plan.lacks(spelled(tensor->dtype));
  }
}

// Integers narrower than int32 are widened on their way through the workspace.
aclDataType kernel_dtype(Plan& plan, aclDataType dtype) {
  if (dtype == ACL_DOUBLE) plan.lacks(spelled(dtype));
  return category_of(dtype) == Category::Floating || dtype == ACL_INT64 ? dtype : ACL_INT32;
}

Dims broadcast_shape(const aclTensor& self, const aclTensor& other) {
  const bool self_is_longer = self.shape.size() >= other.shape.size();
  Dims shape = self_is_longer ? self.shape : other.shape;
  const Dims& shorter = self_is_longer ? other.shape : self.shape;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& dim = shape[shape.size() - shorter.size() + i];
    require(
        dim == shorter[i] || dim == 1 || shorter[i] == 1,
        "the shapes of self, " + spelled(self.shape) + ", and other, " + spelled(other.shape) + ", do not broadcast");
    if (dim == 1) dim = shorter[i];
  }
  return shape;
}

Layout broadcast_to(const aclTensor& tensor, const Dims& shape) {
  Layout layout{shape, Dims(shape.size(), 0)};
  for (size_t i = 0; i < tensor.shape.size(); ++i) {
    if (tensor.shape[i] != 1) layout.strides[shape.size() - tensor.shape.size() + i] = tensor.strides[i];
  }
  return layout;
}

template <typename T>
builtin::Wide<T> scalar_for(T, Number value) {
  if constexpr (std::is_integral_v<T>) return static_cast<T>(static_cast<int64_t>(value));
  return static_cast<builtin::Wide<T>>(value);
}

// Its kernels are not instances of the others' templates.
template <typename T>
constexpr bool kIsInt64 = std::is_same_v<T, int64_t>;

int64_t tiles_in(int64_t elements) { return (elements + builtin::kTile - 1) / builtin::kTile; }

// Plans one launch, with a core for each piece of work while there are cores. `kernel` is given a value of the dtype.
template <typename Kernel>
void launch(Plan& plan, aclDataType dtype, int64_t pieces, Kernel kernel) {
  const int64_t blocks = std::min<int64_t>(pieces, platform_ascendc::PlatformAscendC(nullptr).GetCoreNumAiv());
  if (blocks == 0) return;
  plan.then([=](Execution& execution) {
    const LaunchRequest request(blocks, 0, execution.stream, execution.site);
    if (dtype == ACL_FLOAT) kernel(float(), execution);
    if (dtype == ACL_FLOAT16) kernel(half(), execution);
    if (dtype == ACL_BF16) kernel(bfloat16_t(), execution);
    if (dtype == ACL_INT32) kernel(int32_t(), execution);
    if (dtype == ACL_INT64) kernel(int64_t(), execution);
  });
}

void check_foreach(const aclTensorList& x1, const aclTensorList& x2, const aclScalar& alpha, const aclTensorList& out) {
  require(x1.size() > 0, "x1 is an empty list");
  const aclDataType dtype = x1[0].dtype;
  require(is_among(dtype, {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_INT32}),
          "x1 has dtype " + spelled(dtype) + "; the supported dtypes are FLOAT, FLOAT16, BF16 and INT32");
  const aclDataType narrow = dtype == ACL_BF16 ? ACL_FLOAT : dtype, wide = dtype == ACL_INT32 ? ACL_INT64 : ACL_DOUBLE;
  require(is_among(alpha.dtype, {narrow, wide}), "alpha has dtype " + spelled(alpha.dtype) + "; with " +
                                                     spelled(dtype) + " tensors it must be " + spelled(narrow) +
                                                     " or " + spelled(wide));
  for (const auto& [list_name, list] : {std::pair{"x1", &x1}, {"x2", &x2}, {"out", &out}}) {
    require(list->size() == x1.size(), std::string("x1 has ") + std::to_string(x1.size()) + " tensors, but " +
                                           list_name + " has " + std::to_string(list->size()));
    for (size_t i = 0; i < x1.size(); ++i) {
      const aclTensor& tensor = (*list)[i];
      const std::string index = "[" + std::to_string(i) + "]", name = list_name + index;
      require(tensor.dtype == dtype,
              name + " has dtype " + spelled(tensor.dtype) + ", but x1[0] has " + spelled(dtype));
      require_rank(name, tensor);
      require(tensor.elements() > 0, name + " is empty");
      require(tensor.format == ACL_FORMAT_ND, name + " is not in the format ND");
      require(tensor.is_dense(), name + " is not contiguous");
      if (list_name == std::string("x2")) require_shape(name, tensor, x1[i].shape);
      require(tensor.elements() >= x1[i].elements(), name + " has fewer elements than x1" + index);
    }
  }
}

std::vector<bool> summed_axes(const aclTensor& self, const aclIntArray& dims) {
  const int64_t rank = std::max<int64_t>(self.shape.size(), 1);
  std::vector<bool> summed(rank, dims.values.empty());
  for (const int64_t dim : dims.values) {
    require(-rank <= dim && dim < rank,
            "dims has " + std::to_string(dim) + ", but self has shape " + spelled(self.shape));
    require(!summed[(dim + rank) % rank], "dims names the axis " + std::to_string((dim + rank) % rank) + " twice");
    summed[(dim + rank) % rank] = true;
  }
  return summed;
}

Layout followed_by(Layout outer, const Layout& inner) {
  outer.shape.insert(outer.shape.end(), inner.shape.begin(), inner.shape.end());
  outer.strides.insert(outer.strides.end(), inner.strides.begin(), inner.strides.end());
  return outer;
}

}  // namespace

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                                     aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return plan_call("aclnnAdd", ASC_CALLED_FROM, workspaceSize, executor, [&](Plan& plan) {
    plan.need("alpha", alpha, "aclScalar");
    need_tensors(plan, {{"self", self}, {"other", other}, {"out", out}});
    const aclDataType common = promoted(self->dtype, other->dtype);
    require_cast("alpha", alpha->dtype, "the sum", common == ACL_BOOL ? ACL_INT64 : common);
    require_cast("the sum", common, "out", out->dtype);
    const Dims shape = broadcast_shape(*self, *other);
    require_shape("out", *out, shape);
    const aclDataType dtype = kernel_dtype(plan, common);
    if (common != dtype && out->dtype != common) plan.lacks(Plan::Result::Sum, common, out->dtype);
    const Address x = plan.input("self", *self, broadcast_to(*self, shape), dtype);
    const Address y = plan.input("other", *other, broadcast_to(*other, shape), dtype);
    const Address z = plan.output("out", *out, dtype);
    const int64_t length = out->elements();
    launch(plan, dtype, tiles_in(length), [=, factor = alpha->values[0]](auto element, Execution&) {
      if constexpr (kIsInt64<decltype(element)>) {
        builtin::add_int64(*x, *y, *z, length, scalar_for(element, factor));
      } else {
        builtin::add<decltype(element)>(*x, *y, *z, length, scalar_for(element, factor));
      }
    });
  });
}

aclnnStatus aclnnAbsGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                     aclOpExecutor** executor) {
  return plan_call("aclnnAbs", ASC_CALLED_FROM, workspaceSize, executor, [&](Plan& plan) {
    need_tensors(plan, {{"self", self}, {"out", out}});
    require(out->dtype == self->dtype,
            "out has dtype " + spelled(out->dtype) + ", but self has " + spelled(self->dtype));
    require_shape("out", *out, self->shape);
    const aclDataType dtype = kernel_dtype(plan, self->dtype);
    const Address x = plan.input("self", *self, *self, dtype), y = plan.output("out", *out, dtype);
    const int64_t length = out->elements();
    launch(plan, dtype, tiles_in(length), [=](auto element, Execution&) {
      if constexpr (kIsInt64<decltype(element)>) {
        builtin::abs_int64(*x, *y, length);
      } else {
        builtin::abs<decltype(element)>(*x, *y, length);
      }
    });
  });
}

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return plan_call("aclnnMuls", ASC_CALLED_FROM, workspaceSize, executor, [&](Plan& plan) {
    plan.need("other", other, "aclScalar");
    need_tensors(plan, {{"self", self}, {"out", out}});
    const Category scalar = category_of(other->dtype);
    require(scalar != Category::Unsupported, "other has the unsupported dtype " + spelled(other->dtype));
    if (scalar == Category::Complex) plan.lacks(spelled(other->dtype));
    // A scalar decides the dtype only if it is of a later category.
    const aclDataType common = scalar <= category_of(self->dtype) ? self->dtype
                               : scalar == Category::Floating     ? ACL_FLOAT
                                                                  : other->dtype;
    require_cast("the product", common, "out", out->dtype);
    require_shape("out", *out, self->shape);
    const aclDataType dtype = kernel_dtype(plan, common);
    if (common != dtype && out->dtype != common) plan.lacks(Plan::Result::Product, common, out->dtype);
    const Address x = plan.input("self", *self, *self, dtype), y = plan.output("out", *out, dtype);
    const int64_t length = out->elements();
    launch(plan, dtype, tiles_in(length), [=, factor = other->values[0]](auto element, Execution&) {
      if constexpr (kIsInt64<decltype(element)>) {
        builtin::muls_int64(*x, *y, length, scalar_for(element, factor));
      } else {
        builtin::muls<decltype(element)>(*x, *y, length, scalar_for(element, factor));
      }
    });
  });
}

aclnnStatus aclnnReduceSumGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims, bool keepDims,
                                           aclDataType wanted, aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return plan_call("aclnnReduceSum", ASC_CALLED_FROM, workspaceSize, executor, [&](Plan& plan) {
    plan.need("dims", dims, "aclIntArray");
    need_tensors(plan, {{"self", self}, {"out", out}});
    require(wanted == out->dtype, "dtype is " + spelled(wanted) + ", but out has " + spelled(out->dtype));
    const std::vector<bool> is_summed = summed_axes(*self, *dims);
    Layout kept, summed;
    Dims shape;
    for (size_t axis = 0; axis < self->shape.size(); ++axis) {
      (is_summed[axis] ? summed : kept).shape.push_back(self->shape[axis]);
      (is_summed[axis] ? summed : kept).strides.push_back(self->strides[axis]);
      if (keepDims || !is_summed[axis]) shape.push_back(is_summed[axis] ? 1 : self->shape[axis]);
    }
    require_shape("out", *out, shape);
    if (wanted == ACL_BOOL && self->dtype != ACL_BOOL) plan.lacks(Plan::Result::Reduction, self->dtype, ACL_BOOL);
    const aclDataType dtype = kernel_dtype(plan, wanted);
    const int64_t sums = kept.elements(), terms = summed.elements();
    // The vector unit runs along the longer side.
    const bool by_rows = terms > sums;
    const Address x = plan.input("self", *self, by_rows ? followed_by(kept, summed) : followed_by(summed, kept), dtype);
    const Address y = plan.output("out", *out, dtype);
    launch(plan, dtype, by_rows ? sums : tiles_in(sums), [=](auto element, Execution&) {
      using T = decltype(element);
      if constexpr (kIsInt64<T>) {
        by_rows ? builtin::sum_rows_int64(*x, *y, sums, terms) : builtin::sum_columns_int64(*x, *y, terms, sums);
      } else {
        by_rows ? builtin::sum_rows<T>(*x, *y, sums, terms) : builtin::sum_columns<T>(*x, *y, terms, sums);
      }
    });
  });
}

aclnnStatus aclnnForeachAddListV2GetWorkspaceSize(const aclTensorList* x1, const aclTensorList* x2,
                                                  const aclScalar* alpha, aclTensorList* out, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return plan_call("aclnnForeachAddListV2", ASC_CALLED_FROM, workspaceSize, executor, [&](Plan& plan) {
    plan.need("x1", x1, "aclTensorList");
    plan.need("x2", x2, "aclTensorList");
    plan.need("alpha", alpha, "aclScalar");
    plan.need("out", out, "aclTensorList");
    check_foreach(*x1, *x2, *alpha, *out);
    std::vector<Address> firsts, seconds, results;
    std::vector<Dims> shapes;
    int64_t tiles = 0;
    for (size_t i = 0; i < x1->size(); ++i) {
      const std::string index = "[" + std::to_string(i) + "]";
      firsts.push_back(plan.in_place("x1" + index, (*x1)[i]));
      seconds.push_back(plan.in_place("x2" + index, (*x2)[i]));
      results.push_back(plan.in_place("out" + index, (*out)[i]));
      shapes.push_back((*x1)[i].shape);
      tiles += tiles_in((*x1)[i].elements());
    }
    launch(plan, (*x1)[0].dtype, tiles, [=, factor = alpha->values[0]](auto element, Execution& execution) {
      // CANN takes no int64 here, and check_foreach has refused it.
      if constexpr (!kIsInt64<decltype(element)>) {
        builtin::foreach_add_list<decltype(element)>(
            execution.upload_list(firsts, shapes), execution.upload_list(seconds, shapes),
            execution.upload_list(results, shapes), scalar_for(element, factor));
      }
    });
  });
}

#define SECOND_PHASE(name)                                                                                 \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) { \
    return run_call(#name, ASC_CALLED_FROM, workspace, workspaceSize, executor, stream);                   \
  }

SECOND_PHASE(aclnnAdd)
SECOND_PHASE(aclnnAbs)
SECOND_PHASE(aclnnMuls)
SECOND_PHASE(aclnnReduceSum)
SECOND_PHASE(aclnnForeachAddListV2)
