"""A run as a file: one line of JSON, with a version and a checksum. Reading it builds records, and runs nothing."""

import hashlib
import json
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.storage import JsonOutput
from hub_kernel_ext.base.words import tr, tr_later
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import RunRecord

_FORMAT, _VERSION = "ascendc-hub run", 1
MOST_BYTES = 128 << 20
_FILE = JsonOutput(
    tr_later("This would overwrite {path}, which is not a saved run. Choose another name."),
    ("format", "version", "run"),
)


def save_record(run: RunRecord, path: Path) -> None:
    fields = {name: getattr(run, name) for name in RunRecord.__struct_fields__}
    # Codes outlive a change of language, and words outlive a change of the catalogue.
    fields["findings"] = [replace(each, saved_wording=each.wording()) for each in run.findings]
    content = msgspec.to_builtins(fields)
    # Not msgspec's JSON, which has no NaN, and refuses a file name that is not UTF-8.
    text = json.dumps({"format": _FORMAT, "version": _VERSION, "checksum": _checksum(content), "run": content})
    _check_size(len(text) + 1, path)
    _FILE.write(path, f"{text}\n".encode())


def load_record(path: Path) -> RunRecord:
    """Raises UsageError, saying what is wrong with the file."""
    match _read(path):
        case {"format": str(name), "version": int(version)} if name == _FORMAT and version > _VERSION:
            raise UsageError(tr("{path} was saved by a newer ascendc-hub. Upgrade to open it.", path=path))
        case {"format": str(name), "version": 1, "checksum": checksum, "run": content} if name == _FORMAT:
            if checksum != _checksum(content):
                raise damaged(path, tr("its contents have changed since it was saved"))
            try:
                run = msgspec.convert(content, RunRecord)
            except (msgspec.ValidationError, RecursionError) as error:
                raise damaged(path, str(error)) from None
            run.findings = list(map(_in_todays_words, run.findings))
            return run
        case {"format": str(name)} if name == _FORMAT:
            raise damaged(path, tr("a part of it is missing"))
    raise UsageError(tr("{path} is not a saved run. `run.save(path)` writes one.", path=path))


def damaged(path: Path, why: str) -> UsageError:
    return UsageError(tr("{path} is damaged: {why}. Ask for it to be saved and sent again.", path=path, why=why[:200]))


def _read(path: Path) -> Any:
    try:
        if not stat.S_ISREG((status := path.stat()).st_mode):
            raise UsageError(tr("{path} is not a file.", path=path))
        _check_size(status.st_size, path)
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from error
    except (ValueError, RecursionError) as error:
        raise UsageError(tr("{path} is damaged, or is not a saved run: {why}.", path=path, why=error)) from None


def _check_size(size: int, path: Path) -> None:
    if size > MOST_BYTES:
        raise UsageError(
            tr(
                "{path}: a saved run may have {most:,} bytes, and this has {size:,}.",
                path=path,
                most=MOST_BYTES,
                size=size,
            )
        )


def _checksum(content: Any) -> str:
    """Of the values, so that a tool which lays the JSON out afresh does no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _in_todays_words(saved: Finding) -> Finding:
    with suppress(KeyError, ValueError, TypeError):
        (finding := replace(saved, saved_wording=None)).wording()
        return finding
    return saved
