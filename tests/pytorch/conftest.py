from importlib.util import find_spec

import pytest

from hub_kernel_ext import import_torch


@pytest.fixture(scope="session")
def torch():
    if find_spec("torch") is None:
        pytest.skip("PyTorch is not installed")
    return import_torch()
