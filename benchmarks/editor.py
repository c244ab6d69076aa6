"""Tab and Shift+Tab through a real kernel, and what they cost a run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel

from benchmarks.harness import ADD, ADD_CALL, Ratio, edited, medians, seconds

TARGET_SECONDS = 0.2
PATIENCE_SECONDS = 240
SETUP = """%load_ext hub_kernel_ext
import numpy as np
x = np.arange(65536, dtype=np.float32)
y, z = x / 3, np.zeros_like(x)
"""
TYPED_OVER = "Add(z, x, y, tile);"


@contextmanager
def kernel() -> Iterator[Any]:
    manager, client = start_new_kernel(env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])})
    try:
        client.execute(SETUP, reply=True, timeout=PATIENCE_SECONDS)
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def typing(text: str) -> tuple[str, int]:
    """The Add cell with this in place of its `Add`, and the cursor after it."""
    cell = f"%%ascendc\n{ADD}"
    return edited(cell.replace(TYPED_OVER, text)), cell.index(TYPED_OVER) + len(text)


def asking(request: Callable[..., Any], text: str) -> Callable[[], None]:
    def ask() -> None:
        while "ascendc_hub" in (reply := request(*typing(text), reply=True)["content"])["metadata"]:
            pass
        assert reply.get("matches") or reply.get("found")

    return ask


def ratios() -> Iterator[Ratio]:
    with kernel() as client:

        def run() -> None:
            reply = client.execute(f'%%ascendc --run "{ADD_CALL}"\n{edited(ADD)}', reply=True)
            assert reply["content"]["status"] == "ok"

        def run_after_tab() -> None:
            client.complete(*typing("DataC"))
            run()

        run()
        first = seconds(asking(client.complete, "zQueue."))
        works = {
            "Tab after `zQueue.`": asking(client.complete, "zQueue."),
            "Tab after `DataC`": asking(client.complete, "DataC"),
            "Tab with nothing typed": asking(client.complete, ""),
            "Shift+Tab in `Add(z, `": asking(client.inspect, "Add(z, "),
        }
        for what, time in zip(works, medians(*works.values()), strict=True):
            yield Ratio(what, time, "the target", TARGET_SECONDS, 1)
        yield Ratio("A kernel's first Tab, on a warm cache", first, "the target", TARGET_SECONDS)
        after, alone = medians(run_after_tab, run)
        yield Ratio("Changed kernel cell, sent straight after a Tab", after, "the same cell alone", alone, 1.5)
