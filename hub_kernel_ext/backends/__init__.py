"""The two back ends. This chooses one, and can say why; no other code knows them by name."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.backends.chips import DEFAULT_SOC, SIMULATED_CHIPS, family_of, nearest_simulated, simulated_chip
from hub_kernel_ext.backends.npu.backend import NpuBackend
from hub_kernel_ext.backends.npu.cann import HOME_VARIABLES, Cann, find_cann
from hub_kernel_ext.backends.releases import RELEASE_VARIABLE, choose_release, installed_release, require_release_for
from hub_kernel_ext.backends.routes import NO_CHECK_VARIABLE, DevicePolicy, spares_device
from hub_kernel_ext.backends.simulated.backend import SimulatedBackend
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.workers import count_cores, probe_device
from hub_kernel_ext.toolchain.backend import Backend

BACKEND_NAMES = ("auto", SimulatedBackend.name, NpuBackend.name)


def choose_backend(
    name: str | None = None, soc: str | None = None, cann: str | None = None, *, no_check: bool = False
) -> Backend:
    """With `no_check`, what is meant for a device is not tried on the simulator first."""
    return _choose(name, soc, cann, no_check)[0]


def simulator(soc: str | None = None, cann: str | None = None) -> Backend:
    backend = SimulatedBackend(soc or DEFAULT_SOC, choose_release(cann).name, is_default=soc is None)
    require_release_for(backend.family, cann)
    return backend


def of_family(backend: Backend, soc: str | None) -> Backend:
    """This back end, unless its chip is of another family than `soc`: then the simulator of that."""
    return backend if soc is None or family_of(backend.soc) == family_of(soc) else simulator(soc)


def reporting(backend: Backend) -> Backend:
    """This back end if it reports mistakes, and otherwise the simulator of its chip, or of the nearest that it has."""
    if not isinstance(backend, NpuBackend):
        return backend
    return SimulatedBackend(nearest_simulated(backend.soc), backend.release)


def policy_of(backend: Backend) -> DevicePolicy | None:
    """None unless it is a device."""
    return backend.policy if isinstance(backend, NpuBackend) else None


def bisheng_folder(backend: Backend) -> Path | None:
    """None unless it is a device."""
    return backend.cann.compiler.parent if isinstance(backend, NpuBackend) else None


def use_backend(name: str | None) -> None:
    """Sets the back end for the cells that name none. None leaves it as it is."""
    if name is not None:
        choose_backend(name)
        os.environ["ASCENDC_HUB_BACKEND"] = name


def use_release(cann: str | None) -> None:
    """Sets the release of CANN for the cells that name none. None leaves it as it is."""
    if cann is not None:
        choose_release(cann)
        os.environ[RELEASE_VARIABLE] = cann


class CoreCounts(NamedTuple):
    vector: int
    cube: int


def core_counts(soc: str | None = None) -> CoreCounts:
    """The cores of this chip, or else of the one that cells run on.

    Of a device that the simulator does not model, it gives no more than the chip on which its launches are checked has.
    """
    model = simulated_chip(soc or nearest_simulated(choose_backend().soc)).model
    if soc or (backend := choose_backend()).soc in SIMULATED_CHIPS:
        return CoreCounts(model.vector_cores, model.cube_cores)
    vector, cube = count_cores(backend)
    return CoreCounts(min(vector, model.vector_cores), min(cube, model.cube_cores))


def describe_backend(name: str | None = None, soc: str | None = None, cann: str | None = None) -> str:
    backend, reason = _choose(name, soc, cann)
    facts = {"name": backend.name, "soc": backend.soc, "toolkit": backend.toolkit, "reason": reason}
    return tr(
        "Back end: {name} ({soc})\nToolkit:  {toolkit}\nCANN:     {release}\nWhy:      {reason}",
        release=choose_release(cann).description,
        **facts,
    )


def _choose(option: str | None, soc: str | None, cann: str | None, no_check: bool = False) -> tuple[Backend, str]:
    name = option or os.environ.get("ASCENDC_HUB_BACKEND") or "auto"
    asker = "--backend" if option else "ASCENDC_HUB_BACKEND"
    if name not in BACKEND_NAMES:
        raise UsageError(tr("{option} must be auto, sim or npu, not {name!r}.", option=asker, name=name))
    asked = tr("{option} asks for it.", option=asker)
    if name == SimulatedBackend.name:
        return simulator(soc, cann), asked
    npu = _find_npu(*map(os.environ.get, (*HOME_VARIABLES, "ASCEND_RT_VISIBLE_DEVICES")))
    if isinstance(npu, tuple):
        toolkit, device = npu
        if spares_device():
            return simulator(soc or nearest_simulated(device), cann), tr("the cell goes wrong on purpose.")
        if soc and family_of(soc) != family_of(device):
            if option != NpuBackend.name and family_of(soc).models:
                return simulator(soc, cann), tr("this machine's {device} cannot run code for it.", device=device)
            raise UsageError(
                tr("--soc {soc} would build code that this machine's {device} cannot run.", soc=soc, device=device)
            )
        release = choose_release(cann).name
        policy = DevicePolicy(
            checks_first=not no_check and os.environ.get(NO_CHECK_VARIABLE, "") in ("", "0"),
            is_required=option == NpuBackend.name,
            has_other_release=release is not None and release != installed_release(),
        )
        backend = NpuBackend(toolkit, device, release, policy)
        return backend, asked if name == NpuBackend.name else tr("CANN and a device both work.")
    if name == NpuBackend.name:
        _find_npu.cache_clear()
        raise UsageError(tr("The npu back end is not available: {why}", why=npu))
    return simulator(soc, cann), tr("no NPU can be used: {why}", why=npu)


@cache
def _find_npu(*variables: str | None) -> tuple[Cann, str] | str:
    """The toolkit and the chip's name, or what is missing. Asked once for each setting of the variables."""
    try:
        cann = find_cann()
        device = probe_device(NpuBackend(cann, DEFAULT_SOC, None, DevicePolicy()))
        family_of(device)
    except UsageError as error:
        return str(error)
    return cann, device
