"""The operator project around an exercise's cell: the course's files, and the learner's own where those exist."""

from pathlib import Path

from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.course.exercise import Exercise


def place_of_cell(exercise: Exercise, *, own_files: bool) -> Path:
    """The file that the cell stands for, in the project that is to be built."""
    from hub_kernel_ext.operators.project import project_of

    manifest = exercise.manifest
    path = (exercise.folder / str(manifest.stands_for)).resolve()
    course = project_of(path)
    if not (own_files and manifest.own_project and course):
        return path
    cell = path.relative_to(course).as_posix()
    own = _sources_in(Path(manifest.own_project).absolute())
    own = {name: file for name, file in own.items() if name not in (cell, *manifest.course_files)}
    if not own:
        return path
    files = {name: file for name, file in (_sources_in(course) | own).items() if name != cell}

    # Links, so that a finding names the learner's own file.
    def link(folder: Path) -> None:
        (folder / course.name / cell).parent.mkdir(parents=True)
        for name, file in files.items():
            (folder / course.name / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / course.name / name).symlink_to(file)

    versions = sorted((name, file, file.stat().st_size, file.stat().st_mtime_ns) for name, file in files.items())
    return store(f"project-{digest(cell, versions)}", link) / course.name / cell


def _sources_in(project: Path) -> dict[str, Path]:
    found = (path for pattern in ("*", "op_*/**/*") for path in project.glob(pattern) if path.is_file())
    named = {path.relative_to(project).as_posix(): path for path in found}
    return {name: path for name, path in named.items() if "/." not in f"/{name}"}
