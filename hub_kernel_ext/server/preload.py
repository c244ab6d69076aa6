"""The magics under a second name. IPython then does not answer a lesson's `%load_ext` with "already loaded"."""

from hub_kernel_ext import load_ipython_extension

__all__ = ["load_ipython_extension"]
