"""What `import torch_npu` gives where the real package is not installed: the simulator's `npu` device."""

from hub_kernel_ext.pytorch.importing import import_torch

npu = import_torch().npu
__version__ = "0+simulator"
