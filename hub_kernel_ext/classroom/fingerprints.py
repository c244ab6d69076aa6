"""Everything that a mark depends on, so that a saved one is reused only while it is still true."""

import hashlib
import os
import sys
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.base.language import language
from hub_kernel_ext.base.paths import KERNELS, PACKAGE
from hub_kernel_ext.classroom.plan import Plan
from hub_kernel_ext.course.exercise import all_exercises
from hub_kernel_ext.toolchain.backend import Backend

_SETTINGS = ("ASCEND", "ATVC_", "ATVOSS_", "ASDSIP_", "CXX", "CPATH", "CPLUS_INCLUDE_PATH", "PYTHONPATH")


def _contents(root: Path, paths: Iterable[Path]) -> list[tuple[str, bytes | None]]:
    return [
        (str(path.relative_to(root)), hashlib.sha256(path.read_bytes()).digest() if path.is_file() else None)
        for path in sorted(paths)
        if "__pycache__" not in path.parts
    ]


def of_installation(backend: Backend) -> str:
    """This release, the exercises with the files that they share, the toolkit and the Python packages."""
    exercises = all_exercises()
    lessons = {exercise.folder.parent for exercise in exercises}
    trees = sorted({PACKAGE, KERNELS, *lessons})
    return digest(
        [_contents(tree, tree.rglob("*")) for tree in trees],
        [_contents(root, filter(Path.is_file, root.iterdir())) for root in sorted({each.parent for each in lessons})],
        (backend.name, backend.soc, backend.fingerprint, language()),
        (sys.version, sorted(f"{each.name} {each.version}" for each in distributions())),
        [exercise.missing_packages for exercise in exercises],
        sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS)),
    )


def of_hand_in(plan: Plan) -> str:
    """The notebook and every file that came with it. The learner's other notebooks count if it may run them."""
    folder = plan.hand_in.folder
    code = "\n".join(cell.source for cell in plan.notebook.cells if cell.cell_type == "code")
    runs_others = "ipynb" in code or "%run" in code
    others = set() if runs_others else {folder / path for path in plan.hand_in.notebooks if path != plan.path}
    return digest(_contents(folder, set(folder.rglob("*")) - others), plan.attempts)
