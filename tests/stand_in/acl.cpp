// The stand-in's ACL library: the simulator's, with a device that the environment can rename, hide or break.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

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

// Fails with the code in the file `fault` of the toolkit's home, while there is one.
int aclrtSynchronizeStream(void* stream) {
  const int result = reinterpret_cast<int (*)(void*)>(dlsym(RTLD_NEXT, __func__))(stream);
  int fault = 0;
  std::ifstream(std::string(std::getenv("ASCEND_HOME_PATH")) + "/fault") >> fault;
  return fault != 0 ? fault : result;
}
}
