// For a source that differs between cube and vector cores, and so is compiled once for each.
// Both builds give a kernel's body the same captures, so the cube's code can run on the vector build's copy of them.
#pragma once

#include <typeinfo>

#include "ascendc_sim/launch.h"

namespace ascendc_sim {

struct CubeBody {
  const char* name;  // mangled, so it spells the kernel with its template arguments
  void (*run)(const void*);
  const CubeBody* next;
};

}  // namespace ascendc_sim

extern "C" const ascendc_sim::CubeBody* ascendc_sim_cube_bodies();

namespace ascendc_sim {

#ifdef ASC_CUBE_PASS
static const CubeBody* latest_cube_body;

template <typename Body>
struct ListedBody {
  ListedBody() { latest_cube_body = &entry; }

  const CubeBody entry = {typeid(Body).name(), run_copy_of<Body>, latest_cube_body};
};

template <typename Body>
const ListedBody<Body> kListedBody;
#endif

template <typename Body>
ASC_API void enter_both_builds([[maybe_unused]] KernelInfo kernel,
                               [[maybe_unused]] std::initializer_list<KernelArgument> arguments,
                               [[maybe_unused]] const Body& body) {
#ifdef ASC_CUBE_PASS
  static_cast<void>(&kListedBody<Body>);
#else
  for (const CubeBody* each = ascendc_sim_cube_bodies(); each != nullptr; each = each->next) {
    if (__builtin_strcmp(each->name, typeid(Body).name()) == 0) kernel.run_on_cube = each->run;
  }
  enter_kernel(kernel, arguments, body);
#endif
}

}  // namespace ascendc_sim

#ifdef ASC_CUBE_PASS
extern "C" const ascendc_sim::CubeBody* ascendc_sim_cube_bodies() { return ascendc_sim::latest_cube_body; }
#endif
