"""The chips that `--soc` names."""

import re
from typing import NamedTuple

from hub_kernel_ext.errors import UsageError

DEFAULT_SOC = "Ascend910B1"


class Chip(NamedTuple):
    cube_cores: int
    megahertz: int
    l2_mib: int


SIMULATED_CHIPS = {
    f"Ascend910{suffix}": chip
    for suffixes, chip in (
        ("B1 _9391 _9392", Chip(24, 1850, 192)),
        ("B2 B2C _9381 _9382", Chip(24, 1800, 192)),
        ("B3 _9372", Chip(20, 1800, 192)),
        ("B4", Chip(20, 1500, 96)),
        ("B4-1 _9362", Chip(20, 1500, 168)),
    )
    for suffix in suffixes.split()
}

# A plain Ascend910B is an older chip, hence the digit.
_ARCHITECTURES = {r"Ascend910(B\d|_93)": "dav-2201", r"Ascend950": "dav-3510", r"Ascend310P": "dav-2002"}


def simulated_soc(name: str) -> str:
    for known in SIMULATED_CHIPS:
        if known.lower() == name.lower():
            return known
    raise UsageError(f"The simulator does not model {name!r}. --soc takes one of {', '.join(SIMULATED_CHIPS)}.")


def architecture_of(soc: str) -> str:
    """The value for bisheng's `--npu-arch`."""
    for pattern, architecture in _ARCHITECTURES.items():
        if re.match(pattern, soc, re.IGNORECASE):
            return architecture
    raise UsageError(f"bisheng does not compile for {soc!r}. It supports Ascend 910B1 to B4, 910_93xx, 950 and 310P.")
