"""Makes the folder that an answer is graded in, from several that lie over one another."""

import os
import shutil
from pathlib import Path

from hub_kernel_ext.classroom.unpacking import MOST_FILE_BYTES


def fill_from(source: Path, folder: Path) -> None:
    """Copies what `folder` does not have yet."""
    for parent, _, names in os.walk(source):
        target = folder / Path(parent).relative_to(source)
        if target.is_file():
            continue
        target.mkdir(parents=True, exist_ok=True)
        for path in (Path(parent, name) for name in names):
            if path.is_file() and path.stat().st_size <= MOST_FILE_BYTES and not (target / path.name).exists():
                shutil.copy(path, target / path.name)


class Snapshot:
    """The files and the current folder of a running notebook, as one of its cells found them."""

    def __init__(self, folder: str | Path) -> None:
        self.files, self._current = Path(folder, "files"), Path(folder, "current")

    def take(self, root: str) -> None:
        fill_from(Path(root), self.files)
        self._current.write_bytes(os.fsencode(Path.cwd().relative_to(Path(root).resolve())))

    @property
    def current_folder(self) -> str | None:
        """None unless the notebook got as far as this cell."""
        return os.fsdecode(self._current.read_bytes()) if self._current.exists() else None
