"""For an instructor: marking the notebooks of a class."""

from hub_kernel_ext.base.startup import skip_iri_grammars

# Marking starts two processes for each notebook, and both import nbformat before their own code runs.
skip_iri_grammars()
