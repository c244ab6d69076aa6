"""The release of CANN that source is held to: `--cann`, else ASCENDC_HUB_CANN, else the installed toolkit's."""

import os
from typing import NamedTuple

from ascendc_sim.chips import Family
from ascendc_sim.chips.releases import RELEASES, nearest_release, number_of
from hub_kernel_ext.backends.npu.cann import installed_version
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr

RELEASE_VARIABLE = "ASCENDC_HUB_CANN"
_ANY = "any"


class ChosenRelease(NamedTuple):
    name: str | None  # None accepts what any release does
    description: str


def installed_release() -> str | None:
    version = installed_version()
    return nearest_release(version.major, version.minor) if version else None


def choose_release(option: str | None) -> ChosenRelease:
    asker = "--cann" if option is not None else RELEASE_VARIABLE
    name = option if option is not None else os.environ.get(RELEASE_VARIABLE) or None
    if name == _ANY:
        return ChosenRelease(None, tr("any of {names}, as {option} asks", names=commas(RELEASES), option=asker))
    if name is not None:
        if name not in RELEASES:
            raise UsageError(
                tr(
                    "{option} must be one of {names} or any, not {name!r}.",
                    option=asker,
                    names=commas(RELEASES),
                    name=name,
                )
            )
        return ChosenRelease(name, tr("{release}, as {option} asks", release=name, option=asker))
    if version := installed_version():
        name = nearest_release(version.major, version.minor)
        return ChosenRelease(name, tr("{release}, since {version} is installed", release=name, version=version.text))
    return ChosenRelease(None, tr("any of {names}; --cann chooses one", names=commas(RELEASES)))


def require_release_for(family: Family, option: str | None) -> None:
    """Only `--cann` is held against a chip: the installed toolkit, and the variable, are about the device at hand."""
    if option in RELEASES and number_of(option) < number_of(family.first_release):
        raise UsageError(
            tr(
                "{chip} needs CANN {first} or later, not {release}.",
                chip=family.name,
                first=family.first_release,
                release=option,
            )
        )
