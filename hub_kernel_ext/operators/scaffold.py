"""Makes the files of a new project, in msopgen's layout."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.own_files import write_own_file
from hub_kernel_ext.base.templates import code_templates
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.operators.op_json import OperatorDescription
from hub_kernel_ext.toolchain.dtypes import BY_SPELLING
from hub_kernel_ext.toolchain.operator_definition import snake_case
from hub_kernel_ext.toolchain.sources import string_literal

_FILES = {"host.jinja": "op_host/{}.cpp", "kernel.jinja": "op_kernel/{}.cpp", "tiling.jinja": "op_kernel/{}_tiling.h"}


def _literal(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return f"{{{', '.join(map(_literal, value))}}}"
    if isinstance(value, str):
        return string_literal(value.encode(errors="replace"))
    return f"{json.dumps(value)}f" if isinstance(value, float) else json.dumps(value)


def new_project(operators: Sequence[OperatorDescription], folder: Path) -> dict[Path, bool]:
    """Each file of the project, and whether it was written. One that exists is left as it is."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(tr("{folder} is a file. Give a folder for the project.", folder=folder))
    environment = code_templates(__package__)
    environment.filters |= {"literal": _literal, "host_dtype": lambda name: f"ge::DT_{BY_SPELLING[name].host}"}
    written = {}
    for operator in operators:
        name = snake_case(operator.op)
        for template, pattern in _FILES.items():
            path = folder / pattern.format(name)
            written[path] = not path.exists()
            if written[path]:
                write_own_file(path, environment.get_template(template).render(op=operator, name=name).encode())
    return written
