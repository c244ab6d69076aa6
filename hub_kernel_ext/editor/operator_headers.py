"""The `aclnn_*.h` of a project that `--op` names. Making them builds its host side, so another process does that."""

import os
import sys
from functools import lru_cache
from pathlib import Path

from hub_kernel_ext.base.paths import PACKAGE
from hub_kernel_ext.toolchain.tools import run_tool


def header_folder(project: Path) -> Path | None:
    """None while the project does not build."""
    project = project.resolve()
    files = sorted(path for pattern in ("*.cpp", "op_host/**/*") for path in project.glob(pattern) if path.is_file())
    versions = tuple((path, path.stat().st_mtime_ns) for path in files)
    folder = _built(project, versions) if files else None
    if folder and not folder.is_dir():
        _built.cache_clear()
        return _built(project, versions)
    return folder


@lru_cache(maxsize=8)
def _built(project: Path, _versions: object) -> Path | None:
    paths = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-P", "-m", __name__, str(project)]
    succeeded, output = run_tool(command, {**os.environ, "PYTHONPATH": paths}, patience=5)
    return Path(output.splitlines()[-1]) if succeeded and output else None


if __name__ == "__main__":
    from hub_kernel_ext.backends import simulator
    from hub_kernel_ext.operators.project import Project
    from hub_kernel_ext.toolchain.build import Options

    print(Project(Path(sys.argv[1]), Options(simulator())).package.include)
