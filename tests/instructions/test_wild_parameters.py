"""Whatever its counts, masks and strides, an instruction gives a result or a finding, and never harms the simulator."""

import numpy as np
import pytest
from helpers import kinds
from instructions import test_cast, test_copies, test_elementwise, test_rearrange, test_reduce, test_select
from instructions.unified_buffer import NUMBERS, Image, generator

WILD = [0, 1, 1, 2, 3, 7, 8, 15, 33, 64, 255, 256, 4095, 65535, 2**20, 2**31 - 1, 2**32 - 1, -1, -(2**31)]


@pytest.mark.parametrize("area", [test_cast, test_copies, test_elementwise, test_rearrange, test_reduce, test_select])
def test_no_crash(area):
    rng = generator(area.__name__)
    keys = [key for key in area.chip.keys if key[0] != "scalar"]
    for turn in range(20):
        key = keys[rng.integers(len(keys))]
        numbers = {name: rng.choice(WILD[: rng.choice([8, len(WILD)])]) for name in NUMBERS} | {"form": turn % 5}
        run = area.chip.launch(key, Image(rng, "uint8_t", "uint8_t"), np.zeros(4096, np.uint8), **numbers)
        assert not {"crash", "timeout"} & set(kinds(run)), (key, numbers)
