"""The magics: thin layers over building, running and grading."""

import argparse
import shlex
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from IPython.core.error import UsageError as MagicUsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments
from IPython.display import display

from hub_kernel_ext.backends import BACKEND_NAMES, choose_backend, describe_backend
from hub_kernel_ext.base.errors import UnknownName, UsageError
from hub_kernel_ext.base.limits import timeout_option
from hub_kernel_ext.base.own_files import write_own_file
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.words import commas, documented, sentences, tr
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.cells.choices import allowed_kinds, auto_sync_option
from hub_kernel_ext.cells.fallback import built_somewhere
from hub_kernel_ext.cells.names import CellNames, refuse_runs_of_other_cells
from hub_kernel_ext.cells.rehearsals import build_to_rehearse, run_program
from hub_kernel_ext.notebook.cell_position import Positions, advise_on_lines_above_magic
from hub_kernel_ext.notebook.editor_requests import take_editor_requests
from hub_kernel_ext.notebook.line_errors import cause_of, punctuation_advice
from hub_kernel_ext.runs.expecting import expecting_by_option
from hub_kernel_ext.runs.finishing import finish, observing_runs
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile, note_written_by_cell

_Magic = TypeVar("_Magic", bound=Callable[..., Any])


def parse_line(magic: Any, line: str) -> argparse.Namespace:
    working_folder()
    try:
        return magic.parser.parse_args(shlex.split(line))  # type: ignore[no-any-return]
    except (MagicUsageError, ValueError) as error:
        cause = tr(
            "{magic}: {error}. Run `%%{magic}?` to see the options.", magic=magic.__name__, error=cause_of(error)
        )
        raise UsageError(sentences(cause, punctuation_advice(line))) from None


def options_of(given: argparse.Namespace) -> Options:
    """Of a magic's line. Marking reads the same line, so that a mark equals what the learner saw."""
    timeout = timeout_option(given.timeout)
    return Options(
        choose_backend(given.backend, given.soc, given.cann, no_check=given.no_check),
        given.defines,
        list(map(Path, given.folders)),
        timeout,
        operators=list(map(Path, getattr(given, "op", ()))),
        auto_sync=auto_sync_option(given.auto_sync),
        allowed=allowed_kinds(given.allow),
    )


_BUILD_ARGUMENTS = (
    argument("--backend", choices=BACKEND_NAMES, help=tr("Default auto: the NPU where one works.")),
    argument("--soc", metavar="NAME", help=tr("The chip. Default: one that a project names, else Ascend910B1.")),
    argument("--cann", metavar="8.5|9.0|9.1", help=tr("Refuse what this release lacks. Default: the installed one.")),
    argument("--no-check", action="store_true", help=tr("Use the NPU without a check on the simulator first.")),
    argument("--timeout", metavar="S", help=tr("Stop a run after this many seconds. Default 30.")),
    argument("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help=tr("Define a macro.")),
    argument("-I", dest="folders", action="append", default=[], metavar="DIR", help=tr("Look for includes here.")),
    argument(
        "--auto-sync", metavar="on|off", help=tr("Whether the compiler inserts waits. Default: a project's, else on.")
    ),
    argument("--allow", action="append", metavar="KIND", help=tr("Show this kind of error as a warning, and go on.")),
)


def _build_arguments(magic: _Magic) -> _Magic:
    for each in reversed(_BUILD_ARGUMENTS):
        magic = each(magic)
    return magic


def _write_cell(path: Path, cell: str, cell_id: str | None) -> None:
    text = SourceFile.of_cell(cell).text[1:]
    kept = write_own_file(path, text.encode(errors="replace"))
    note_written_by_cell(path, text, cell_id)
    backup = tr("What it held did not come from a cell, and is kept in {kept}.", kept=kept) if kept else ""
    print(sentences(tr("Wrote {path}.", path=path), backup))


@magics_class
class AscendcMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._names, self._positions = CellNames(self._namespace), Positions()
        shell.events.register("pre_run_cell", self._positions.note)
        shell.input_transformers_cleanup.append(advise_on_lines_above_magic)
        take_editor_requests(shell, {magic.__name__: magic.parser for magic in (self.ascendc, self.ascendc_file)})

    @property
    def _namespace(self) -> dict[str, Any]:
        assert self.shell is not None
        namespace: dict[str, Any] = self.shell.user_ns
        return namespace

    @magic_arguments()
    @argument("--run", metavar="EXPR", help=tr("Evaluate this Python after the build, and display it."))
    @argument("--exercise", metavar="ID", help=tr("Grade the cell. An unsolved exercise shows its verdict."))
    @argument("--expect", metavar="KIND", help=tr("The cell demonstrates this finding: fail only if it is absent."))
    @argument("--op", action="append", default=[], metavar="DIR", help=tr("Let the cell call this operator project."))
    @_build_arguments
    @no_var_expand
    @cell_magic
    @documented(
        tr(
            "Build a cell of Ascend C.\n\n"
            "A cell with `main` is run as a program, and one with `TORCH_LIBRARY` adds its operators to `torch.ops`.\n"
            "Otherwise each `__global__` function becomes a Python kernel of the same name:\n"
            "`kernel[blocks](*arguments)` launches it, and `kernel[blocks, threads](*arguments)` a SIMT kernel."
        )
    )
    def ascendc(self, line: str, cell: str) -> Any:
        self._release_dropped_results()
        position = self._positions.take()
        main = SourceFile.of_cell(cell, magic_line=position.magic_line, cell_id=position.cell_id)
        try:
            given = parse_line(self.ascendc, line)
            guard = expecting_by_option(given.expect)
        except UsageError:
            self._names.build_failed([main], position.cell_id, None)
            raise
        with guard:
            return (self._grade if given.exercise else self._build)(given, main, position.cell_id)

    def _release_dropped_results(self) -> None:
        """IPython drops its oldest results from `Out`, but keeps a second reference to each for ever."""
        assert self.shell is not None
        hidden = self.shell.user_ns_hidden
        for name in [name for name in hidden.keys() - self._namespace.keys() if name.removeprefix("_").isdigit()]:
            del hidden[name]

    def _then_run(self, given: argparse.Namespace, result: object, built: Built | None = None) -> Any:
        if not given.run:
            return result
        if result is not None:
            display(result)
        with observing_runs(as_evidence=bool(getattr(given, "exercise", None))) as runs:
            value = self._evaluate(given.run, built.operators if built else {})
        if built:
            refuse_runs_of_other_cells(runs, built)
        return value

    def _build(self, given: argparse.Namespace, main: SourceFile, cell_id: str | None) -> Any:
        """Runs a program, or defines a cell's kernels."""
        files = [main]

        def build(options: Options) -> Built:
            sources = options.sources_of(main)
            files[:] = sources.learner_files
            return build_to_rehearse(sources, options)

        try:
            built, options = built_somewhere(build, options_of(given))
        except BaseException:
            self._names.build_failed(files, cell_id, given.run)
            raise
        self._names.bind(built, cell_id, given.run)
        if built.program:
            return self._then_run(given, finish(run_program(Program(built.program))))
        if not given.run:
            made = (
                built.extension or commas(built.kernels) or tr("the cell, which has no __global__ function and no main")
            )
            print(tr("Built {made} ({name}).", made=made, name=options.backend.name))
        return self._then_run(given, None, built)

    def _grade(self, given: argparse.Namespace, main: SourceFile, cell_id: str | None) -> Any:
        from hub_kernel_ext.course import exercise, grading, passes

        verdict = None
        if given.allow:
            print(tr("--allow does not apply to an exercise: every error counts."))
        try:
            verdict = grading.grade(exercise.find_exercise(given.exercise), main, options_of(given))
        finally:
            if verdict is None or verdict.built is None:
                self._names.build_failed([main], cell_id, given.run)
        flags = [*(f"-D{each}" for each in given.defines), *(f"-I{each}" for each in given.folders)]
        passes.save_pass(verdict, main.text.lstrip("\n"), flags)
        if verdict.built is None:
            return verdict
        self._names.bind(verdict.built, cell_id, given.run)
        self._names.offer_operators(verdict.built.operators)
        return self._then_run(given, verdict, verdict.built)

    def _evaluate(self, expression: str, own_names: Mapping[str, object]) -> Any:
        try:
            code = compile(expression.strip(), "--run", "eval")
        except SyntaxError as error:
            cause = tr(
                "--run takes one Python expression, and {expression!r} is not: {why}.",
                expression=expression,
                why=error.msg,
            )
            raise UsageError(sentences(cause, punctuation_advice(expression))) from None
        try:
            with self._names.meaning(own_names):
                return eval(code, self._namespace)
        except NameError as error:
            raise UnknownName(
                tr("--run: {error}. Check its spelling, or run the cells above this one first.", error=error)
            ) from error

    @magic_arguments()
    @argument("path", help=tr("Where to write, from the notebook's folder."))
    @argument("--run", metavar="EXPR", help=tr("Evaluate this Python afterwards. It can call the file's operator."))
    @argument("--expect", metavar="KIND", help=tr("The cell demonstrates this finding: fail only if it is absent."))
    @no_var_expand
    @cell_magic
    @documented(tr("Write the cell to a header, or to a file of an operator project."))
    def ascendc_file(self, line: str, cell: str) -> Any:
        given = parse_line(self.ascendc_file, line)
        _write_cell(Path(given.path), cell, self._positions.take().cell_id)
        if not (given.run or given.expect):
            return None
        from hub_kernel_ext.operators.project import project_of

        with expecting_by_option(given.expect):
            if folder := project_of(Path(given.path)):
                self._define_operators(folder, given, Options(choose_backend()))
            return self._then_run(given, None)

    @magic_arguments()
    @argument("folder", metavar="DIR", help=tr("The project: it holds op_host and op_kernel."))
    @argument("--run", metavar="EXPR", help=tr("Evaluate this Python after the build, and display it."))
    @argument("--expect", metavar="KIND", help=tr("The cell demonstrates this finding: fail only if it is absent."))
    @_build_arguments
    @no_var_expand
    @line_magic
    @documented(tr("Build an operator project. Each operator becomes a Python function, named in snake case."))
    def ascendc_op(self, line: str) -> Any:
        given = parse_line(self.ascendc_op, line)
        with expecting_by_option(given.expect):
            self._define_operators(Path(given.folder), given, options_of(given))
            return self._then_run(given, None)

    def _define_operators(self, folder: Path, given: argparse.Namespace, options: Options) -> None:
        from hub_kernel_ext.operators.function import operators_of, usage
        from hub_kernel_ext.operators.project import Project

        def build(options: Options) -> Project:
            project = Project(folder, options)
            # With --run, the call builds just the kernel that it needs.
            for warning in () if given.run else project.build():
                print(warning.text())
            return project

        project, options = built_somewhere(build, options)
        if not given.run:
            built = commas(map(usage, project.host.definitions))
            print(tr("Built {made} ({name}).", made=built, name=options.backend.name), *project.remarks, sep="\n")
        self._namespace.update(operators_of(project, partial(Project, project.folder, options)))

    @line_magic
    @documented(tr("Say which back end is in use, and why."))
    def ascendc_info(self, line: str) -> None:
        print(describe_backend())
