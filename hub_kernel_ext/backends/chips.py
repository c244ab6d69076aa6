"""The chips that `--soc` names."""

from collections.abc import Sequence

from ascendc_sim import chips
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr

DEFAULT_SOC = chips.DEFAULT_SOC
SIMULATED_CHIPS = chips.simulated_chips()


def models_like(soc: str | None) -> list[str]:
    """The simulated chips of its family, or of the default chip's."""
    return [name for name, chip in SIMULATED_CHIPS.items() if chip.family is chips.family_of(soc or DEFAULT_SOC)]


def simulated_chip(soc: str) -> chips.Chip:
    for name, chip in SIMULATED_CHIPS.items():
        if name.lower() == soc.lower():
            return chip
    # A family's full list is of use only to somebody who has that family in mind.
    meant = chips.family_of(soc)
    listed = [family for family in chips.families() if family.models and meant in (None, family)]
    names = [name for each in listed for model in each.models for name in model.names[: None if meant else 1]]
    raise UsageError(
        tr("The simulator does not model {soc!r}. --soc takes, among others, {names}.", soc=soc, names=commas(names))
    )


def nearest_simulated(soc: str) -> str:
    """The chip itself, else one of its family with the fewest cores, which is the strictest, else the default."""
    kin = [chip for chip in SIMULATED_CHIPS.values() if chip.family is chips.family_of(soc)]
    nearest = min(kin, key=lambda chip: (chip.name.lower() != soc.lower(), chip.model.vector_cores), default=None)
    return nearest.name if nearest else DEFAULT_SOC


def family_of(soc: str) -> chips.Family:
    if family := chips.family_of(soc):
        return family
    raise UsageError(
        tr(
            "bisheng does not compile for {soc!r}. It supports Ascend 910B1 to B4, 910_93xx, 950, 310B and 310P.",
            soc=soc,
        )
    )


def compute_unit(soc: str) -> str:
    """The chip's name in an operator project. Models of one family may differ in it."""
    names = family_of(soc).operator_names
    return next((name for name in names if soc.lower().startswith(name)), names[0])


def chip_for(units: Sequence[str]) -> str:
    """For a project that names these: the default chip if it may, else the first that the simulator has."""
    wanted = [unit.lower() for unit in units]
    preferred = [unit for unit in family_of(DEFAULT_SOC).operator_names if unit in wanted]
    models = (name for unit in preferred or wanted for name in SIMULATED_CHIPS if compute_unit(name) == unit)
    return next(models, DEFAULT_SOC)
