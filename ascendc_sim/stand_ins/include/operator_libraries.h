// Bindings look up aclnn functions in CANN's libraries, by name. Here those are among the binding's own dependencies.
#pragma once

#include <dlfcn.h>
#include <string.h>

extern "C" void* __real_dlopen(const char* name, int mode);

extern "C" __attribute__((weak, visibility("hidden"))) void* __wrap_dlopen(const char* name, int mode) {
  Dl_info own;
  const bool is_of_cann =
      name != nullptr && (strstr(name, "opapi") != nullptr || strstr(name, "libnnopbase") != nullptr);
  return __real_dlopen(is_of_cann && dladdr(reinterpret_cast<void*>(&__wrap_dlopen), &own) ? own.dli_fname : name,
                       mode);
}
