"""Chooses the back end, and can say why."""

import os
from functools import cache

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.runtime.worker import probe_device
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.cann import HOME_VARIABLES, Cann, NpuBackend, find_cann
from hub_kernel_ext.toolchain.chips import DEFAULT_SOC, architecture_of
from hub_kernel_ext.toolchain.simulated import SimulatedBackend

BACKEND_NAMES = ("auto", "sim", "npu")


def choose_backend(name: str | None = None, soc: str | None = None) -> Backend:
    return _choose(name, soc)[0]


def use_backend(name: str | None) -> None:
    """Sets the back end for the cells that name none. None leaves it as it is."""
    if name is not None:
        choose_backend(name)
        os.environ["ASCENDC_HUB_BACKEND"] = name


def describe_backend(name: str | None = None, soc: str | None = None) -> str:
    backend, reason = _choose(name, soc)
    return f"Back end: {backend.name} ({backend.soc})\nToolkit:  {backend.toolkit}\nWhy:      {reason}"


def _choose(option: str | None, soc: str | None) -> tuple[Backend, str]:
    name = option or os.environ.get("ASCENDC_HUB_BACKEND") or "auto"
    asker = "--backend" if option else "ASCENDC_HUB_BACKEND"
    if name not in BACKEND_NAMES:
        raise UsageError(f"{asker} must be auto, sim or npu, not {name!r}.")
    if name == "sim":
        return SimulatedBackend(soc or DEFAULT_SOC), f"{asker} asks for it."
    npu = _find_npu(*map(os.environ.get, (*HOME_VARIABLES, "ASCEND_RT_VISIBLE_DEVICES")))
    if isinstance(npu, tuple):
        cann, device = npu
        if soc and architecture_of(soc) != architecture_of(device):
            raise UsageError(f"--soc {soc} would build code that this machine's {device} cannot run.")
        return NpuBackend(cann, device), f"{asker} asks for it." if name == "npu" else "CANN and a device both work."
    if name == "npu":
        _find_npu.cache_clear()
        raise UsageError(f"The npu back end is not available: {npu}")
    return SimulatedBackend(soc or DEFAULT_SOC), f"no NPU can be used: {npu}"


@cache
def _find_npu(*variables: str | None) -> tuple[Cann, str] | str:
    """The toolkit and the chip's name, or what is missing. Asked once for each setting of the variables."""
    try:
        cann = find_cann()
        device = probe_device(NpuBackend(cann, DEFAULT_SOC))
        architecture_of(device)
    except UsageError as error:
        return str(error)
    return cann, device
