"""Loading kernels outside a notebook, and trying them over many cases."""
