// Bounds, alignment, and whether a pointer is device memory at all.
#include "checks/core/checks.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kNullPage = 64 << 10;

// The cube moves whole fractals, and the vendor's examples let the last ones run past their buffer.
bool is_into_free_cube_memory(const Core& core, const Access& access) {
  const auto is_hit = [&](const Buffer& each) {
    return &each != access.buffer && each.memory == access.memory && each.state != Buffer::State::Retired &&
           each.extent.overlaps(access.hull);
  };
  return access.memory > Hardware::L1 &&
         Range{access.buffer->extent.begin, spec_of(access.memory).bytes}.covers(access.hull) &&
         std::none_of(core.buffers.begin(), core.buffers.end(), is_hit);
}

class AddressCheck : public Listener {
  void suspect(const Core&, const Instruction& instruction) override {
    for (const Access& access : instruction) {
      const bool misaligned = (access.start & (access.alignment - 1)) != 0;
      if (access.is_global()) {
        if (!access.contained || misaligned || access.hull.end > access.allocation->bytes)
          check_global(instruction, access);
      } else if (!access.contained || misaligned) {
        check_local(instruction, access);
      }
    }
  }

  static void check_local(const Instruction& instruction, const Access& access) {
    const auto variant = access.role.variant();
    if (access.buffer == nullptr) {
      Finding("queue-misuse.no-tensor", instruction, variant);
      return;
    }
    const Range extent = access.buffer->extent;
    if (access.start % access.alignment != 0) {
      Finding("misaligned.local", instruction, variant)
          .with("role", access.role)
          .with("buffer", *access.buffer)
          .with("offset", access.start - extent.begin)
          .with("address", access.start)
          .with("alignment", access.alignment)
          .with("elements", access.alignment / access.element);
    } else {
      Finding(is_into_free_cube_memory(instruction.core, access) ? "local-out-of-bounds.free-space"
                                                                 : "local-out-of-bounds.overrun",
              instruction, variant)
          .with("role", access.role)
          .with("buffer", *access.buffer)
          .with("verb", verb_for(access.writes()))
          .with("wanted", access.hull.end - extent.begin)
          .with("has", extent.size())
          .with("offset", access.start - extent.begin);
    }
  }

  static void check_global(const Instruction& instruction, const Access& access) {
    const Allocation* allocation = access.allocation;
    const Name verb = verb_for(access.writes());
    if (allocation == nullptr) {
      Finding(static_cast<uint64_t>(access.start) < kNullPage ? "gm-invalid-pointer.null" : "gm-invalid-pointer.host",
              instruction)
          .with("verb", verb)
          .with("role", access.role);
    } else if (allocation->freed) {
      Finding("gm-invalid-pointer.freed", instruction)
          .with("verb", verb)
          .with("tensor", *allocation)
          .with("other", allocation->freed_at);
    } else if (access.hull.begin < 0 || access.hull.end > allocation->bytes) {
      const char* code = access.hull.begin < 0 ? "gm-out-of-bounds.before"
                         : access.contained    ? "gm-padding-overrun.tail"
                                               : "gm-out-of-bounds.after";
      const int64_t element = access.element;
      Finding(code, instruction)
          .with("verb", verb)
          .with("tensor", *allocation)
          .with("first", access.hull.begin / element)
          .with("last", (access.hull.end - 1) / element)
          .with("elements", allocation->bytes / element)
          .with("bytes", allocation->bytes)
          .with("beyond", access.hull.end - allocation->bytes);
    } else {
      Finding("misaligned.global", instruction)
          .with("tensor", *allocation)
          .with("offset", access.start)
          .with("alignment", access.alignment);
    }
  }
};

}  // namespace

std::unique_ptr<Listener> make_address_check() { return std::make_unique<AddressCheck>(); }

}  // namespace ascendc_sim
