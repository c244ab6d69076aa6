"""How nbval runs the lessons."""

from importlib.util import find_spec
from tempfile import TemporaryDirectory

import pytest

collect_ignore = [] if find_spec("torch") else ["13_pytorch.ipynb", "14_atvc_reduce_sum.ipynb"]
WORKSPACE = TemporaryDirectory()


def pytest_collectstart(collector):
    # Each output's text is compared. A picture is drawn to estimated times and rounding errors, so it is left out.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    # A notebook's kernel starts here. It must not see progress that was saved in or above the checkout.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCENDC_HUB_WORKSPACE", WORKSPACE.name)
        return (yield)


def pytest_unconfigure():
    WORKSPACE.cleanup()
