"""The file to send us. Version 2 has every key of version 1, with the same meaning."""

import getpass
import json
import platform
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import msgspec

from hub_kernel_ext.backends import reporting
from hub_kernel_ext.backends.npu.cann import installed_version
from hub_kernel_ext.base.columns import to_left, to_right
from hub_kernel_ext.base.storage import JsonOutput
from hub_kernel_ext.base.words import commas, tr, tr_later
from hub_kernel_ext.cli.parity.trial import Result, State
from hub_kernel_ext.toolchain.backend import Backend

REPORT_FILE = JsonOutput(
    tr_later("This would overwrite {path}, which is not a parity report. Choose another name."),
    ("version", "results"),
)
_VERSION = 2
# A folder's name may hold spaces, so this errs towards taking too much. The group is the path's last step.
_PATH = re.compile(r"""(?:(?<![\w/<>])|(?<=-[IL]))(?:~\w*|\.{1,2})?/(?=[^\s/])(?:[^\n/:;'"`]*/)*([^\s/:;'"`,()]*)""")
_SOURCE_OR_LIBRARY = re.compile(r".*\.(asc|cc|cpp|h|hpp|py|sh|so)\b.*")
_STATES: dict[State, str] = {
    "right": tr_later("right"),
    "wrong": tr_later("WRONG"),
    "not-built": tr_later("NOT BUILT"),
    "failed": tr_later("FAILED"),
    "crashed": tr_later("CRASHED"),
    "held-back": tr_later("held back"),
    "unavailable": tr_later("unavailable"),
}


def write_report(path: Path, device: Backend, results: Sequence[Result], *, is_complete: bool) -> None:
    toolkit, entries = installed_version(), msgspec.to_builtins(results)
    for side in (entry[name] for entry in entries for name in ("sim", "npu")):
        side["problem"] = anonymous(side["problem"])
    report: dict[str, Any] = {
        "version": _VERSION,
        "ascendc_hub": version("ascendc-hub"),
        "soc": device.soc,
        "simulated_soc": reporting(device).soc,
        "machine": platform.machine(),
        "cann": toolkit and toolkit.text,
        "packages": {name: _version_of(name) for name in ("torch", "torch_npu")},
        "complete": is_complete,
        "results": entries,
    }
    REPORT_FILE.write(path, json.dumps(report, indent=1).encode() + b"\n")


def _version_of(package: str) -> str | None:
    with suppress(PackageNotFoundError):
        return version(package)
    return None


def anonymous(text: str) -> str:
    """A tool's message with no folder in it, and neither the user's name nor the machine's."""
    names = [platform.node(), platform.node().partition(".")[0]]
    with suppress(OSError, KeyError, RuntimeError):
        names += [Path.home().name, getpass.getuser()]
    text = _PATH.sub(lambda path: path[1] if _SOURCE_OR_LIBRARY.fullmatch(path[1]) else "...", text)
    for name in filter(None, names):
        text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", "...", text, flags=re.IGNORECASE)
    return text


def has_failed(result: Result) -> bool:
    """What this machine lacks is no failure."""
    return any(side.state not in ("right", "unavailable") for side in (result.sim, result.npu))


def heading() -> str:
    return _row(tr("Trial"), "sim", "npu", tr("estimated µs"), tr("measured µs"))


def row_of(result: Result) -> str:
    label = "/".join(filter(None, [result.part, result.kernel, result.case]))
    times = (f"{time:.1f}" if time else "-" for time in (result.sim.estimated_us, result.npu.measured_us))
    return _row(label, tr(_STATES[result.sim.state]), tr(_STATES[result.npu.state]), *times)


def _row(*cells: str) -> str:
    return "".join([*map(to_left, (f"{cells[0]} ", *cells[1:3]), (53, 12, 12)), *map(to_right, cells[3:], (13, 13))])


def summary(results: Sequence[Result]) -> str:
    counts = Counter(each.npu.state for each in results)
    tally = commas(f"{counts[state]} {tr(words)}" for state, words in _STATES.items() if counts[state])
    return tr("On the NPU: {tally}.", tally=tally)
