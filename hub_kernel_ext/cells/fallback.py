"""Lets the simulator take a cell for which the device lacks something, such as torch_npu or AscendSiP."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from hub_kernel_ext.backends import policy_of, reporting
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.views.route import device_lacks

_Made = TypeVar("_Made")


def built_somewhere(build: Callable[[Options], _Made], options: Options) -> tuple[_Made, Options]:
    """What `build` made, and with which options. A fault that the simulator meets too is raised."""
    try:
        return build(options), options
    except UsageError as error:
        if (policy := policy_of(options.backend)) is None or policy.is_required:
            raise
        lack = str(error)
    options = replace(options, backend=reporting(options.backend))
    made = build(options)
    print(device_lacks(lack))
    return made, options
