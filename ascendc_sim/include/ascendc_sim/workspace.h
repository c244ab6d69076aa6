// The workspace: global memory whose first part belongs to the libraries, and the rest to the kernel.
#pragma once

#include "ascendc_sim/chip.h"
#include "ascendc_sim/language.h"

namespace AscendC {

constexpr uint64_t RESERVED_WORKSPACE = ASC_SYSTEM_WORKSPACE_BYTES;

void SetSysWorkspace(GM_ADDR workspace, ASC_SITE);
ASC_API void SetSysWorkspaceForce(GM_ADDR workspace, ASC_SITE) { SetSysWorkspace(workspace, site); }
GM_ADDR GetUserWorkspace(GM_ADDR workspace, ASC_SITE);

}  // namespace AscendC

GM_ADDR GetSysWorkSpacePtr(ASC_SITE);
