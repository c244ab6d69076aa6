"""What the device compiler forbids and the host's allows."""

from functools import partial

from front_end.test_device_rules import REFUSED
from helpers import build


def refused(source):
    return build(f'#include "kernel_operator.h"\n{source}')


TRIGGERS = {f"unsupported.{case}": partial(refused, source) for case, source in REFUSED}
