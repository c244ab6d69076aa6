#include <torch/extension.h>

#include "pytorch_npu_helper.hpp"

namespace sip_pta {

// x = op(A) x, in place. The library reads A's memory column by column.
at::Tensor& asdBlasCtrmv(const at::Tensor& A, at::Tensor& x, int64_t uplo, int64_t trans, int64_t diag) {
  TORCH_CHECK(x.dim() == 1 && A.dim() == 2 && A.size(0) == x.size(0) && A.size(1) == x.size(0),
              "asd_blas_ctrmv: expected an n x n matrix and a vector of n");
  TORCH_CHECK(A.is_contiguous() && x.is_contiguous(), "asd_blas_ctrmv: A and x must be contiguous");
  TORCH_CHECK_VALUE(0 <= uplo && uplo <= 1 && 0 <= trans && trans <= 2 && 0 <= diag && diag <= 1,
                    "asd_blas_ctrmv: no such uplo, trans or diag");
  c10_npu::NPUGuard guard(A.device());
  const int64_t n = x.size(0), lda = n, incx = 1;
  const auto fill = static_cast<AsdSip::asdBlasFillMode_t>(uplo);

  const std::vector<int64_t> planParam = {uplo, n};  // the cache's key: all that the plan depends on
  const auto makePlan = [=](AsdSip::asdBlasHandle handle) { return AsdSip::asdBlasMakeCtrmvPlan(handle, fill, n); };
  EXEC_BLAS_FUNC(AsdSip::asdBlasCtrmv, makePlan, planParam, fill, static_cast<AsdSip::asdBlasOperation_t>(trans),
                 static_cast<AsdSip::asdBlasDiagType_t>(diag), n, A, lda, x, incx);
  return x;
}

TORCH_LIBRARY_FRAGMENT(torch_sip, m) {
  m.def("asd_blas_ctrmv(Tensor A, Tensor(a!) x, int uplo, int trans, int diag) -> Tensor(a!)");
}
TORCH_LIBRARY_IMPL(torch_sip, PrivateUse1, m) { m.impl("asd_blas_ctrmv", &asdBlasCtrmv); }

}  // namespace sip_pta
