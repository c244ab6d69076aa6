"""The `ascendc-hub` command. Each subcommand lives in a module of its own."""

import io
import sys

import typer

from hub_kernel_ext.base.errors import HubError, UsageError
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.startup import skip_iri_grammars
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cli import course, doctor, explain, export, lab, mark, op, run
from hub_kernel_ext.cli.frame import Command, Group, translate_headings
from hub_kernel_ext.records.failures import CompileError

app = typer.Typer(
    cls=Group,
    help=tr("Learn Ascend C, on an NPU or on the built-in simulator."),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command(cls=Command, context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(lab.lab)
app.command(cls=Command)(course.init)
app.command(cls=Command)(run.run)
app.add_typer(op.app, name="op")
for command in (course.grade, course.exercise, course.progress, course.verify, course.refresh):
    app.command(cls=Command)(command)
app.command(cls=Command)(mark.mark)
app.command(cls=Command)(export.export)
app.command(cls=Command)(explain.explain)
app.command(cls=Command)(doctor.doctor)


def main() -> None:
    skip_iri_grammars()
    translate_headings()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        working_folder()
        app()
    except (HubError, OSError) as error:
        print(tr("ascendc-hub: {error}", error=error), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError | CompileError | OSError) else 1)
