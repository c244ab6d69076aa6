#include "base/segments.h"

#include <link.h>

namespace ascendc_sim {

Range segment_at(int64_t address) {
  Range found{address, address};
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* result) {
        Range& wanted = *static_cast<Range*>(result);
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const ElfW(Phdr) & header = module->dlpi_phdr[i];
          const Range segment =
              addresses_of(reinterpret_cast<void*>(module->dlpi_addr + header.p_vaddr), header.p_memsz);
          if (header.p_type != PT_LOAD || !segment.covers({wanted.begin, wanted.begin + 1})) continue;
          wanted = segment;
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

}  // namespace ascendc_sim
