"""The magics: thin layers over building, running and grading."""

import argparse
import shlex
from contextlib import nullcontext
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError as MagicUsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments
from IPython.display import display

from hub_kernel_ext.backends import BACKEND_NAMES, choose_backend, describe_backend
from hub_kernel_ext.cell_files import write_cell_file
from hub_kernel_ext.cells import build_cell
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.expecting import expecting
from hub_kernel_ext.limits import timeout_option
from hub_kernel_ext.runtime.kernel import Kernel
from hub_kernel_ext.runtime.program import run_program
from hub_kernel_ext.runtime.run import Run, finish
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


def parse_line(magic: Any, line: str) -> argparse.Namespace:
    try:
        return magic.parser.parse_args(shlex.split(line))  # type: ignore[no-any-return]
    except (MagicUsageError, ValueError) as error:
        raise UsageError(f"{magic.__name__}: {error}. Run `%%{magic.__name__}?` to see the options.") from None


@magics_class
class AscendcMagics(Magics):
    @property
    def _namespace(self) -> dict[str, Any]:
        assert self.shell is not None
        namespace: dict[str, Any] = self.shell.user_ns
        return namespace

    @magic_arguments()
    @argument("--run", metavar="EXPR", help="Evaluate this Python after the build, and display it.")
    @argument("--exercise", metavar="ID", help="Grade the cell. An unsolved exercise shows its verdict.")
    @argument("--expect", metavar="KIND", help="The cell demonstrates this finding: fail only if it is absent.")
    @argument("--op", action="append", default=[], metavar="DIR", help="Let the cell call this operator project.")
    @argument("--backend", choices=BACKEND_NAMES, help="Default auto: the NPU where one works.")
    @argument("--soc", metavar="NAME", help="The chip. Default Ascend910B1.")
    @argument("--timeout", metavar="S", help="Stop a run after this many seconds. Default 30.")
    @argument("-D", dest="defines", action="append", default=[], metavar="NAME[=VALUE]", help="Define a macro.")
    @argument("-I", dest="folders", action="append", default=[], metavar="DIR", help="Look for includes here.")
    @no_var_expand
    @cell_magic
    def ascendc(self, line: str, cell: str) -> Any:
        """Build a cell of Ascend C.

        A cell with `main` is run as a program, and one with `TORCH_LIBRARY` adds its operators to `torch.ops`.
        Otherwise each `__global__` function becomes a Python kernel of the same name:
        `kernel[blocks](*arguments)` launches it.
        """
        given, main = parse_line(self.ascendc, line), SourceFile.of_cell(cell)
        self._release_dropped_results()
        with expecting(given.expect) if given.expect else nullcontext():
            if given.exercise:
                return self._grade(given, main)
            return self._then_run(given, self._build(given, main))

    def _release_dropped_results(self) -> None:
        """IPython drops its oldest results from `Out`, but keeps a second reference to each for ever."""
        assert self.shell is not None
        hidden = self.shell.user_ns_hidden
        for name in [name for name in hidden.keys() - self._namespace.keys() if name.removeprefix("_").isdigit()]:
            del hidden[name]

    def _then_run(self, given: argparse.Namespace, result: object) -> Any:
        if given.run and result is not None:
            display(result)
        return self._evaluate(given.run) if given.run else result

    def _options(self, given: argparse.Namespace) -> Options:
        timeout = timeout_option(given.timeout)
        return Options(
            choose_backend(given.backend, given.soc),
            given.defines,
            list(map(Path, given.folders)),
            timeout,
            operators=list(map(Path, given.op)),
        )

    def _build(self, given: argparse.Namespace, main: SourceFile) -> Run | None:
        """Runs a program, or defines a cell's kernels."""
        sources = None
        try:
            options = self._options(given)
            sources = options.sources_of(main)
            built = build_cell(sources, options)
        except BaseException:
            self._retire_kernels_of(sources.learner_files if sources else [main])
            raise
        if built.program:
            return finish(run_program(built.program))
        self._namespace.update(built.kernels)
        if not given.run:
            made = (
                built.extension or ", ".join(built.kernels) or "the cell, which has no __global__ function and no main"
            )
            print(f"Built {made} ({options.backend.name}).")
        return None

    def _grade(self, given: argparse.Namespace, main: SourceFile) -> Any:
        from hub_kernel_ext.course import exercise, grading, passes

        verdict = grading.grade(exercise.find_exercise(given.exercise), main, self._options(given))
        passes.save_pass(verdict, main.text.removeprefix("\n"))
        if verdict.built is None:
            self._retire_kernels_of([main])
            return verdict
        self._namespace.update({**verdict.built.kernels, **verdict.built.operators})
        return self._then_run(given, verdict)

    def _retire_kernels_of(self, files: list[SourceFile]) -> None:
        """Broken source has no outline to trust, so any `void name` counts."""
        for file in files:
            for before, token in pairwise(file.outline.code):
                if before.text == "void" and isinstance(old := self._namespace.get(token.text), Kernel):
                    old._retire()

    def _evaluate(self, expression: str) -> Any:
        try:
            code = compile(expression.strip(), "--run", "eval")
        except SyntaxError as error:
            raise UsageError(f"--run takes one Python expression, and {expression!r} is not: {error.msg}.") from None
        return eval(code, self._namespace)

    @magic_arguments()
    @argument("path", help="Where to write, from the notebook's folder.")
    @argument("--run", metavar="EXPR", help="Evaluate this Python afterwards. It can call the file's operator.")
    @argument("--expect", metavar="KIND", help="The cell demonstrates this finding: fail only if it is absent.")
    @no_var_expand
    @cell_magic
    def ascendc_file(self, line: str, cell: str) -> Any:
        """Write the cell to a header, or to a file of an operator project."""
        given = parse_line(self.ascendc_file, line)
        print(write_cell_file(Path(given.path), cell))
        if not (given.run or given.expect):
            return None
        from hub_kernel_ext.operators.project import project_of

        with expecting(given.expect) if given.expect else nullcontext():
            if folder := project_of(Path(given.path)):
                self._define_operators(folder, given, backend=None, soc=None, timeout=None)
            return self._then_run(given, None)

    @magic_arguments()
    @argument("folder", metavar="DIR", help="The project: it holds op_host and op_kernel.")
    @argument("--run", metavar="EXPR", help="Evaluate this Python after the build, and display it.")
    @argument("--expect", metavar="KIND", help="The cell demonstrates this finding: fail only if it is absent.")
    @argument("--backend", choices=BACKEND_NAMES, help="Default auto: the NPU where one works.")
    @argument("--soc", metavar="NAME", help="The chip. Default Ascend910B1.")
    @argument("--timeout", metavar="S", help="Stop a call after this many seconds. Default 30.")
    @no_var_expand
    @line_magic
    def ascendc_op(self, line: str) -> Any:
        """Build an operator project. Each operator becomes a Python function, named in snake case."""
        given = parse_line(self.ascendc_op, line)
        with expecting(given.expect) if given.expect else nullcontext():
            self._define_operators(Path(given.folder), given, given.backend, given.soc, given.timeout)
            return self._then_run(given, None)

    def _define_operators(
        self, folder: Path, given: argparse.Namespace, backend: str | None, soc: str | None, timeout: str | None
    ) -> None:
        from hub_kernel_ext.operators.function import operators_of, usage
        from hub_kernel_ext.operators.project import Project

        options = Options(choose_backend(backend, soc), timeout=timeout_option(timeout))
        project = Project(folder, options)
        # With --run, the call builds just the kernel that it needs.
        if not given.run:
            project.build()
            built = ", ".join(map(usage, project.host.definitions))
            print(f"Built {built} ({options.backend.name}).", *project.remarks, sep="\n")
        self._namespace.update(operators_of(project, partial(Project, project.folder, options)))

    @line_magic
    def ascendc_info(self, line: str) -> None:
        """Say which back end is in use, and why."""
        print(describe_backend())
