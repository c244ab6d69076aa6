"""The stand-in's torch_npu: the simulator's device, whose memory is ACL's in a process that has opened one."""

import ctypes
from pathlib import Path

from hub_kernel_ext.pytorch.device import install_device

install_device(Path(__file__).with_name("lib") / "libtorch_npu.so", on_simulator=hasattr(ctypes.CDLL(None), "aclInit"))
