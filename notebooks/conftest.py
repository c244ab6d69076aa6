"""Lets nbval run each notebook in its own language."""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    folder = item.path.parent.name
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCENDC_HUB_LANG", "en" if folder == "notebooks" else folder)
        return (yield)
