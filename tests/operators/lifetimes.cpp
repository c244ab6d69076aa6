// One aclnn call, made rightly or with the fault that its argument names. The marks name the lines to blame.
// clang-format off
#include <cstring>

#include "../../lessons/aclnn/device.h"
#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_mul.h"

int main(int, char** arguments) {
  const auto is = [&](const char* name) { return strcmp(arguments[1], name) == 0; };
  Device device;
  Memory input{0, -1, -2, -3, -4, -5, -6}, other{-9, -9, -9, -9, -9, -9, -9}, output{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7};
  float on_host[7];
  const int64_t shape[] = {3, 2}, transposed[] = {1, 3}, spread[] = {4, 2}, storage[] = {12};
  aclTensor* x = aclCreateTensor(shape, 2, ACL_FLOAT, transposed, is("offset") ? 2 : 1, ACL_FORMAT_ND, storage, 1, is("host") ? on_host : input.data);  // made
  aclTensor* y = aclCreateTensor(shape, 2, ACL_FLOAT, spread, 1, ACL_FORMAT_ND, storage, 1, output.data);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;

  if (is("queries")) {
    int64_t *dims, offset;
    aclGetViewStrides(x, &dims, &size);
    aclGetViewOffset(x, &offset);
    printf("%ld %lu %ld ", dims[1], size, offset);
    delete[] dims;
    aclTensor* member = aclCreateTensor(shape, 2, ACL_FLOAT, transposed, 0, ACL_FORMAT_ND, storage, 1, input.data);
    aclTensorList* list = aclCreateTensorList(&member, 1);
    aclScalar* alpha = aclCreateScalar(on_host, ACL_FLOAT);
    printf("%d ", aclnnForeachAddListV2GetWorkspaceSize(list, list, alpha, list, &size, &executor));
    printf("%d ", aclnnForeachAddListV2GetWorkspaceSize(list, list, alpha, nullptr, &size, &executor));
    printf("%d ", aclnnAbsGetWorkspaceSize(x, y, nullptr, &executor));
    puts(aclGetRecentErrMsg());
    aclDestroyScalar(alpha);
    aclDestroyTensorList(list);
  }

  if (is("destroyed-before")) aclDestroyTensor(x);
  aclnnAbsGetWorkspaceSize(is("not-a-tensor") ? (aclTensor*)input.data : is("ignored-status") ? nullptr : x, y, &size, &executor);  // first
  if (is("destroyed-between")) aclDestroyTensor(x);
  void* workspace = nullptr;
  if (size > 0) aclrtMalloc(&workspace, size - is("small-allocation"), ACL_MEM_MALLOC_HUGE_FIRST);
  if (is("freed-before")) aclrtFree(workspace);
  if (is("repeatable")) aclSetAclOpExecutorRepeatable(executor);
  const auto second = is("other-operator") ? aclnnMuls : aclnnAbs;
  second(is("no-workspace") ? nullptr : workspace, size - is("small-size"), executor, device.stream);  // second
  if (is("repeatable")) aclSetInputTensorAddr(executor, 0, x, other.data);
  if (is("reused") || is("repeatable")) second(workspace, size, executor, device.stream);  // again
  if (is("repeatable")) aclDestroyAclOpExecutor(executor);

  // The descriptions may go before the stream has finished. The memory may not.
  if (!is("leaked")) aclDestroyTensor(x);
  if (is("destroyed-twice")) aclDestroyTensor(x);  // twice
  aclDestroyTensor(y);
  if (!is("freed-early")) aclrtSynchronizeStream(device.stream);
  aclrtFree(workspace);  // free
  output.Print();
}
