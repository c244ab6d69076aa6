"""A script: runs a harness's test with its binding loaded, and with `npu` tensors in the simulator's memory."""

import ctypes
import os
import runpy
import sys
import traceback
from pathlib import Path


def prepare(acl: str, device: str, binding: str, package: str, module: str) -> None:
    sys.path[0] = str(Path(__file__).parents[2])
    from hub_kernel_ext.pytorch.importing import import_torch_alone, offer_torch_npu

    simulator = ctypes.CDLL(acl, ctypes.RTLD_GLOBAL)
    simulator.aclInit(None)
    simulator.aclrtSetDevice(0)
    torch = import_torch_alone()
    from hub_kernel_ext.pytorch import in_worker

    in_worker.open_device(device)
    offer_torch_npu()
    if failure := in_worker.register(None, [binding]).get("failure"):
        sys.exit(failure)
    if module:
        sys.modules[f"{package}.{module}".lstrip(".")] = in_worker.load_module(binding, module)
    # What it would load is the binding.
    torch.ops.load_library = lambda path: None


def main() -> int:
    prepare(*sys.argv[1:6])
    sys.argv = sys.argv[6:]
    sys.path[:0] = [str(Path(sys.argv[0]).absolute().parent), str(Path.cwd())]
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        return int(bool(ending.code))
    except Exception:
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    # torch's own teardown would be taken for leaks.
    os._exit(main())
