"""`ascendc-hub op`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.limits import timeout_option
from hub_kernel_ext.base.words import documented, tr
from hub_kernel_ext.cli.frame import Command, Group
from hub_kernel_ext.cli.options import (
    AllowOption,
    AutoSyncOption,
    BackendOption,
    CannOption,
    DefinesOption,
    FoldersOption,
    SocOption,
    TimeoutOption,
    options_of,
)

app = Typer(cls=Group, help=tr("Make, build and test operator projects."), no_args_is_help=True)


@app.command(cls=Command)
@documented(tr("Make a project in msopgen's layout. Files that exist are kept."))
def new(
    description: Annotated[Path, Argument(metavar="OP.JSON", help=tr("The operators, as msopgen takes them."))],
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help=tr("Default: the operator's name in snake case."))
    ] = None,
    out: Annotated[Path | None, Option("--out", "-o", metavar="DIR", help=tr("The same as DIR."))] = None,
) -> None:
    from hub_kernel_ext.operators.op_json import read_op_json
    from hub_kernel_ext.operators.scaffold import new_project
    from hub_kernel_ext.toolchain.operator_definition import snake_case

    operators = read_op_json(description)
    for path, written in new_project(operators, out or folder or Path(snake_case(operators[0].op))).items():
        print(tr("Wrote {path}", path=path) if written else tr("Kept {path}", path=path))


@app.command(cls=Command)
@documented(tr("Build a project, and show the aclnn interface that it has."))
def build(
    folder: Annotated[Path, Argument(metavar="DIR", help=tr("It holds op_host and op_kernel."))],
    backend: BackendOption = None,
    soc: SocOption = None,
    cann: CannOption = None,
    defines: DefinesOption = None,
    folders: FoldersOption = None,
    auto_sync: AutoSyncOption = None,
    allow: AllowOption = None,
) -> None:
    from hub_kernel_ext.operators.project import Project

    project = Project(folder, options_of(choose_backend(backend, soc, cann), defines, folders, auto_sync, allow))
    for warning in project.build():
        print(warning.text(), end="\n\n", file=sys.stderr)
    for remark in project.remarks:
        print("//", tr("Note: {remark}", remark=remark))
    for definition in project.host.definitions:
        print(f'#include "aclnn_{definition.name}.h"\n{definition.signature};\n{definition.second_signature};')


@app.command(cls=Command)
@documented(
    tr(
        "Build a project and run its test cases: AclNNInvocation folders, msopst files and PyTorch harnesses.\n\n"
        "Exit status: 0 none failed; 1 a case failed or did not run; 2 bad usage or a failed build."
    )
)
def test(
    folder: Annotated[Path, Argument(metavar="DIR", help=tr("It holds op_host and op_kernel."))],
    cases: Annotated[
        list[str] | None,
        Argument(
            metavar="[CASE...]", help=tr("A folder, a file or a case's name. Default: all in DIR, or else beside it.")
        ),
    ] = None,
    backend: BackendOption = None,
    soc: SocOption = None,
    cann: CannOption = None,
    timeout: TimeoutOption = None,
    defines: DefinesOption = None,
    folders: FoldersOption = None,
    auto_sync: AutoSyncOption = None,
    allow: AllowOption = None,
) -> None:
    from hub_kernel_ext.operators.project import Project
    from hub_kernel_ext.project_tests import discovery, table
    from hub_kernel_ext.project_tests.case import Verdict

    options = options_of(choose_backend(backend, soc, cann), defines, folders, auto_sync, allow)
    project = Project(discovery.project_in(folder), replace(options, timeout=timeout_option(timeout)))
    found = discovery.cases_of(project, cases or ())
    for remark in project.remarks:
        print(tr("Note: {remark}", remark=remark))
    rows = []
    for case in found:
        rows.append((case, result := case.run()))
        table.print_details(case, result)
    table.print_table(rows, project.options.backend.soc)
    verdicts = {result.verdict for _, result in rows}
    raise Exit(2 if Verdict.NOT_BUILT in verdicts else int(not verdicts <= {Verdict.PASSED, Verdict.UNCHECKED}))
