"""Twenty learners on one hub edit and run a kernel at the same moment, again and again."""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import ADD, ADD_CALL, Ratio, edited, seconds
from deploy.trial import Learner, trial_hub
from hub_kernel_ext.base.folders import cache_folder

LEARNERS, ROUNDS = 20, 5
SETUP = "import numpy as np\nx = np.arange(65536, dtype=np.float32)\ny, z = x / 3, 0 * x"


def _edit_and_run(learner: Learner) -> float | None:
    """None for a failure."""
    outputs: list[str] = []
    try:
        time = seconds(lambda: outputs.append(learner.run(f'%%ascendc --run "{ADD_CALL}"\n{edited(ADD)}')))
    except RuntimeError:
        return None
    return time if outputs[0].startswith("Correct") else None


def ratios() -> Iterator[Ratio]:
    if not shutil.which("configurable-http-proxy"):
        print("The class benchmark needs configurable-http-proxy.", file=sys.stderr)
        return
    names = [f"learner{number}" for number in range(LEARNERS)]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        trial_hub(Path(folder), names, ASCENDC_HUB_PREBUILT=str(cache_folder())) as (hub, passwords, process),
        ThreadPoolExecutor(LEARNERS) as pool,
    ):

        def arrive(name: str) -> Learner:
            learner = Learner(hub, name)
            assert learner.sign_in(passwords[name])
            learner.open_kernel()
            learner.run(SETUP)
            _edit_and_run(learner)
            return learner

        learners = list(pool.map(arrive, names))
        alone = statistics.median(filter(None, (_edit_and_run(learners[0]) for _ in range(ROUNDS))))
        results = [time for _ in range(ROUNDS) for time in pool.map(_edit_and_run, learners)]
        megabytes = sum(child.memory_full_info().pss for child in process.children(recursive=True)) / 1e6
    times = sorted(filter(None, results))
    yield Ratio(
        f"{LEARNERS} learners at once: failed runs", len(results) - len(times), "all runs", len(results), 0, "runs"
    )
    yield Ratio("Their median edit-to-result", statistics.median(times), "one learner alone", alone)
    yield Ratio("Their slowest edit-to-result", times[-1], "one learner alone", alone)
    yield Ratio("Memory for each: server, kernel, worker", megabytes / LEARNERS, "the chart's guarantee", 512, 1, "MB")
