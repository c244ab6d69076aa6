"""`python -m benchmarks [NAME...]` prints a table. The exit status is 1 if a target is missed."""

import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

names = sys.argv[1:] or sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
print("| Measure | Ours | Against | Theirs | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
missed = False
with TemporaryDirectory() as workspace:
    # Grading saves the answer that passed, which must not replace a learner's own.
    os.environ["ASCENDC_HUB_WORKSPACE"] = workspace
    for name in names:
        for ratio in getattr(import_module(f"benchmarks.{name}"), "ratios", tuple)():
            print(ratio, flush=True)
            missed |= ratio.misses
sys.exit(int(missed))
