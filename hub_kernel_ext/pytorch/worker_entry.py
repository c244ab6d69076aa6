"""The worker starts on the standard library alone. This gives it the notebook's packages, and then torch."""

import sys
from typing import Any


def request(device: Any, folders: list[str], device_library: str | None, name: str, *arguments: Any) -> Any:
    if "hub_kernel_ext.pytorch.in_worker" not in sys.modules:
        sys.path += [folder for folder in folders if folder not in sys.path]
        from hub_kernel_ext.pytorch.importing import import_torch_alone

        import_torch_alone()
    from hub_kernel_ext.pytorch import in_worker

    in_worker.open_device(device_library)
    return getattr(in_worker, name)(device, *arguments)
