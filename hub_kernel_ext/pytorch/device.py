"""`torch.npu` without torch_npu: the Python side of the simulator's stand_ins/torch_device.cpp."""

import ctypes
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType, SimpleNamespace

import torch

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr


def install_device(path: Path, *, on_simulator: bool = False) -> None:
    if (taken := torch._C._get_privateuse1_backend_name()) != "privateuseone":
        raise UsageError(
            tr("PyTorch has one place for an added device, and `{taken}` holds it. Restart the kernel.", taken=taken)
        )
    library = ctypes.CDLL(str(path))
    library.ascendc_torch_stream.restype = ctypes.c_void_p
    if on_simulator:
        library.ascendc_torch_use_simulator()

    def synchronize(device: object = None) -> None:
        library.ascendc_torch_synchronize()

    def set_device(device: int | str | torch.device) -> None:
        if device if isinstance(device, int) else torch.device(device).index:
            raise RuntimeError(tr("The simulator has only npu:0."))

    module = ModuleType("torch.npu")
    vars(module).update(
        is_available=lambda: True,
        is_initialized=lambda: True,
        device_count=lambda: 1,
        current_device=lambda: 0,
        get_device_name=lambda device=None: "ascendc-hub simulator",
        set_device=set_device,
        device=lambda device: nullcontext(),
        synchronize=synchronize,
        current_stream=lambda device=None: SimpleNamespace(
            npu_stream=library.ascendc_torch_stream(True), synchronize=synchronize
        ),
        set_compile_mode=lambda jit_compile=False: None,
        empty_cache=synchronize,
        config=SimpleNamespace(allow_internal_format=False),
        get_amp_supported_dtype=lambda: [torch.float16, torch.bfloat16],
        # Random numbers come from the CPU's generator.
        manual_seed=torch.default_generator.manual_seed,
        manual_seed_all=torch.default_generator.manual_seed,
        get_rng_state=lambda device=None: torch.get_rng_state(),
        set_rng_state=lambda state, device=None: torch.set_rng_state(state),
        _is_in_bad_fork=lambda: False,
    )
    torch.utils.rename_privateuse1_backend("npu")
    torch._register_device_module("npu", module)
    torch.utils.generate_methods_for_privateuse1_backend()
