"""The worker starts on the standard library alone. This gives it the notebook's packages, and then torch."""

import sys
from importlib import import_module
from typing import Any

_IN_WORKER = "hub_kernel_ext.pytorch.in_worker"


def make_imports(folders: list[str]) -> None:
    sys.path += [folder for folder in folders if folder not in sys.path]
    import_module("hub_kernel_ext.pytorch.importing").import_torch_alone()
    import_module(_IN_WORKER)


def request(device: Any, device_library: str | None, name: str, *arguments: Any) -> Any:
    in_worker = sys.modules[_IN_WORKER]
    in_worker.open_device(device_library)
    return getattr(in_worker, name)(device, *arguments)
