"""Drives the product as a learner does: through the magics of a real IPython shell, and the command."""

import io
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from hub_kernel_ext import Kernel, KernelError

ROOT = Path(__file__).parent.parent


def sampled(values, always):
    """Parameters, of which `make test` runs only those in `always`."""
    assert set(always) <= set(values)
    return [pytest.param(value, marks=() if value in always else pytest.mark.exhaustive) for value in values]


@cache
def shell():
    instance = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    instance.run_line_magic("load_ext", "hub_kernel_ext")
    return instance


def cell(source, line="", **variables):
    """Runs a `%%ascendc` cell and returns its value."""
    shell().user_ns.update(variables)
    return shell().run_cell_magic("ascendc", line, source)


def build(source, line=""):
    """The kernels of a cell, as attributes."""
    namespace = shell().user_ns
    # A failed build would retire the kernels of the same name that other tests still hold.
    for name in [name for name, value in namespace.items() if isinstance(value, Kernel)]:
        del namespace[name]
    with redirect_stdout(io.StringIO()):
        cell(source, line)
    names = [name for name, value in namespace.items() if isinstance(value, Kernel) and not name.startswith("_")]
    return SimpleNamespace(**{name: namespace.pop(name) for name in names})


def launch(call, *arguments):
    """The run, also when it failed."""
    try:
        return call(*arguments)
    except KernelError as error:
        return error.run


def run_program(source, line=""):
    return launch(cell, source, line)


def kinds(run):
    return [finding.kind for finding in run.findings]


def marked_line(source, mark="// <-"):
    """The number of the marked line in a cell, whose magic is line 1."""
    return next(number for number, text in enumerate(source.split("\n"), 2) if mark in text)


def command(*arguments, **options):
    """Runs `ascendc-hub`."""
    line = [sys.executable, "-m", "hub_kernel_ext.cli", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, check=False, **options)
