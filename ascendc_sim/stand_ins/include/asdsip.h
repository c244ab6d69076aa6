// A stand-in for the part of AscendSiP that the torch_sip bindings use. A call that fails prints why.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aclnn/acl_meta.h"

namespace AsdSip {

using AspbStatus = int;

namespace ErrorType {
constexpr AspbStatus ACL_SUCCESS = 0;
constexpr AspbStatus ACL_ERROR_INVALID_PARAM = 100000;
constexpr AspbStatus ACL_ERROR_OP_INPUT_NOT_MATCH = 100021;
constexpr AspbStatus ACL_ERROR_UNSUPPORTED_DATA_TYPE = 100026;
constexpr AspbStatus ACL_ERROR_INTERNAL_ERROR = 500000;
}  // namespace ErrorType

// z = x * y, for complex tensors whose storages each hold exactly n elements.
AspbStatus asdMul(int n, const aclTensor* x, const aclTensor* y, aclTensor* z, void* stream, void* workspace = nullptr);

// A handle takes one plan. The order is: create, plan, ask for the workspace's size, set it and the stream, execute.
using asdFftHandle = void*;
enum asdFftType { ASCEND_FFT_C2C = 0x10, ASCEND_FFT_C2R, ASCEND_FFT_R2C };
enum asdFftDirection { ASCEND_FFT_FORWARD = 0x10, ASCEND_FFT_INVERSE };
enum asdFft1dDimType { ASCEND_FFT_HORIZONTAL = 0x10, ASCEND_FFT_VERTICAL };

AspbStatus asdFftCreate(asdFftHandle& handle);
AspbStatus asdFftMakePlan1D(asdFftHandle handle, int64_t size, asdFftType type, asdFftDirection direction,
                            int64_t batch, asdFft1dDimType dimType = ASCEND_FFT_HORIZONTAL);
AspbStatus asdFftMakePlan2D(asdFftHandle handle, int64_t x, int64_t y, asdFftType type, asdFftDirection direction,
                            int32_t batch);
AspbStatus asdFftMakePlan3D(asdFftHandle handle, int64_t x, int64_t y, int64_t z, asdFftType type,
                            asdFftDirection direction, int32_t batch);
AspbStatus asdFftGetWorkspaceSize(asdFftHandle handle, size_t& bytes);
AspbStatus asdFftSetWorkspace(asdFftHandle handle, void* workspace);
AspbStatus asdFftSetStream(asdFftHandle handle, void* stream);
// Neither direction is scaled. A 1-D length that is a power of two, from 32,768 up, destroys the input.
AspbStatus asdFftExecC2C(asdFftHandle handle, const aclTensor* input, const aclTensor* output);
AspbStatus asdFftSynchronize(asdFftHandle handle);
AspbStatus asdFftDestroy(asdFftHandle handle);

using asdBlasHandle = void*;
enum class asdBlasFillMode_t { ASDBLAS_FILL_MODE_LOWER, ASDBLAS_FILL_MODE_UPPER, ASDBLAS_FILL_MODE_FULL };
enum class asdBlasOperation_t { ASDBLAS_OP_N, ASDBLAS_OP_T, ASDBLAS_OP_C };
enum class asdBlasDiagType_t { ASDBLAS_DIAG_NON_UNIT, ASDBLAS_DIAG_UNIT };

AspbStatus asdBlasCreate(asdBlasHandle& handle);
AspbStatus asdBlasMakeCtrmvPlan(asdBlasHandle handle, asdBlasFillMode_t uplo, int64_t n);
AspbStatus asdBlasGetWorkspaceSize(asdBlasHandle handle, size_t& bytes);
AspbStatus asdBlasSetWorkspace(asdBlasHandle handle, void* workspace);
AspbStatus asdBlasSetStream(asdBlasHandle handle, void* stream);
// x = op(A) x, where A is triangular and column-major.
AspbStatus asdBlasCtrmv(asdBlasHandle handle, asdBlasFillMode_t uplo, asdBlasOperation_t trans, asdBlasDiagType_t diag,
                        int64_t n, aclTensor* A, int64_t lda, aclTensor* x, int64_t incx);
AspbStatus asdBlasSynchronize(asdBlasHandle handle);
AspbStatus asdBlasDestroy(asdBlasHandle handle);

}  // namespace AsdSip
