// Tiling data and tensor lists on their way from the host to a kernel.
#include "acl/runtime.h"
#include "ascendc_sim/tiling_macros.h"
#include "kernel_operator_list_tensor_intf.h"
#include "machine/finding.h"
#include "machine/launch.h"
#include "operators/host_call.h"

namespace ascendc_sim {
namespace {

std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

// The written bytes of device memory from this address on; zero if there are none.
int64_t bytes_at(const void* address, int64_t wanted) {
  const Allocation* allocation = device_memory().allocation_near(reinterpret_cast<uint64_t>(address));
  if (allocation == nullptr || allocation->freed || address < allocation->base) return 0;
  const int64_t offset = static_cast<const uint8_t*>(address) - allocation->base;
  if (allocation->shared_with_host) return std::clamp<int64_t>(allocation->bytes - offset, 0, wanted);
  int64_t bytes = wanted;
  allocation->written.for_each_gap({offset, offset + wanted},
                                   [&](Range gap) { bytes = std::min(bytes, gap.begin - offset); });
  return bytes;
}

// The first header holds the length. A table built by hand has an index of 0 there, and tensors of one rank.
uint32_t length_of(const uint64_t* words) {
  if (words[0] == 8) return 0;
  return words[1] >> 32 != 0 ? words[1] >> 32 : (words[0] / 8 - 1) / (1 + std::max<uint64_t>(words[1], 1));
}

const uint64_t* checked_table(const void* table, const char* call, Site site) {
  const auto* words = static_cast<const uint64_t*>(table);
  const auto holds = [&](uint64_t bytes) { return bytes < INT32_MAX && bytes_at(table, bytes) == int64_t(bytes); };
  if (holds(8) &&
      (words[0] == 8 || (words[0] > 8 && holds(words[0]) && holds(words[0] + 8 * uint64_t{length_of(words)}))))
    return words;
  Finding("bad-parameter.not-a-list", site).with("call", call);
  stop_core(Stop::Exception);
}

}  // namespace

uint64_t tiling_key() { return runtime().tiling_key; }
void set_tiling_key(uint64_t key) { runtime().tiling_key = key; }

void save_tiling_data(void* buffer, size_t capacity, const void* data, size_t bytes, const char* name, Site site) {
  if (buffer == nullptr || capacity < bytes) {
    Finding("bad-parameter.tiling-capacity", site)
        .with("name", name)
        .with("bytes", bytes)
        .with("capacity", buffer == nullptr ? 0 : capacity);
    return;
  }
  std::memcpy(buffer, data, bytes);
}

void read_tiling_data(void* into, size_t bytes, const void* tiling, size_t offset, const char* name, Site site) {
  const OperatorContext& sent = core_at(site).launch->operator_context;
  if (bytes == 0) return;
  const auto* address = static_cast<const uint8_t*>(tiling);
  const int64_t has = bytes_at(address, offset + bytes);
  const bool is_same_struct = address == sent.tiling && unqualified(name) == unqualified(sent.tiling_struct);
  if (sent.tiling != nullptr && (address < sent.tiling || address > sent.tiling + sent.tiling_bytes)) {
    Finding("bad-parameter.tiling-pointer", site);
  } else if (has < int64_t(offset + bytes) || (is_same_struct && bytes != sent.tiling_struct_bytes)) {
    Finding("bad-parameter.tiling-size", site)
        .with("name", name)
        .with("bytes", offset + bytes)
        .with("has", address == sent.tiling ? int64_t(sent.tiling_bytes) : has);
  } else {
    return static_cast<void>(std::memcpy(into, address + offset, bytes));
  }
  stop_core(Stop::Exception);
}

uint32_t list_length(const void* table, Site site) {
  core_at(site);
  return length_of(checked_table(table, "GetSize", site));
}

ListEntry list_entry(const void* table, uint32_t index, const char* call, Site site) {
  core_at(site);
  const uint64_t* words = checked_table(table, call, site);
  const int64_t length = length_of(words);
  if (index >= length) {
    Finding("bad-parameter.range", site)
        .with("call", call)
        .with("parameter", "index")
        .with("value", index)
        .with("least", 0)
        .with("most", length - 1);
    stop_core(Stop::Exception);
  }
  const uint64_t* entry = words + 1 + index * ((words[0] / 8 - 1) / length);
  return {entry[0] & UINT32_MAX, entry + 1, reinterpret_cast<void*>(words[words[0] / 8 + index])};
}

}  // namespace ascendc_sim
