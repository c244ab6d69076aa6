// Kernel printf, DumpTensor and assertions, by the device's rules.
#include "instructions/print.h"

#include <cctype>
#include <cinttypes>

#include "ascendc_sim/debug.h"
#include "instructions/narrow_floats.h"
#include "instructions/numbers.h"
#include "machine/attempt.h"
#include "machine/finding.h"
#include "machine/instruction.h"
#include "machine/machine.h"

namespace ascendc_sim {

// A first build leaves it out, and a source for the one chip that has these dtypes never runs against that.
[[gnu::weak]] const std::array<float, 256>& values_of(DType narrow);

namespace {

constexpr int64_t kMostDumpBytes = 30 << 10;
constexpr uint64_t kPrintBufferOfThreads = 2 << 20;

template <typename Value>
void append(std::string& text, const std::string& format, Value value) {
  const size_t start = text.size();
  text.resize(start + std::max(0, std::snprintf(nullptr, 0, format.c_str(), value)));
  std::snprintf(text.data() + start, text.size() - start + 1, format.c_str(), value);
}

// False if the device has no such conversion for this value.
bool convert(std::string& text, const std::string& flags, char conversion, const Printed& value) {
  if ((conversion == 'f' || conversion == 'F') && value.kind == Printed::Kind::Real) {
    append(text, flags + conversion, value.real);
  } else if (std::strchr("diux", conversion) != nullptr && value.kind == Printed::Kind::Integer) {
    append(text, flags + "ll" + conversion, static_cast<long long>(value.integer));
  } else if (conversion == 's' && value.kind == Printed::Kind::Pointer) {
    append(text, flags + 's', reinterpret_cast<const char*>(value.integer));
  } else if (conversion == 'p' && value.kind != Printed::Kind::Real) {
    append(text, "0x%" PRIx64, value.integer);
  } else {
    return false;
  }
  return true;
}

// What may stand between the % and the conversion: only an integer's `l` or `ll`.
bool is_documented(const std::string& modifier, char conversion) {
  return modifier.empty() || (std::strchr("diux", conversion) != nullptr && (modifier == "l" || modifier == "ll"));
}

// What the device does not document is still printed as in C, since the learner wants to see the value.
std::string format_text(const char* format, std::initializer_list<Printed> values, Site site) {
  const bool on_device = running_core != nullptr;
  std::string text;
  const Printed* next = values.begin();
  bool matches = true;
  for (const char* at = format; *at != 0; ++at) {
    if (*at != '%' || at[1] == '%') {
      if (on_device && *at != '\n' && std::iscntrl(static_cast<unsigned char>(*at)))
        Finding("print-misuse.escape", site).with("code", int{*at});
      text += *at;
      at += *at == '%';
      continue;
    }
    const std::string flags(at, 1 + std::strspn(at + 1, "-+ #.0123456789"));
    const char* last = at + flags.size() + std::strspn(at + flags.size(), "hlzjtL");
    const bool is_whole = *last != 0 && *last != '\n';
    const std::string conversion(at, last + is_whole);
    if (!is_whole || next == values.end() || !convert(text, flags, *last, *next++)) {
      Finding("print-misuse.format", site).with("conversion", conversion);
      text += conversion;
      matches = false;
    } else if (on_device && !is_documented(std::string(at + 1, last), *last)) {
      Finding("print-misuse.modifier", site).with("conversion", conversion).with("plain", std::string{'%', *last});
    }
    at += conversion.size() - 1;
  }
  if (on_device && matches && next != values.end())
    Finding("print-misuse.spare-values", site).with("values", values.size()).with("conversions", next - values.begin());
  return text;
}

// CANN 9.1 puts this before the text of each call, also in the middle of a line.
std::string prefix_of(const Core& core) {
  if (!core.launch->machine.settings.prefixes_prints || core.threads != nullptr) return "";
  const bool is_vector = core.kind == Core::Kind::Vector;
  const int64_t cores = core.launch->blocks * (is_vector ? core.launch->kernel.vectors_per_block : 1);
  const std::string place = std::to_string(core.index) + '/' + std::to_string(cores);
  return std::string(is_vector ? "[AIV" : "[AIC") + ' ' + "Block" + ' ' + place + "] ";
}

// `buffered` is what the text takes in the core's print buffer on the device.
void send(const Instruction& instruction, const std::string& text, uint64_t buffered) {
  gives_up_part();
  std::fwrite(text.data(), 1, text.size(), stdout);
  uint64_t& used = instruction.core.printed_bytes;
  const uint64_t capacity =
      instruction.core.threads != nullptr ? kPrintBufferOfThreads : instruction.core.chip.print_buffer_bytes;
  if (used <= capacity && (used += buffered) > capacity)
    Finding("print-misuse.buffer-full", instruction).with("capacity", capacity);
}

std::string element_text(const uint8_t* data, DType dtype, uint32_t index) {
  std::string text;
  const auto code = [&] { return has_four_bits(dtype) ? data[index / 2] >> index % 2 * 4 & 0xF : data[index]; };
  if (is_narrow_float(dtype)) return std::to_string(values_of(dtype)[code()]);
  if (dtype == DType::Complex32 || dtype == DType::Complex64) {
    const DType part = dtype == DType::Complex32 ? DType::Half : DType::Float;
    return '(' + element_text(data, part, 2 * index) + ", " + element_text(data, part, 2 * index + 1) + ')';
  }
  with_type(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    text = std::to_string(widen(reinterpret_cast<const T*>(data)[index]));
  });
  return text;
}

std::string tensor_text(const uint8_t* data, DType dtype, uint32_t count, const AscendC::ShapeInfo& shape) {
  const uint32_t total = std::min<uint32_t>(AscendC::GetShapeSize(shape), kMostDumpBytes);
  std::string text(shape.shapeDim, '[');
  for (uint32_t i = 0; i < total; ++i) {
    text += i < count ? element_text(data, dtype, i) : "-";
    size_t closed = 0;
    for (uint32_t span = 1;
         closed + 1 < shape.shapeDim && (i + 1) % (span *= shape.shape[shape.shapeDim - 1 - closed]) == 0;)
      ++closed;
    if (i + 1 < total) text += closed == 0 ? ", " : std::string(closed, ']') + ",\n" + std::string(closed, '[');
  }
  return text + std::string(shape.shapeDim, ']') + '\n';
}

std::string dump_heading(uint32_t label, int64_t address, DType dtype, const char* memory, uint32_t count) {
  static const char* const kNames[] = {
      "bool",   "int8",     "uint8",         "int16",       "uint16",      "int32",       "uint32",     "int64",
      "uint64", "float16",  "bfloat16",      "float32",     "float64",     "unknown",     "complex32",  "complex64",
      "int4x2", "hifloat8", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "float4_e2m1", "float4_e1m2"};
  std::string text = "DumpTensor: desc=" + std::to_string(label);
  append(text, ", addr=%" PRIx64, address);
  const std::string own = memory, position = own == "BT" ? "BIAS" : own == "FB" ? "FIXBUF" : own;
  return text + ", data_type=" + kNames[static_cast<int>(dtype)] + ", position=" + position +
         ", dump_size=" + std::to_string(count) + '\n';
}

template <typename Tensor>
void dump_tensor(const Tensor& tensor, DType dtype, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape,
                 Site site) {
  Instruction instruction("DumpTensor", Instruction::Kind::Print, PIPE_S, site);
  const int64_t bytes = dtype >= DType::Float4E2M1 ? (int64_t{count} + 1) / 2 : int64_t{count} * size_of(dtype);
  if (bytes > kMostDumpBytes) {
    Finding("print-misuse.dump-size", instruction).with("bytes", bytes).with("most", kMostDumpBytes);
    return;
  }
  Access& access = instruction.add(term("the-tensor"), Use::Read, tensor, bytes, size_of(dtype));
  if (!access.is_global()) access.alignment = spec_of(access.memory).alignment;
  // The vendor's example for the 950 counts on a dump to wait for the pipes of a cube core.
  if (instruction.core.kind == Core::Kind::Cube && instruction.core.chip.has_950_cube()) pipe_barrier(PIPE_ALL, site);
  if (!instruction.issue()) return;
  const std::string text = dump_heading(label, access.start, dtype, spec_of(access.memory).name, count);
  send(instruction,
       text + tensor_text(instruction.data(access), dtype, count,
                          shape != nullptr ? *shape : AscendC::ShapeInfo(1, &count)),
       bytes);
}

}  // namespace

void print(const Format& format, std::initializer_list<Printed> values) {
  const std::string text = format_text(format.text, values, format.where);
  if (running_core == nullptr) {
    std::fputs(text.c_str(), stdout);
    return;
  }
  Instruction instruction("printf", Instruction::Kind::Print, PIPE_S, format.where);
  instruction.issue();
  send(instruction, prefix_of(instruction.core) + text, std::strlen(format.text) + 8 * values.size());
}

void dump(const Local& tensor, DType dtype, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape,
          Site site) {
  dump_tensor(tensor, dtype, label, count, shape, site);
}

void dump(const Global& tensor, DType dtype, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape,
          Site site) {
  dump_tensor(tensor, dtype, label, count, shape, site);
}

void dump_register(const Instruction& instruction, const uint8_t* data, DType dtype, uint32_t label, uint32_t count) {
  send(instruction,
       dump_heading(label, 0, dtype, "REG", count) + tensor_text(data, dtype, count, AscendC::ShapeInfo(1, &count)),
       count * size_of(dtype));
}

void fail_assertion(const char* condition, const char* format, std::initializer_list<Printed> values, Site site) {
  Finding("crash.assertion", site).with("condition", condition).with("text", format_text(format, values, site));
  if (running_core == nullptr) abandon_run();
  stop_core(Stop::Exception);
}

}  // namespace ascendc_sim
