#include <torch/extension.h>

#include "pytorch_npu_helper.hpp"

namespace sip_pta {

// The library ignores strides, and wants a storage of exactly numel() elements.
at::Tensor packed(const at::Tensor& t) {
  const bool fills_storage = t.is_contiguous() && t.storage().nbytes() == t.nbytes();
  return fills_storage ? t : t.clone(at::MemoryFormat::Contiguous);
}

at::Tensor asdMul(const at::Tensor& x, const at::Tensor& y) {
  TORCH_CHECK(x.sizes() == y.sizes(), "asd_mul: the shapes differ: ", x.sizes(), " and ", y.sizes());
  TORCH_CHECK(x.numel() <= INT32_MAX, "asd_mul: the library counts elements in an int");
  c10_npu::NPUGuard guard(x.device());
  at::Tensor z = at::empty(x.sizes(), x.options());
  if (z.numel() == 0) return z;
  EXEC_FUNC(AsdSip::asdMul, x.numel(), packed(x), packed(y), z, c10_npu::getCurrentNPUStream().stream());
  return z;
}

TORCH_LIBRARY_FRAGMENT(torch_sip, m) { m.def("asd_mul(Tensor x, Tensor y) -> Tensor"); }
TORCH_LIBRARY_IMPL(torch_sip, PrivateUse1, m) { m.impl("asd_mul", &asdMul); }

}  // namespace sip_pta
