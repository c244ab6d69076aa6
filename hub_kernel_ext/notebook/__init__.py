"""The IPython extension's magics."""
