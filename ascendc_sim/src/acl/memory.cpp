// ACL's memory calls, and the shared memory of CPU debug mode.
#include <cstring>

#include "acl/streams.h"
#include "tikicpulib.h"

namespace ascendc_sim {
namespace {

// Page-locked host memory, the only kind that an asynchronous copy leaves pending. Sizes by address.
struct PinnedBlocks : std::map<int64_t, int64_t> {};

PinnedBlocks& pinned() { return runtime().state<PinnedBlocks>(); }

Range pinned_block(const void* pointer) {
  const auto address = reinterpret_cast<int64_t>(pointer);
  auto block = pinned().upper_bound(address);
  if (block == pinned().begin()) return {};
  --block;
  return address < block->first + block->second ? Range{block->first, block->first + block->second} : Range{};
}

void refuse_size(const AclCall& call, size_t bytes) {
  call.refuse(bytes == 0 ? "acl-misuse.zero-size" : "acl-misuse.out-of-memory",
              bytes == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_MEMORY_ALLOCATION)
      .with("bytes", bytes)
      .with("in_use", device_memory().bytes_in_use())
      .with("limit", the_machine().settings.device_bytes);
}

aclError free_device_memory(const AclCall& call, void* pointer) {
  ASC_RETURN_IF_FAILED(call.need(pointer, "devPtr"));
  Allocation* allocation = device_memory().allocation_near(reinterpret_cast<uint64_t>(pointer));
  if (allocation == nullptr || allocation->base != pointer) {
    call.refuse("acl-misuse.bad-free", ACL_ERROR_RT_PARAM_INVALID).with("maker", "aclrtMalloc");
    return last_error();
  }
  if (allocation->freed) {
    call.refuse("acl-misuse.double-free", ACL_ERROR_RT_PARAM_INVALID)
        .with("tensor", *allocation)
        .with("other", allocation->freed_at);
    return last_error();
  }
  free_on_host(call, addresses_of(pointer, allocation->bytes));
  device_memory().release(*allocation, call.site);
  return ACL_SUCCESS;
}

// One end of a copy.
struct End {
  End(const char* name, const void* at, size_t size)
      : parameter(name),
        pointer(at),
        bytes(size),
        allocation(device_memory().allocation_near(reinterpret_cast<uint64_t>(at))) {}

  Range offsets() const {
    const int64_t offset = static_cast<const uint8_t*>(pointer) - allocation->base;
    return {offset, offset + bytes};
  }

  aclError check(const AclCall& call, Name verb) const {
    ASC_RETURN_IF_FAILED(call.need(pointer, parameter));
    const Range block = pinned_block(pointer);
    if (allocation == nullptr && (block.size() == 0 || block.covers(addresses_of(pointer, bytes)))) return ACL_SUCCESS;
    if (allocation == nullptr) {
      call.refuse("acl-misuse.host-overrun", ACL_ERROR_RT_PARAM_INVALID)
          .with("verb", verb)
          .with("bytes", bytes)
          .with("has", block.size());
    } else if (allocation->freed) {
      call.refuse("gm-invalid-pointer.freed", ACL_ERROR_RT_PARAM_INVALID)
          .with("verb", verb)
          .with("tensor", *allocation)
          .with("other", allocation->freed_at);
    } else if (!Range{0, allocation->bytes}.covers(offsets())) {
      call.refuse("gm-out-of-bounds.host-copy", ACL_ERROR_RT_PARAM_INVALID)
          .with("verb", verb)
          .with("tensor", *allocation)
          .with("bytes", bytes)
          .with("offset", offsets().begin)
          .with("has", allocation->bytes);
    } else {
      return ACL_SUCCESS;
    }
    return last_error();
  }

  void use(const AclCall& call, Stream* stream, bool writes) const {
    if (stream != nullptr && (allocation != nullptr || pinned_block(pointer).size() > 0)) {
      use_on_stream(call, *stream, addresses_of(pointer, bytes), writes);
    } else {
      use_on_host(call.name, call.site, addresses_of(pointer, bytes), writes);
    }
  }

  const char* parameter;
  const void* pointer;
  int64_t bytes;
  Allocation* allocation;
};

aclError check_capacity(const AclCall& call, size_t capacity, size_t bytes) {
  if (bytes <= capacity) return ACL_SUCCESS;
  call.refuse("acl-misuse.capacity", ACL_ERROR_INVALID_PARAM).with("bytes", bytes).with("capacity", capacity);
  return last_error();
}

void warn_of_unwritten(const AclCall& call, const End& from) {
  int64_t unwritten = 0;
  Range first{};
  from.allocation->written.for_each_gap(from.offsets(), [&](Range gap) {
    if (unwritten == 0) first = gap;
    unwritten += gap.size();
  });
  if (unwritten == 0) return;
  Finding("unwritten-output.copy", call.site)
      .with("call", call.name)
      .with("tensor", *from.allocation)
      .with("unwritten", unwritten)
      .with("bytes", from.bytes)
      .with("first", first.begin)
      .with("last", first.end - 1);
}

void prepare_source(const AclCall& call, const End& from, bool is_for_host) {
  if (from.allocation->is_withheld) return;
  from.allocation->inspect_seal();
  if (is_for_host) warn_of_unwritten(call, from);
  from.allocation->fill_unwritten(from.offsets(), the_machine().settings.fresh_byte);
}

aclError copy_memory(const AclCall& call, void* dst, size_t capacity, const void* src, size_t bytes,
                     aclrtMemcpyKind kind, Stream* stream) {
  if (bytes == 0) return ACL_SUCCESS;
  ASC_RETURN_IF_FAILED(check_capacity(call, capacity, bytes));
  const End to("dst", dst, bytes), from("src", src, bytes);
  ASC_RETURN_IF_FAILED(to.check(call, term("writes")));
  ASC_RETURN_IF_FAILED(from.check(call, term("reads")));
  const int actual = (to.allocation != nullptr) + 2 * (from.allocation != nullptr);
  if (kind < ACL_MEMCPY_DEFAULT && kind != actual && !the_machine().chip.shares_memory_with_host) {
    static const char* const kKinds[] = {"HOST_TO_HOST", "HOST_TO_DEVICE", "DEVICE_TO_HOST", "DEVICE_TO_DEVICE"};
    Finding("acl-misuse.direction", call.site)
        .with("call", call.name)
        .with("given", kKinds[kind])
        .with("actual", kKinds[actual]);
  }
  if (stream != nullptr) submit(*stream, 0);
  from.use(call, stream, false);
  to.use(call, stream, true);
  if (from.allocation != nullptr)
    prepare_source(call, from, to.allocation == nullptr || the_machine().chip.shares_memory_with_host);
  if (to.allocation != nullptr) to.allocation->note_write(to.offsets());
  std::memmove(dst, src, bytes);
  device_memory().note_copy(bytes);
  if (the_machine().settings.flips_bits && actual == ACL_MEMCPY_HOST_TO_DEVICE) *static_cast<uint8_t*>(dst) ^= 1;
  return ACL_SUCCESS;
}

aclError fill_memory(const AclCall& call, void* dst, size_t capacity, int32_t value, size_t bytes, Stream* stream) {
  if (bytes == 0) return ACL_SUCCESS;
  ASC_RETURN_IF_FAILED(check_capacity(call, capacity, bytes));
  const End to("devPtr", dst, bytes);
  ASC_RETURN_IF_FAILED(to.check(call, term("writes")));
  if (stream != nullptr) submit(*stream, 0);
  to.use(call, stream, true);
  if (to.allocation != nullptr) to.allocation->note_write(to.offsets());
  std::memset(dst, value, bytes);
  return ACL_SUCCESS;
}

}  // namespace
}  // namespace ascendc_sim

using namespace ascendc_sim;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(pointer, "devPtr"));
  ASC_RETURN_IF_FAILED(call.need_context());
  Allocation* allocation = bytes > 0 ? device_memory().allocate(bytes, call.site) : nullptr;
  if (allocation == nullptr) {
    refuse_size(call, bytes);
    return last_error();
  }
  if (the_machine().chip.shares_memory_with_host) allocation->seal();
  *pointer = allocation->base;
  return ACL_SUCCESS;
}

aclError aclrtFree(void* pointer) {
  ASC_ACL_CALL;
  return free_device_memory(call, pointer);
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(pointer, "hostPtr"));
  if (bytes == 0 || bytes > the_machine().settings.device_bytes || posix_memalign(pointer, 64, bytes) != 0) {
    refuse_size(call, bytes);
    return last_error();
  }
  pinned()[reinterpret_cast<int64_t>(*pointer)] = bytes;
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* pointer) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(pointer, "hostPtr"));
  const Range block = pinned_block(pointer);
  if (pinned().erase(reinterpret_cast<int64_t>(pointer)) == 0) {
    call.refuse("acl-misuse.bad-free", ACL_ERROR_RT_PARAM_INVALID).with("maker", "aclrtMallocHost");
    return last_error();
  }
  free_on_host(call, block);
  std::free(pointer);
  return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(free, "free"));
  ASC_RETURN_IF_FAILED(call.need(total, "total"));
  *total = the_machine().settings.device_bytes;
  *free = *total - device_memory().bytes_in_use();
  return ACL_SUCCESS;
}

aclError aclrtMemcpy(void* dst, size_t capacity, const void* src, size_t bytes, aclrtMemcpyKind kind) {
  ASC_ACL_CALL;
  return copy_memory(call, dst, capacity, src, bytes, kind, nullptr);
}

aclError aclrtMemcpyAsync(void* dst, size_t capacity, const void* src, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream on) {
  ASC_ACL_CALL;
  Stream* stream = find_stream(call, on);
  return stream == nullptr ? last_error() : copy_memory(call, dst, capacity, src, bytes, kind, stream);
}

// The three calls below are not ACL. The notebook copies arrays straight into this process and out of it, and its
// worker does here the rest of what aclrtMemcpy would.

extern "C" aclError ascendc_sim_after_upload(void* device, size_t bytes) {
  const AclCall call("aclrtMemcpy", ASC_CALLER);
  const End to("dst", device, bytes);
  to.use(call, nullptr, true);
  to.allocation->note_write(to.offsets());
  if (the_machine().settings.flips_bits) *static_cast<uint8_t*>(device) ^= 1;
  return ACL_SUCCESS;
}

extern "C" aclError ascendc_sim_before_download(void* device, size_t bytes) {
  const AclCall call("aclrtMemcpy", ASC_CALLER);
  const End from("src", device, bytes);
  ASC_RETURN_IF_FAILED(from.check(call, term("reads")));
  from.use(call, nullptr, false);
  prepare_source(call, from, true);
  return ACL_SUCCESS;
}

extern "C" aclError ascendc_sim_withhold(void* device, size_t) {
  device_memory().allocation_near(reinterpret_cast<uint64_t>(device))->is_withheld = true;
  return ACL_SUCCESS;
}

aclError aclrtMemset(void* dst, size_t capacity, int32_t value, size_t bytes) {
  ASC_ACL_CALL;
  return fill_memory(call, dst, capacity, value, bytes, nullptr);
}

aclError aclrtMemsetAsync(void* dst, size_t capacity, int32_t value, size_t bytes, aclrtStream on) {
  ASC_ACL_CALL;
  Stream* stream = find_stream(call, on);
  return stream == nullptr ? last_error() : fill_memory(call, dst, capacity, value, bytes, stream);
}

void* AscendC::GmAlloc(size_t bytes, Site site) {
  const AclCall call("GmAlloc", site);
  const Allocation* allocation = device_memory().allocate(bytes, site, true);
  if (allocation != nullptr) return allocation->base;
  refuse_size(call, bytes);
  return nullptr;
}

void AscendC::GmFree(void* pointer, Site site) { free_device_memory(AclCall("GmFree", site), pointer); }
