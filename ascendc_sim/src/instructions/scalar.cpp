#include "instructions/scalar.h"

#include <cstring>

#include "machine/events.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

// A core that reads and goes back this often, without a store, may be waiting for another core to write.
constexpr uint32_t kPollsBeforeYield = 1000;

void yield_if_polling(Core& core, const Global& element, const char* call, Use use, Site site) {
  const auto address = static_cast<int64_t>(element.address_);
  const size_t which = element.allocation_ != nullptr ? element.allocation_->id % core.polled_addresses.size() : 0;
  const bool goes_back = address <= std::exchange(core.polled_addresses[which], address);
  core.polls = use == Use::Read ? core.polls + goes_back : 0;
  if (goes_back && core.polls % kPollsBeforeYield == kPollsBeforeYield - 1) let_others_run(call, site);
}

// Field by field: the caller has only just stored them, and a wider load would wait for those stores.
Local element_of(const Local& tensor, int64_t offset) {
  return {tensor.address_ + offset, 0, tensor.buffer_, tensor.dtype_};
}
Global element_of(const Global& tensor, int64_t offset) {
  return {tensor.address_ + offset, 0, tensor.allocation_, tensor.bypasses_l2_};
}

template <typename Tensor>
[[gnu::always_inline]] inline uint8_t* announce_element(const char* call, Use use, const Tensor& element,
                                                        uint32_t bytes, Site site) {
  constexpr bool kIsGlobal = std::is_same_v<Tensor, Global>;
  if constexpr (kIsGlobal) yield_if_polling(core_at(site), element, call, use, site);
  Instruction instruction(call, Instruction::Kind::Scalar, PIPE_S, site);
  const Access& access = instruction.add_elements(use, element, bytes);
  if (!instruction.issue()) return nullptr;
  if constexpr (kIsGlobal) instruction.core.streaks.offer(instruction);
  return instruction.data(access);
}

[[gnu::always_inline]] inline uint8_t* access_element(const char* call, Use use, const Local& element, uint32_t bytes,
                                                      Site site) {
  return announce_element(call, use, element, bytes, site);
}

[[gnu::always_inline]] inline uint8_t* access_element(const char* call, Use use, const Global& element, uint32_t bytes,
                                                      Site site) {
  Core* core = running_core;
  const bool is_plain =
      core != nullptr && core->waiting_loops == 0 && !core->has_cut_value && !core->hidden_stores.may_exist();
  if (is_plain && use != Use::Atomic && core->streaks.take(call, use == Use::Write, element, bytes, site))
    return reinterpret_cast<uint8_t*>(element.address_);
  return announce_element(call, use, element, bytes, site);
}

template <typename Tensor>
void read_element(const Tensor& tensor, int64_t index, void* value, uint32_t bytes, Site site) {
  if (const uint8_t* data = access_element("GetValue", Use::Read, element_of(tensor, index * bytes), bytes, site)) {
    copy_element(value, data, bytes);
  } else {
    std::memset(value, kPoison, bytes);
  }
}

template <typename Tensor>
void write_element(const Tensor& tensor, int64_t index, const void* value, uint32_t bytes, Site site) {
  if (uint8_t* data = access_element("SetValue", Use::Write, element_of(tensor, index * bytes), bytes, site))
    copy_element(data, value, bytes);
}

Buffer& buffer_of(const Local& tensor, const char* call, Site site) {
  Core& core = core_at(site);
  if (tensor.buffer_ == 0 || tensor.buffer_ >= core.buffers.size()) {
    Finding("queue-misuse.no-tensor", site).with("call", call);
    stop_core(Stop::Exception);
  }
  return core.buffers[tensor.buffer_];
}

}  // namespace

uint8_t* scalar_access(const char* call, Use use, const Local& element, uint32_t bytes, Site site) {
  return access_element(call, use, element, bytes, site);
}

uint8_t* scalar_access(const char* call, Use use, const Global& element, uint32_t bytes, Site site) {
  return access_element(call, use, element, bytes, site);
}

void read_scalar(const Local& tensor, int64_t index, void* value, uint32_t bytes, Site site) {
  read_element(tensor, index, value, bytes, site);
}

void read_scalar(const Global& tensor, int64_t index, void* value, uint32_t bytes, Site site) {
  read_element(tensor, index, value, bytes, site);
}

void write_scalar(const Local& tensor, int64_t index, const void* value, uint32_t bytes, Site site) {
  write_element(tensor, index, value, bytes, site);
}

void write_scalar(const Global& tensor, int64_t index, const void* value, uint32_t bytes, Site site) {
  write_element(tensor, index, value, bytes, site);
}

void flush_data_cache(const Global& tensor, bool entire, Site site) {
  const int64_t line = tensor.address_ / kCacheLineBytes * kCacheLineBytes;
  emit<Topic::Instructions>(&Listener::cache_flushed, core_at(site),
                            entire ? device_memory().arena() : Range{line, line + kCacheLineBytes});
}

void bind_global(Global& tensor, const void* pointer, uint64_t bytes) {
  tensor.address_ = reinterpret_cast<uint64_t>(pointer);
  tensor.bytes_ = bytes;
  tensor.allocation_ = device_memory().allocation_near(tensor.address_);
}

void declare_static(Local& tensor, TPosition position, uint32_t address, uint64_t bytes, Site site) {
  Core& core = core_at(site);
  const Hardware memory = memory_of(position);
  if (memory == Hardware::GM) {
    Finding("bad-parameter.position", site).with("position", name_of(position));
    stop_core(Stop::Exception);
  }
  // On the device, GetPhyAddr gives a number that can place another tensor. Here it is a pointer, and has been cut.
  const uint32_t offset = address - static_cast<uint32_t>(reinterpret_cast<uint64_t>(core.bytes_of(memory)));
  if (address > spec_of(memory).bytes && offset < spec_of(memory).bytes) address = offset;
  const Range extent{address, address + round_up(bytes, kBlockBytes)};
  const auto [found, added] =
      core.static_buffers.try_emplace({position, extent.begin, extent.end}, core.buffers.size());
  if (added) core.add_buffer({Buffer::Owner::Static, Buffer::State::Held, position, memory, extent, site});
  const MemorySpec& spec = spec_of(memory);
  if (extent.end > spec.bytes) {
    Finding("local-overflow.static", site)
        .with("buffer", core.buffers[found->second])
        .with("total", extent.end)
        .with("memory", spec.name)
        .with("capacity", spec.bytes);
    stop_core(Stop::Exception);
  }
  tensor = {address, static_cast<uint32_t>(bytes), found->second, tensor.dtype_};
}

TPosition position_of(const Local& tensor, Site site) { return buffer_of(tensor, "GetPosition", site).position; }

void set_user_tag(const Local& tensor, int32_t tag, Site site) { buffer_of(tensor, "SetUserTag", site).user_tag = tag; }

int32_t user_tag_of(const Local& tensor, Site site) {
  const std::optional<int32_t> tag = buffer_of(tensor, "GetUserTag", site).user_tag;
  if (!tag) note_unset("GetUserTag", "SetUserTag", site);
  return tag.value_or(0);
}

AscendC::ShapeInfo shape_of(const AscendC::ShapeInfo* kept, Site site) {
  if (kept != nullptr) return *kept;
  note_unset("GetShapeInfo", "SetShapeInfo", site);
  return {};
}

void note_unset(const char* getter, const char* setter, Site site) {
  Finding("uninitialized.getter", site).with("call", getter).with("setter", setter);
}

void set_place(Local& tensor, PlaceField field, uint32_t value, Site site) {
  if (field == PlaceField::Address) tensor.address_ = value;
  if (field == PlaceField::Bytes) tensor.bytes_ = value;
  if (field != PlaceField::Position && tensor.buffer_ == 0) return;
  const TPosition position = field == PlaceField::Position ? static_cast<TPosition>(value) : position_of(tensor, site);
  // CANN never looks at the length, and kernels give a rough one or none. So the buffer is all of the memory.
  const Local placed = tensor;
  declare_static(tensor, std::min(position, TPosition::MAX), 0,
                 spec_of(memory_of(std::min(position, TPosition::MAX))).bytes, site);
  Buffer& whole = running_core->buffers[tensor.buffer_];
  whole.label = spec_of(whole.memory).name;
  tensor = {placed.address_, placed.bytes_, tensor.buffer_, placed.dtype_};
}

uint32_t place_of(const Local& tensor, PlaceField field, Site site) {
  if (field == PlaceField::Position) return static_cast<uint32_t>(position_of(tensor, site));
  return field == PlaceField::Address ? tensor.address_ : tensor.bytes_;
}

void* pointer_to(const Local& tensor, int64_t offset, Site site) {
  Buffer& buffer = buffer_of(tensor, "GetPhyAddr", site);
  buffer.pointed_as = tensor.dtype_;
  const int64_t address = tensor.address_ + offset;
  if (address > buffer.extent.end) {
    Finding("local-out-of-bounds.view", site)
        .with("buffer", buffer)
        .with("wanted", address - buffer.extent.begin)
        .with("has", buffer.extent.size());
    stop_core(Stop::Exception);
  }
  return running_core->bytes_of(buffer.memory) + address;
}

}  // namespace ascendc_sim

namespace AscendC {

ShapeInfo::ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t originalDims, const uint32_t originalSizes[],
                     DataFormat format)
    : shapeDim(std::min<int>(dims, K_MAX_DIM)),
      originalShapeDim(std::min<int>(originalDims, K_MAX_DIM)),
      dataFormat(format) {
  std::copy_n(sizes, shapeDim, shape);
  std::copy_n(originalSizes, originalShapeDim, originalShape);
}

uint64_t GetShapeSize(const ShapeInfo& info) {
  uint64_t size = info.shapeDim > 0;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return size;
}

}  // namespace AscendC
