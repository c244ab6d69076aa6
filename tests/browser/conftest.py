"""A JupyterLab on loopback, and Chromium to drive it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from helpers import ROOT
from lab_page import Lab
from playwright.sync_api import expect, sync_playwright

PATIENCE_SECONDS = 240  # the first cell may have to build the simulator
QUIET_BROWSER = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTINGS = {"apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False}}


@contextmanager
def serving(home, program, windowing):
    """The address, the token and the folder of a JupyterLab that shares no settings with the user's own."""
    (folder := home / "course").mkdir()
    for plugin, settings in (SETTINGS | {"notebook-extension/tracker": {"windowingMode": windowing}}).items():
        path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    own = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data", "JUPYTER_RUNTIME_DIR": "runtime"}
    own |= {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "layouts", "IPYTHONDIR": "ipython"}
    token = secrets.token_hex()
    environment = os.environ | {name: str(home / part) for name, part in own.items()} | {"JUPYTER_TOKEN": token}
    # Its notebooks may import the tests' kernels.
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.extension_manager=readonly", "--ServerApp.jpserver_extensions=jupyter_lsp=False"]
    with open(home / "log", "w") as log:
        command = [sys.executable, "-m", *program, *options]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The file that opens the browser is written after the one that holds the address.
        while not list(home.glob("runtime/jpserver-*-open.html")):
            assert process.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        (record,) = home.glob("runtime/jpserver-*.json")
        yield json.loads(record.read_text())["url"], token, folder
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("lab"), ["jupyterlab"], "none") as found:
        yield found


@pytest.fixture(scope="session")
def course_server(tmp_path_factory):
    """The course's own command, under a hub's kind of address. It draws only the cells that are in sight."""
    program = ["hub_kernel_ext.cli", "lab", "--dir", ".", "--ServerApp.base_url=/user/ada/"]
    with serving(tmp_path_factory.mktemp("course"), program, "full") as found:
        yield found


@pytest.fixture
def chinese_course(browser, tmp_path):
    program = ["hub_kernel_ext.cli", "lab", "--dir", ".", "--lang", "zh"]
    with serving(tmp_path, program, "none") as found, visiting(browser, found) as lab:
        yield lab


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        # CI must not pass without these tests; a learner's `make test` may.
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH.")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)


@contextmanager
def visiting(browser, server):
    context = browser.new_context(viewport={"width": 1200, "height": 1000})
    context.set_default_timeout(1000 * PATIENCE_SECONDS)
    lab = Lab(context.new_page(), *server)
    yield lab
    # Kernels would otherwise pile up.
    if lab.page.url != "about:blank":
        lab.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
    context.close()


@pytest.fixture
def lab(browser, server):
    with visiting(browser, server) as lab:
        yield lab


@pytest.fixture
def course(browser, course_server):
    with visiting(browser, course_server) as lab:
        yield lab
