#include "report/sites.h"

#include <dlfcn.h>
#include <execinfo.h>

namespace ascendc_sim {

void write_json(Json& json, const Site& site) {
  json.begin_object();
  Dl_info module;
  if (site.line != 0) {
    json.field("file", site.file).field("line", site.line);
  } else if (site.file != nullptr && dladdr(site.file, &module) != 0) {
    // One byte back is inside the call; the return address itself may belong to the next line.
    json.field("module", module.dli_fname).field("offset", site.file - static_cast<const char*>(module.dli_fbase) - 1);
  }
  json.end_object();
}

std::vector<Site> call_stack() {
  void* frames[48];
  const int depth = backtrace(frames, std::size(frames));
  std::vector<Site> stack;
  for (int i = 0; i < depth; ++i) stack.push_back({static_cast<const char*>(frames[i]), 0});
  return stack;
}

}  // namespace ascendc_sim
