// Tiling templates: the host packs a kernel's template arguments into the tiling key.
// Host and kernel include the same declarations, which only the host needs to evaluate.
#pragma once

#include "ascendc_sim/site.h"
#include "ascendc_sim/span.h"
#include "graph/types.h"

#define ASC_CONSTANT(name, number, bytes) constexpr uint32_t C_DT_##name = number;
ASC_GE_DTYPES(ASC_CONSTANT)
#undef ASC_CONSTANT
#define ASC_CONSTANT(name, number) constexpr uint32_t C_FORMAT_##name = number;
ASC_GE_FORMATS(ASC_CONSTANT)
#undef ASC_CONSTANT

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// Numbered as KernelMetaType is.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 2
#define ASCENDC_TPL_MIX_AIC_1_0 3
#define ASCENDC_TPL_MIX_AIC_1_1 4
#define ASCENDC_TPL_MIX_AIC_1_2 5

// Stand for the dtypes or formats of a tensor. They are negative, to tell them from values.
#define ASCENDC_TPL_INPUT(index) (-1 - 2 * (index))
#define ASCENDC_TPL_OUTPUT(index) (-2 - 2 * (index))

namespace ascendc_sim {

struct TemplateValue {
  template <typename T>
  TemplateValue(T given) : value(static_cast<int64_t>(given)) {}
  int64_t value;
};

struct TemplateParameter {
  const char* name;
  const char* kind;
  int bits;
  Span<TemplateValue> values;
};

bool declare_template(const char* op_type, Span<TemplateParameter> parameters, ASC_SITE);
bool select_templates(Span<Span<TemplateParameter>> selections, ASC_SITE);
uint64_t encode_tiling_key(Span<TemplateValue> arguments, ASC_SITE);

}  // namespace ascendc_sim

#define ASC_TEMPLATE_PARAMETER(name, kind, bits, ...) \
  ::ascendc_sim::TemplateParameter {                  \
    #name, kind, bits, { __VA_ARGS__ }                \
  }

#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASC_TEMPLATE_PARAMETER(name, "dtype", 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASC_TEMPLATE_PARAMETER(name, "number", 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASC_TEMPLATE_PARAMETER(name, "format", 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASC_TEMPLATE_PARAMETER(name, "uint", bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASC_TEMPLATE_PARAMETER(name, "number", 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASC_TEMPLATE_PARAMETER(name, "kernel_type", 8, __VA_ARGS__)

#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASC_TEMPLATE_PARAMETER(name, "uint", 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASC_TEMPLATE_PARAMETER(kernel_type, "kernel_type", 0, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASC_TEMPLATE_PARAMETER(deterministic, "note", 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ASC_TEMPLATE_PARAMETER(tiling_struct, "note", 0, )
#define ASCENDC_TPL_ARGS_SEL(...) {__VA_ARGS__}

#ifdef ASC_OPERATOR_HOST
#define ASCENDC_TPL_ARGS_DECL(op_type, ...) \
  [[maybe_unused]] static const bool asc_template_declared = ::ascendc_sim::declare_template(#op_type, {__VA_ARGS__})
#define ASCENDC_TPL_SEL(...) \
  [[maybe_unused]] static const bool asc_templates_selected = ::ascendc_sim::select_templates({__VA_ARGS__})
#else
#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
#endif

#define GET_TPL_TILING_KEY(...) ::ascendc_sim::encode_tiling_key({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) static_cast<void>((context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__)))
