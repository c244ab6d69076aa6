"""`ascendc-hub op`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.cli.options import BackendOption, SocOption
from hub_kernel_ext.toolchain.build import Options

app = Typer(help="Make and build operator projects.", no_args_is_help=True)


@app.command()
def new(
    description: Annotated[Path, Argument(metavar="OP.JSON", help="The operators, as msopgen takes them.")],
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="Default: the operator's name in snake case.")
    ] = None,
    out: Annotated[Path | None, Option("--out", "-o", metavar="DIR", help="The same as DIR.")] = None,
) -> None:
    """Make a project in msopgen's layout. Files that exist are kept."""
    from hub_kernel_ext.operators.definition import snake_case
    from hub_kernel_ext.operators.op_json import read_op_json
    from hub_kernel_ext.operators.scaffold import new_project

    operators = read_op_json(description)
    for path, written in new_project(operators, out or folder or Path(snake_case(operators[0].op))).items():
        print(f"Wrote {path}" if written else f"Kept {path}")


@app.command()
def build(
    folder: Annotated[Path, Argument(metavar="DIR", help="It holds op_host and op_kernel.")],
    backend: BackendOption = None,
    soc: SocOption = None,
) -> None:
    """Build a project, and show the aclnn interface that it has."""
    from hub_kernel_ext.operators.project import Project

    project = Project(folder, Options(choose_backend(backend, soc)))
    project.build()
    for remark in project.remarks:
        print(f"// Note: {remark}")
    for definition in project.host.definitions:
        print(f'#include "aclnn_{definition.name}.h"\n{definition.signature};\n{definition.second_signature};')
