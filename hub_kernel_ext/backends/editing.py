"""What the editor needs of the back ends. It reads against the simulator's headers, and never asks for a device."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ascendc_front_end.model import Read
from ascendc_sim.build import STAND_INS
from ascendc_sim.chips.releases import RELEASES
from hub_kernel_ext.backends import template_libraries
from hub_kernel_ext.backends.chips import DEFAULT_SOC, simulated_chip
from hub_kernel_ext.backends.releases import choose_release
from hub_kernel_ext.backends.simulated import preludes
from hub_kernel_ext.backends.simulated.reader import Reader
from hub_kernel_ext.backends.simulated.toolkit import toolkit_for
from hub_kernel_ext.toolchain.backend import Question
from hub_kernel_ext.toolchain.sources import Sources

RELEASE_CHOICES = (*RELEASES, "any")


def library_folders() -> Sequence[Path]:
    return template_libraries.own_folders()


def _is_operator_host(sources: Sources) -> bool:
    return sources.includes_from("register/") and not preludes.includes_kernel_api(sources)


def source_for_editor(sources: Sources, flags: Sequence[str], prologue: str, soc: str | None, cann: str | None) -> Read:
    """The API is in scope whether or not the source includes it yet. On a cold cache this takes seconds."""
    chip = simulated_chip(soc or DEFAULT_SOC)
    tools = toolkit_for(chip, choose_release(cann if cann in RELEASE_CHOICES else None).name)
    prelude = preludes.header_for(sources)
    if _is_operator_host(sources):
        prelude = preludes.OPERATOR_HOST
    elif prelude == preludes.LANGUAGE:
        prelude = preludes.KERNEL
    # Importing torch is the learner's to do.
    if "torch" in sys.modules and sources.includes_from("torch/", "ATen/"):
        flags = [*flags, f"-I{STAND_INS / 'include'}", "-include", "torch/library.h"]
    reader = Reader(tools, chip.family.design.software.macros, is_quiet=True)
    return reader.request(Question(sources, flags, prologue, {}, False), prelude)
