"""Finds the source lines of return addresses, for the calls that cannot pass their own line."""

import platform
import shutil
from functools import lru_cache
from pathlib import Path

from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.toolchain.tools import run_tool


@lru_cache(maxsize=256)
def source_lines(module: str, offsets: frozenset[int]) -> dict[int, tuple[str, int]]:
    """By offset, the file as it was staged and the line. Empty for a module that is not one of our builds."""
    folder = Path(module).parent
    tool = shutil.which(f"{platform.machine()}-conda-linux-gnu-addr2line") or shutil.which("addr2line")
    if tool is None or folder.parent != cache_folder() or not folder.name.startswith("build-"):
        return {}
    wanted = sorted(offsets)
    succeeded, output = run_tool([tool, "-e", module, *map(hex, wanted)])
    answers = [answer for answer in output.splitlines() if not answer.startswith(f"{tool}:")]
    lines = {}
    for offset, answer in zip(wanted, answers if succeeded else [], strict=False):
        file, _, line = answer.partition(" (discriminator")[0].rpartition(":")
        if line.isdigit():
            lines[offset] = (file.removeprefix(f"{folder}/"), int(line))
    return lines
