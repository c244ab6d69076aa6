"""The line magics of the course. Their modules load on first use, to keep `%load_ext` quick."""

from IPython.core.magic import Magics, line_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments
from IPython.display import display

from hub_kernel_ext.base.words import documented, tr
from hub_kernel_ext.notebook.magics import parse_line


@magics_class
class CourseMagics(Magics):
    @magic_arguments()
    @argument("id", help=tr("As in the cell's --exercise."))
    @argument("--hint", type=int, metavar="N", help=tr("Show this hint."))
    @argument("--starter", dest="wanted", action="store_const", const="starter", help=tr("Get the starter back."))
    @argument("--solution", dest="wanted", action="store_const", const="solution", help=tr("Show why it works, too."))
    @argument(
        "--mine", dest="wanted", action="store_const", const="mine", help=tr("Get your last passing answer back.")
    )
    @argument("--best", dest="wanted", action="store_const", const="best", help=tr("Get your quickest answer back."))
    @argument("--back", type=int, default=0, metavar="N", help=tr("With --mine: go back this many answers."))
    @no_var_expand
    @line_magic
    @documented(tr("Show an exercise's task or a hint, or put its starter, its solution or your answer in a new cell."))
    def ascendc_exercise(self, line: str) -> None:
        from hub_kernel_ext.course.exercise import exercise_cell, find_exercise
        from hub_kernel_ext.course.pages import exercise_help

        given = parse_line(self.ascendc_exercise, line)
        exercise = find_exercise(given.id)
        words, answer = exercise_help(exercise, given.hint, given.wanted, given.back)
        display({"text/markdown": words, "text/plain": words}, raw=True)
        if answer is not None and self.shell is not None:
            self.shell.set_next_input(exercise_cell(exercise, *answer), replace=False)

    @line_magic
    @documented(tr("Show which exercises are passed, and which is next."))
    def ascendc_progress(self, line: str) -> None:
        from hub_kernel_ext.course.pages import progress_bundle
        from hub_kernel_ext.course.passes import standing

        display(progress_bundle(standing()), raw=True)
