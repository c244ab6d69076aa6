"""Starts what was built for aarch64 under qemu-user, and the worker too. See `make test-aarch64`."""

import os
import platform
import subprocess
from pathlib import Path

ROOT = os.environ["AARCH64_ROOT"]
QEMU = ["qemu-aarch64", "-cpu", "cortex-a76", "-L", ROOT]
start = subprocess.Popen.__init__


def is_for_aarch64(path):
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        header = file.read(20)
    return header[:4] == b"\x7fELF" and header[18] == 183


def start_emulated(self, args, *more, **options):
    if isinstance(args, list) and any(Path(each).name == "worker_main.py" for each in args):
        args = [*QEMU, f"{ROOT}/usr/bin/python3", *args[1:]]
    elif isinstance(args, list) and is_for_aarch64(args[0]):
        args = [*QEMU, *args]
    start(self, args, *more, **options)


subprocess.Popen.__init__ = start_emulated
platform.machine = lambda: "aarch64"
