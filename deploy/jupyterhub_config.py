"""JupyterHub for a class on one machine. `deploy/start` runs it; docs/class.md says what it isolates."""

import os
import sys
from pathlib import Path
from typing import Any

from hub_kernel_ext.classroom.membership import GroupAuthenticator

c = get_config()  # type: ignore[name-defined]  # noqa: F821
programs = Path(sys.executable).parent

# Learners sign in with their own accounts on this machine. There is no other account and no default password.
c.JupyterHub.authenticator_class = GroupAuthenticator
c.PAMAuthenticator.allowed_groups = {os.environ.get("ASCENDC_HUB_GROUP", "ascendc")}
c.Authenticator.allow_existing_users = False

# Passwords cross the network only under TLS: without a certificate, the hub listens on loopback alone.
if certificate := os.environ.get("ASCENDC_HUB_TLS_CERT"):
    c.JupyterHub.ssl_cert, c.JupyterHub.ssl_key = certificate, os.environ["ASCENDC_HUB_TLS_KEY"]
c.JupyterHub.ip = os.environ.get("ASCENDC_HUB_ADDRESS", "") if certificate else "127.0.0.1"
c.JupyterHub.port = int(os.environ.get("ASCENDC_HUB_PORT", 8000))

# This runs as the learner, so root never writes into a home folder.
c.Spawner.cmd = ["bash", "-c", 'umask 077 && exec "$0/ascendc-hub" lab --hub --dir ~/ascendc', str(programs)]
c.Spawner.default_url = "/lab/tree/00_course.ipynb"
c.Spawner.http_timeout = 120
c.Spawner.env_keep = [
    *("PATH", "LANG", "CXX", "ASCEND_HOME_PATH", "ATVC_PATH", "ATVOSS_PATH", "ASDSIP_HOME_PATH"),
    *("ASCENDC_HUB_PREBUILT", "ASCENDC_HUB_LESSONS", "ASCENDC_HUB_LANG", "ASCENDC_SIM_BUILD"),
]
c.Spawner.environment = {
    "ASCENDC_HUB_DEVICE_BYTES": os.environ.get("ASCENDC_HUB_DEVICE_BYTES", str(1 << 30)),
    "ASCENDC_HUB_HOST_BYTES": os.environ.get("ASCENDC_HUB_HOST_BYTES", str(3 << 30)),
    "ASCENDC_HUB_CACHE_BYTES": os.environ.get("ASCENDC_HUB_CACHE_BYTES", str(1 << 30)),
    "OPENBLAS_NUM_THREADS": "1",
}

present = sorted(path.name.removeprefix("davinci") for path in Path("/dev").glob("davinci[0-9]*"))
devices = [device for device in os.environ.get("ASCENDC_HUB_DEVICES", ",".join(present)).split(",") if device]
device_of: dict[str, str] = {}


def lend_device(spawner: Any) -> None:
    """The NPU that the fewest running servers have."""
    if devices:
        device = device_of[spawner.user.name] = min(devices, key=list(device_of.values()).count)
        spawner.environment = {**spawner.environment, "ASCEND_RT_VISIBLE_DEVICES": device}


c.Spawner.pre_spawn_hook = lend_device
c.Spawner.post_stop_hook = lambda spawner: device_of.pop(spawner.user.name, None)
