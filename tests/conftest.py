import os
import signal

import pytest
import stand_in
from sanitizer_reports import IS_SANITIZED

from hub_kernel_ext import HubError
from hub_kernel_ext.backends import choose_backend

pytest_plugins = ["sanitizer_reports"]

# Tests of the simulator stay on it, also on a machine with an NPU.
os.environ["ASCENDC_HUB_BACKEND"] = "sim"
os.environ["ASCENDC_HUB_LANG"] = "en"
os.environ.setdefault("ASCENDC_SIM_BUILD", "strict")
# A shell ignores interrupts in a background job, and the tests that send one would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def installed_toolkit(tmp_path_factory):
    if IS_SANITIZED:
        pytest.skip("the npu back end starts its processes without the sanitizers' runtime")
    return stand_in.install(tmp_path_factory.mktemp("Ascend toolkit"))


@pytest.fixture
def toolkit(installed_toolkit, monkeypatch):
    """The home of a stand-in for CANN, which `--backend npu` finds."""
    for name in ("ASCEND_TOOLKIT_HOME", "ASCEND_INSTALL_PATH", "ASCEND_OPP_PATH", "ASCEND_RT_VISIBLE_DEVICES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ASCEND_HOME_PATH", str(installed_toolkit))
    # The simulator's side then shares its builds with the other tests.
    monkeypatch.setenv("ASCENDC_HUB_CANN", "any")
    yield installed_toolkit
    # A test that sends a fault on purpose takes it first.
    assert stand_in.take_events(installed_toolkit)[1] == [], "a faulty kernel reached the device"


@pytest.fixture(params=["stand-in", pytest.param("hardware", marks=pytest.mark.npu)])
def npu(request):
    """Runs a test against the stand-in toolkit, and again on a real device where there is one."""

    if request.param == "stand-in":
        request.getfixturevalue("toolkit")
        return
    try:
        choose_backend("npu")
    except HubError as error:
        pytest.skip(str(error))


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty current folder, with no progress saved in or above it."""
    (tmp_path / ".ascendc-hub").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ASCENDC_HUB_WORKSPACE", raising=False)
    return tmp_path
