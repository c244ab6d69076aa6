// The loops for the rows of functions.def.
#include "ascendc_sim/library/functions.h"

#include "instructions/library/call.h"

namespace ascendc_sim::library {
namespace {

// Some calls are documented to give no valid result beyond half's range, whatever their dtype.
float within_half(float x) { return std::fabs(x) <= 65504 ? x : NAN; }

float swish(float x, float beta) { return x / (1 + exponential(-beta * x)); }

// The tanh approximation, since 0.5 (1 + tanh u) is the sigmoid of 2u.
float gelu(float x) { return swish(x, 1.5957691216f * (1 + 0.044715f * x * x)); }

float quadratic_gelu(float x) {
  const float gap = minimum(std::fabs(0.7071f * x), 1.769f) - 1.769f;
  return x * (std::copysign(0.5f - 0.1444f * gap * gap, x) + 0.5f);
}

// e^floor(x) times the series of the rest up to this power. With none, plain e^x.
float taylor_exponential(float x, float powers) {
  if (powers == 0 || std::isinf(x)) return exponential(x);
  const float whole = std::floor(x);
  float series = 1;
  for (float power = powers; power > 0; --power) series = 1 + series * (x - whole) / power;
  return exponential(whole) * series;
}

uint32_t integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  uint32_t result = 1, square = base;
  for (uint32_t bits = exponent; bits != 0; bits >>= 1, square *= square) result *= (bits & 1) != 0 ? square : 1;
  return result;
}

// The result replaces the first source.
using Loop = void (*)(float* __restrict values, const float* __restrict second, float parameter, size_t count);

// Sigmoid does not widen half: programs for the device compare it exactly with the same steps in NumPy's float16.
void sigmoid_in_half(float* __restrict values, const float* __restrict, float, size_t count) {
  for (size_t i = 0; i < count; ++i)
    values[i] = 1 / rounded_to(DType::Half, 1 + rounded_to(DType::Half, exponential(-values[i])));
}

struct Entry {
  bool in_place;
  Work work;
  Loop loop;
};

#define ASC_FUNCTION(form, name, in_place, steps, cycles, result)                                         \
  {in_place,                                                                                              \
   {steps, cycles},                                                                                       \
   [](float* __restrict values, const float* __restrict second, [[maybe_unused]] float c, size_t count) { \
     for (size_t i = 0; i < count; ++i) {                                                                 \
       [[maybe_unused]] const float a = values[i], b = second[i];                                         \
       values[i] = result;                                                                                \
     }                                                                                                    \
   }},
const Entry kEntries[] = {
#include "ascendc_sim/library/functions.def"
};
#undef ASC_FUNCTION

}  // namespace

void apply(Function function, Tensor dst, Source a, Source b, float parameter, uint32_t count, const Context& context) {
  const Entry& entry = kEntries[static_cast<int>(function)];
  Call call(context);
  if (count == 0) return;
  const Grid grid(1, count);
  const Operand result = call.output("dst", dst, grid);
  const Operand first = call.input(b.tensor.dtype == DType::Other ? "src" : "src0", a.tensor, grid);
  const Operand second = call.input("src1", b.tensor, grid);
  const Operand addend = call.input("dst", function == Function::Axpy ? dst : Tensor(), grid);
  call.may_share(result, {addend});
  if (entry.in_place) call.may_share(result, {first});
  const uint32_t element = (first ? first : second).access->element;
  if (can_reuse_source(function, element)) call.may_reuse(first);
  call.needs_scratch(scratch_at(function == Function::Power
                                    ? power_rate(element, dst.dtype == DType::Int32, !first || !second)
                                    : scratch_rate(function, element, context.reuses_source),
                                count));
  call.by_element({result}, {first, second, addend});
  if (!call.issue(result, entry.work)) return;

  if (function == Function::Power && dst.dtype < DType::Half) {
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t power = integer_power(first ? first.get(0, i) : a.value, second ? second.get(0, i) : b.value);
      std::memcpy(result.data(0, i), &power, element);
    }
    return;
  }
  Row values = first.load(0, a.value);
  const Loop loop = function == Function::Sigmoid && dst.dtype == DType::Half ? sigmoid_in_half : entry.loop;
  loop(values.data(), second.load(0, b.value).data(), parameter, count);
  if (addend) {
    const Row before = addend.load(0);
    for (uint32_t i = 0; i < count; ++i) values[i] = before[i] + rounded_to(dst.dtype, values[i]);
  }
  result.store(0, values);
}

}  // namespace ascendc_sim::library
