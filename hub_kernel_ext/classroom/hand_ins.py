"""Sorts what a class hands in by learner: each has a folder, a zip file or a notebook."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.classroom.entries import Entry, entries_of_folder, entries_of_zip
from hub_kernel_ext.classroom.unpacking import Unpacker, first_few
from hub_kernel_ext.course.exercise import all_notebooks

_OUR_REPORTS = re.compile(r"marks\.(csv|html)(\.bak\d*)?")
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(eq=False)
class HandIn:
    learner: str
    origin: str  # its name in the class's folder
    folder: Path  # our copy of its files
    notebooks: list[PurePosixPath]
    problems: list[str]


@dataclass
class Intake:
    hand_ins: list[HandIn] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # that are no one learner's


def take_in(source: Path, scratch: Path, zip_encoding: str | None) -> Intake:
    """`source` is the class's folder, or a zip file of it."""
    try:
        b"a".decode(zip_encoding or "utf-8", "replace")
    except LookupError:
        raise UsageError(
            tr("--zip-encoding takes an encoding, such as big5, not {zip_encoding!r}.", zip_encoding=zip_encoding)
        ) from None
    if source.is_dir():
        return _sorted_out(source, list(entries_of_folder(source)), scratch, zip_encoding)
    if not (source.is_file() and source.suffix.lower() == ".zip"):
        raise UsageError(tr("{source} is not a folder or a zip file.", source=source))
    try:
        with ZipFile(source) as archive:
            entries = _unwrapped(list(entries_of_zip(archive, zip_encoding)), source.stem)
            return _sorted_out(source, entries, scratch, zip_encoding)
    except (BadZipFile, NotImplementedError, UnicodeError) as error:
        raise UsageError(tr("{source} is not a readable zip file: {error}.", source=source, error=error)) from error


def _unwrapped(entries: list[Entry], zip_name: str) -> list[Entry]:
    """Zipping the class's folder puts all inside that folder. So does a class of one, which must keep its name."""
    if len(tops := {each.path.parts[0] for each in entries}) != 1:
        return entries
    top = tops.pop()
    inner = [each.below(top) for each in entries if len(each.path.parts) > 1]
    holders = {each.path.parts[0] for each in inner if each.may_hold_answers}
    is_one_learners = not holders or holders & {path.name for path in all_notebooks()}
    return inner if not is_one_learners and (len(holders) > 1 or top == zip_name) else entries


def _sorted_out(source: Path, entries: list[Entry], scratch: Path, zip_encoding: str | None) -> Intake:
    if not any(each.may_hold_answers for each in entries):
        raise UsageError(
            tr("{source} holds no notebooks. It should have a folder, zip or notebook for each learner.", source=source)
        )
    by_origin: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_origin[entry.path.parts[0]].append(entry)
    intake, strays = Intake(), []
    for number, (origin, own) in enumerate(sorted(by_origin.items())):
        is_folder = any(each.is_folder or len(each.path.parts) > 1 for each in own)
        if not origin.startswith((".", "/")) and (is_folder or own[0].may_hold_answers):
            intake.hand_ins.append(_unpacked(origin, own, is_folder, scratch / str(number), zip_encoding))
        elif not _OUR_REPORTS.fullmatch(origin):
            strays += [each.path for each in own if not each.is_folder]
    _note_namesakes(intake.hand_ins)
    if strays:
        intake.problems.append(tr("Did not read {strays}: in no learner's folder", strays=first_few(strays)))
    if len(intake.hand_ins) == 1 and (only := intake.hand_ins[0].origin).lower().endswith(".zip"):
        intake.problems.append(
            tr("{only} was read as one learner's. If it holds the class, mark that file itself", only=only)
        )
    if any(_UNDECODED.search(str(name)) for each in intake.hand_ins for name in (each.origin, *each.notebooks)):
        intake.problems.append(tr("Some names are garbled. Leave zip files packed, and give their --zip-encoding"))
    return intake


def _unpacked(origin: str, entries: list[Entry], is_folder: bool, folder: Path, zip_encoding: str | None) -> HandIn:
    folder.mkdir(parents=True)
    unpacker = Unpacker(folder, zip_encoding)
    # An entry with a fault keeps its whole path, since it may be the learner's folder itself.
    unpacker.unpack((each.below(origin) if is_folder and not each.fault else each) for each in entries)
    name = origin if is_folder else PurePosixPath(origin).stem.removesuffix(".tar")
    problems = unpacker.problems + (
        [] if unpacker.notebooks else [tr("{origin} gave no notebook to mark", origin=origin)]
    )
    return HandIn(name, origin, folder, sorted(unpacker.notebooks), problems)


def _note_namesakes(hand_ins: list[HandIn]) -> None:
    by_name: dict[str, list[HandIn]] = defaultdict(list)
    for each in hand_ins:
        by_name[unicodedata.normalize("NFKC", each.learner).casefold().strip()].append(each)
    for alike in by_name.values():
        origins = first_few(each.origin for each in alike)
        for each in alike if len(alike) > 1 else ():
            is_shared = sum(other.learner == each.learner for other in alike) > 1
            outcome = tr("share a row, where the best answer counts") if is_shared else tr("each have a row")
            each.problems.append(
                tr("{origins} have the same learner's name. They {outcome}", origins=origins, outcome=outcome)
            )
