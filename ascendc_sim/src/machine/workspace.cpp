#include "ascendc_sim/workspace.h"

#include "machine/launch.h"
#include "machine/workspace.h"

namespace {

using namespace ascendc_sim;

struct {
  uint64_t launch = 0;
  uint8_t* address = nullptr;
} declared;

}  // namespace

void AscendC::SetSysWorkspace(uint8_t* workspace, Site site) { declared = {core_at(site).launch->serial, workspace}; }

uint8_t* AscendC::GetUserWorkspace(uint8_t* workspace, Site site) {
  if (framework_workspace.user != nullptr) return framework_workspace.user;
  const bool is_declared = declared.launch == core_at(site).launch->serial;
  return (is_declared ? declared.address : workspace) + RESERVED_WORKSPACE;
}

// The device compiler is told which parameter is the workspace. Here it is the last one that is large enough.
uint8_t* GetSysWorkSpacePtr(Site site) {
  const Launch& launch = *core_at(site).launch;
  if (framework_workspace.user != nullptr) return framework_workspace.system;
  if (declared.launch == launch.serial) return declared.address;
  const auto found = std::find_if(launch.operands.rbegin(), launch.operands.rend(), [](const Launch::Operand& operand) {
    return operand.allocation->id != 0 &&
           operand.allocation->bytes >= static_cast<int64_t>(AscendC::RESERVED_WORKSPACE);
  });
  return found != launch.operands.rend() ? found->allocation->base : nullptr;
}
