"""`ascendc-hub lab` and `make lab`, as a returning learner meets them."""

import json
import os
import re
import subprocess
import sys

import pytest
from helpers import ROOT
from jupyter_client import BlockingKernelClient
from requests import Session

from deploy.trial import free_port, running, wait_for


def printed_by(client, code):
    messages = []
    reply = client.execute_interactive(code, output_hook=messages.append, timeout=240)
    assert reply["content"]["status"] == "ok", reply["content"]
    return "".join(each["content"].get("text", "") for each in messages)


def test_a_new_kernel_has_the_magics_and_the_users_own_configuration(tmp_path):
    own = {"IPYTHONDIR": "ipython", "JUPYTER_CONFIG_DIR": "config", "JUPYTER_RUNTIME_DIR": "runtime"}
    environment = os.environ | {name: str(tmp_path / part) for name, part in own.items()}
    (tmp_path / "ipython/profile_default").mkdir(parents=True)
    (tmp_path / "ipython/profile_default/ipython_config.py").write_text("c.IPKernelApp.extensions = ['autoreload']")
    (tmp_path / "config").mkdir()
    (tmp_path / "config/jupyter_server_config.py").write_text("c.IdentityProvider.token = 'own'")
    (tmp_path / "workspace").mkdir()
    (tmp_path / "workspace/jinja2.py").write_text("raise SystemExit")
    (tmp_path / "own.po").write_text('msgid "Run this cell for its controls."\nmsgstr "Rulu la kodon."\n')
    environment["ASCENDC_HUB_LANG"] = str(tmp_path / "own.po")
    port, session = free_port(), Session()
    address, session.trust_env, session.params = f"http://127.0.0.1:{port}", False, {"token": "own"}
    lab = [sys.executable, "-m", "hub_kernel_ext.cli", "lab", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    with running(lab, cwd=tmp_path, env=environment):
        settings = wait_for(f"{address}/lab/api/settings/@jupyterlab/apputils-extension:notification", session)
        assert settings.json()["schema"]["properties"]["fetchNews"]["default"] == "false"
        page = re.search(r'id="jupyter-config-data".*?>(.*?)</script>', session.get(f"{address}/lab").text, re.DOTALL)
        assert json.loads(json.loads(page[1])["ascendcHubWords"]) == {
            "Run this cell for its controls.": "Rulu la kodon."
        }
        kernel = session.post(f"{address}/api/kernels").json()["id"]
        client = BlockingKernelClient()
        client.load_connection_info(json.loads((tmp_path / f"runtime/kernel-{kernel}.json").read_text()))
        client.start_channels()
        client.wait_for_ready(240)
        assert "Back end" in printed_by(client, "%ascendc_info")
        assert printed_by(client, "%load_ext hub_kernel_ext\n%autoreload 0") == ""
        client.stop_channels()
    assert [path.name for path in (tmp_path / "config").rglob("*.*")] == ["jupyter_server_config.py"]


@pytest.mark.parametrize(
    ("installed", "settings", "installs"),
    [("", [], True), ("", ["TORCH="], False), ("torch==2", ["TORCH=torch==2"], False), ("torch==2", ["TORCH="], False)],
)
def test_make_installs_pytorch_after_it_was_left_out(tmp_path, installed, settings, installs):
    for name in ("Makefile", "pyproject.toml", "labextension", "hub_kernel_ext"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/installed").write_text(f"{installed}\n")
    line = ["make", "--dry-run", "lab", *settings]
    planned = subprocess.check_output(line, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, text=True)
    assert ("pip install" in planned, "--quiet torch" in planned) == (installs, installs)
