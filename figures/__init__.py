"""The lessons' drawings, as code. `python -m figures` writes them to `notebooks/figures/`."""
