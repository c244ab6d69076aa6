// The stand-in's ACL library: the simulator's, with a device that the environment can rename, hide or break.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

std::string in_home(const std::string& name) { return std::string(std::getenv("ASCEND_HOME_PATH")) + "/" + name; }

template <typename... Arguments>
int simulators(const char* name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

// A device tells the product nothing. Its launches and faults go to a file, for the tests.
__attribute__((constructor)) void keep_the_report() {
  const char* pipe = std::getenv("ASCENDC_SIM_REPORT_FD");
  const int file = open(in_home("reports/" + std::to_string(getpid())).c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (pipe != nullptr) dup2(file, std::atoi(pipe));
  close(file);
}

uint64_t libraries_loaded() {
  uint64_t count = 0;
  const auto note = [](dl_phdr_info* info, size_t, void* into) {
    *static_cast<uint64_t*>(into) = info->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(note, &count);
  return count;
}

}  // namespace

extern "C" {

const char* aclrtGetSocName() {
  const char* name = std::getenv("STAND_IN_SOC");
  return name != nullptr ? name : "Ascend910B4";
}

int aclrtGetDeviceCount(uint32_t* count) {
  const char* visible = std::getenv("ASCEND_RT_VISIBLE_DEVICES");
  *count = visible == nullptr || *visible != '\0';
  return 0;
}

// Every program calls this, and so links with this library.
int aclInit(const char* configuration) { return simulators(__func__, configuration); }

// Fails with the code in the file `fault` of the toolkit's home, while there is one.
int aclrtSynchronizeStream(void* stream) {
  const int result = simulators(__func__, stream);
  int fault = 0;
  std::ifstream(in_home("fault")) >> fault;
  return fault != 0 ? fault : result;
}

// The first launch from a library also registers its binary, which here takes a second.
int aclrtEventElapsedTime(float* milliseconds, void* start, void* end) {
  static uint64_t registered = 0;
  const int result = simulators(__func__, milliseconds, start, end);
  if (registered != libraries_loaded()) *milliseconds += 1000;
  registered = libraries_loaded();
  return result;
}
}
