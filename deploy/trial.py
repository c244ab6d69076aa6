"""A throwaway hub on loopback, with scripted learners, for the tests and the class benchmark.

It runs `jupyterhub_config.py` with two changes, so that it needs no root: the accounts are a table of random
passwords, whose group is the file `members`, and every server runs as the current user.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import requests
import websocket

_PATIENCE_SECONDS = 300
_CONFIG = """
from pathlib import Path

from hub_kernel_ext.classroom.membership import GroupAuthenticator

load_subconfig({original!r})

class Table(GroupAuthenticator):
    async def authenticate(self, handler, data):
        return data["username"] if {passwords!r}.get(data["username"]) == data["password"] else None

    def system_user_exists(self, user):
        return True

    def check_allowed_groups(self, username, authentication=None):
        return username in Path("members").read_text().split()

c.JupyterHub.authenticator_class = Table
c.Table.check_seconds = 1
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.env_keep += ["PYTHONPATH"]
c.Spawner.cmd[2] += " --allow-root"
c.JupyterHub.hub_port = {hub_port}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _session(certificate: str | None = None) -> requests.Session:
    session = requests.Session()
    session.trust_env, session.verify = False, certificate or True
    return session


def wait_for(url: str, session: requests.Session | None = None) -> requests.Response:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            response = (session or _session()).get(url)
            if "spawn" in response.url:
                response.raise_for_status()
            elif response.status_code == 200:
                return response
        time.sleep(0.5)
    raise TimeoutError(url)


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[psutil.Process]:
    """A server that ends, with all it started, when the block does."""
    server = psutil.Popen(command, **options)
    try:
        yield server
    finally:
        family = [server, *server.children(recursive=True)]
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        server.wait()


@contextmanager
def trial_hub(folder: Path, names: list[str], **variables: str) -> Iterator[tuple[str, dict[str, str], psutil.Process]]:
    """The hub's address, the passwords, and its process."""
    passwords = {name: secrets.token_hex(8) for name in names}
    original, homes, port = Path(__file__).with_name("jupyterhub_config.py"), folder / "{username}", free_port()
    ports = {"hub_port": free_port(), "proxy_port": free_port()}
    (folder / "config.py").write_text(
        _CONFIG.format(original=str(original), passwords=passwords, homes=str(homes), **ports)
    )
    (folder / "members").write_text("\n".join(names))
    environment = {**os.environ, **variables, "ASCENDC_HUB_ADDRESS": "127.0.0.1", "ASCENDC_HUB_PORT": str(port)}
    certificate = environment.get("ASCENDC_HUB_TLS_CERT")
    address = f"{'https' if certificate else 'http'}://127.0.0.1:{port}"
    command = [sys.executable, "-m", "jupyterhub", "--config", "config.py"]
    with (
        open(folder / "hub.log", "w") as log,
        running(command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT) as hub,
    ):
        wait_for(f"{address}/hub/login", _session(certificate))
        yield address, passwords, hub


class Learner:
    """Does what a browser does: signs in with the form, then talks to a kernel."""

    def __init__(self, hub: str, name: str, certificate: str | None = None) -> None:
        self.hub, self.name, self.server = hub, name, f"{hub}/user/{name}"
        self.certificate, self.session = certificate, _session(certificate)

    def sign_in(self, password: str) -> bool:
        self.session.get(f"{self.hub}/hub/login")
        form = {"username": self.name, "password": password, "_xsrf": self.session.cookies["_xsrf"]}
        return self.session.post(f"{self.hub}/hub/login", form).ok

    def open_kernel(self) -> None:
        wait_for(f"{self.server}/lab", self.session)
        token = self.session.cookies.get("_xsrf", path=f"/user/{self.name}/") or ""
        started = self.session.post(f"{self.server}/api/kernels", headers={"X-XSRFToken": token})
        started.raise_for_status()
        url = f"{self.server}/api/kernels/{started.json()['id']}/channels?_xsrf={token}"
        cookie = requests.cookies.get_cookie_header(self.session.cookies, requests.Request("GET", url).prepare())
        address = url.replace("http", "ws", 1)
        self.socket = websocket.create_connection(
            address, _PATIENCE_SECONDS, cookie=cookie, http_no_proxy=["*"], sslopt={"ca_certs": self.certificate}
        )

    def run(self, code: str) -> str:
        """The text of a cell's outputs. Raises if the cell does."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": self.name, "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        self.socket.send(json.dumps({**request, "content": {"code": code, "silent": False, "allow_stdin": False}}))
        text = ""
        while True:
            message = json.loads(self.socket.recv())
            if message["parent_header"].get("msg_id") != header["msg_id"] or message["channel"] != "iopub":
                continue
            content = message["content"]
            if message["msg_type"] == "error":
                raise RuntimeError(f"{content['ename']}: {content['evalue']}")
            if content.get("execution_state") == "idle":
                return text
            text += content.get("text", "") + content.get("data", {}).get("text/plain", "")
