"""Speed, as ratios within one run. A module with a `ratios` function is a benchmark."""

import os

# The targets are stated against single-threaded NumPy, on the simulator.
os.environ.update(OPENBLAS_NUM_THREADS="1", ASCENDC_HUB_BACKEND="sim")
