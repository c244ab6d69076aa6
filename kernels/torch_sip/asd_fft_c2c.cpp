#include <torch/extension.h>

#include "pytorch_npu_helper.hpp"

namespace sip_pta {

at::Tensor asdFftC2C(const at::Tensor& given, bool isForward) {
  TORCH_CHECK(given.dim() >= 2 && given.dim() <= 4, "asd_fft_c2c: expected a batch and 1 to 3 more dimensions");
  TORCH_CHECK(given.numel() > 0, "asd_fft_c2c: the tensor is empty");
  c10_npu::NPUGuard guard(given.device());
  // A copy, because a long transform overwrites its input.
  const at::Tensor input = given.clone(at::MemoryFormat::Contiguous);
  at::Tensor output = at::empty_like(input);

  op_api::FFTParam param;
  param.fftType = AsdSip::ASCEND_FFT_C2C;
  param.direction = isForward ? AsdSip::ASCEND_FFT_FORWARD : AsdSip::ASCEND_FFT_INVERSE;
  param.batchSize = input.size(0);
  param.fftXSize = input.size(1);
  if (input.dim() > 2) param.fftYSize = input.size(2);
  if (input.dim() > 3) param.fftZSize = input.size(3);
  EXEC_FFT_FUNC(AsdSip::asdFftExecC2C, param, input, output);
  return output;
}

int64_t fftPlansMade() { return op_api::FftPlans().PlansMade(); }

TORCH_LIBRARY_FRAGMENT(torch_sip, m) {
  m.def("asd_fft_c2c(Tensor input, bool is_forward) -> Tensor");
  m.def("fft_plans_made() -> int", &fftPlansMade);
}
TORCH_LIBRARY_IMPL(torch_sip, PrivateUse1, m) { m.impl("asd_fft_c2c", &asdFftC2C); }

}  // namespace sip_pta
