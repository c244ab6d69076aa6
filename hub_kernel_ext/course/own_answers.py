"""Gives a learner's passing answer back as kernels, so that a later lesson can build on it."""

from pathlib import Path
from types import SimpleNamespace

from hub_kernel_ext.backends import choose_backend, of_family
from hub_kernel_ext.course.exercise import find_exercise
from hub_kernel_ext.course.passes import passing_answers, standing
from hub_kernel_ext.course.trials import build_answer
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


def load_answer(exercise: str) -> SimpleNamespace | None:
    """Builds your latest passing answer to an exercise. Its kernels or operators are attributes.

    None if this workspace has no such answer. Raises CompileError if it no longer builds.
    """
    found = find_exercise(exercise)
    if found.id not in standing().done:
        return None
    source, flags = passing_answers(found)[0]
    defines, folders = ([flag[2:] for flag in flags if flag.startswith(option)] for option in ("-D", "-I"))
    options = Options(of_family(choose_backend(), found.manifest.soc), defines, list(map(Path, folders)))
    built = build_answer(found, SourceFile.of_cell(source), options, own_files=True)
    return SimpleNamespace(**built.kernels, **built.operators)
