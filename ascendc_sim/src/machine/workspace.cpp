#include "ascendc_sim/workspace.h"

#include "machine/launch.h"
#include "machine/machine.h"

using namespace ascendc_sim;

void AscendC::SetSysWorkspace(uint8_t* workspace, Site site) { core_at(site).launch->declared_workspace = workspace; }

uint8_t* AscendC::GetUserWorkspace(uint8_t* workspace, Site site) {
  const Launch& launch = *core_at(site).launch;
  if (launch.operator_context.user_workspace != nullptr) return launch.operator_context.user_workspace;
  return launch.declared_workspace.value_or(workspace) + launch.machine.chip.system_workspace_bytes;
}

// The device compiler is told which parameter is the workspace. Here it is the last one that is large enough.
uint8_t* GetSysWorkSpacePtr(Site site) {
  const Launch& launch = *core_at(site).launch;
  if (launch.operator_context.user_workspace != nullptr) return launch.operator_context.system_workspace;
  if (launch.declared_workspace) return *launch.declared_workspace;
  const auto found =
      std::find_if(launch.operands.rbegin(), launch.operands.rend(), [&](const Launch::Operand& operand) {
        return operand.allocation->id != 0 && operand.allocation->bytes >= launch.machine.chip.system_workspace_bytes;
      });
  return found != launch.operands.rend() ? found->allocation->base : nullptr;
}
