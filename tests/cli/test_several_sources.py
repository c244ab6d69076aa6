from helpers import command
from operator_helpers import write_project

FILES = {
    "kernel.cpp": """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void show(int m) { TQue<TPosition::VECIN, 1> unused; AscendC::printf("M is %d\\n", m); }""",
    "tiling.cpp": """#include "tiling/tiling_api.h"
using namespace matmul_tiling;
int rows() {
  MultiCoreMatmulTiling api;
  api.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
  api.SetShape(48, 64, 64), api.SetOrgShape(48, 64, 64);
  optiling::TCubeTiling tiling;
  api.GetTiling(tiling);
  return tiling.get_M();
}""",
    "main.cpp": """#include "aclrtlaunch_show.h"
int rows();
int main() {
  aclInit(nullptr), aclrtSetDevice(0);
  ACLRT_LAUNCH_KERNEL(show)(1, nullptr, rows());
  aclrtSynchronizeDevice();
}""",
}


def test_a_kernel_is_launched_by_name_and_its_tilings_names_do_not_clash(workspace):
    done = command("run", "main.cpp", "--with", "kernel.cpp", "--with", "tiling.cpp", cwd=write_project("p", FILES))
    assert (done.returncode, done.stdout) == (0, "M is 48\n"), done.stderr
