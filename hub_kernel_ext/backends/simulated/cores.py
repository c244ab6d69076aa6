"""The cores of one block of a kernel."""

from typing import NamedTuple

from ascendc_front_end.model import Kernel
from ascendc_sim.chips import Family

_CUBE_NAMES = {"MatmulSession", "MatmulImpl", "Mmad", "MmadMx", "Fixpipe", "mad", "asc_mmad", "asc_mmad_mx"}
_VECTOR_NAMES = {"asc_vf_call", "VECIN", "VECOUT", "VECCALC", "CrossCoreWaitFlag", "wait_flag_dev", "copy_gm_to_ubuf"}
VECTOR_ONLY, CUBE_ONLY = {"__vector__", "KERNEL_TYPE_AIV_ONLY"}, {"__cube__", "KERNEL_TYPE_AIC_ONLY"}


class Cores(NamedTuple):
    counts: str  # cubes and vectors, in C++
    is_vector_only: bool
    is_cube_only: bool


def cores_of(kernel: Kernel, family: Family, *, has_cube_only_macro: bool) -> Cores:
    stated = kernel.cores or next(iter(kernel.cores_by_key.values()), "")
    if family.design.cores.coupled:
        stated = ""
    counts = family.design.cores_of_block(stated or _deduced(set(kernel.api_names), has_cube_only_macro))
    return Cores(", ".join(map(str, counts)) if counts else stated, stated in VECTOR_ONLY, stated in CUBE_ONLY)


def _deduced(names: set[str], has_cube_only_macro: bool) -> str:
    """The device compiler chooses by the instructions that the kernel uses."""
    if names.isdisjoint(_CUBE_NAMES):
        return "__vector__"
    is_served = "MatmulSession" in names and not has_cube_only_macro
    return "KERNEL_TYPE_MIX_AIC_1_2" if is_served or names & _VECTOR_NAMES else "__cube__"
