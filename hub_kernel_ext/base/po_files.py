"""Reads translations. Babel takes most of a second to parse a language, so its result is kept in the build cache."""

import gettext
import hashlib
import io
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from struct import error as TruncatedError

from hub_kernel_ext.base.folders import cache_folder


def translations_in(paths: Sequence[Path]) -> gettext.NullTranslations:
    """What has no translation there is English."""
    if not (texts := [path.read_bytes() for path in paths if path.is_file()]):
        return gettext.NullTranslations()
    kept = cache_folder() / "words" / f"{hashlib.sha256(b''.join(texts)).hexdigest()[:24]}.mo"
    with suppress(OSError, ValueError, TruncatedError), open(kept, "rb") as file:
        return gettext.GNUTranslations(file)
    compiled = _compiled(texts)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        (draft := kept.with_suffix(f".{os.getpid()}")).write_bytes(compiled)
        draft.replace(kept)
    return gettext.GNUTranslations(io.BytesIO(compiled))


def _compiled(texts: Sequence[bytes]) -> bytes:
    # English needs none of Babel, and so does not wait for its import.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    first, *others = (read_po(io.StringIO(text.decode("utf-8-sig"))) for text in texts)
    for message in (each for catalogue in others for each in catalogue if each.id):
        first[message.id] = message
    write_mo(compiled := io.BytesIO(), first)
    return compiled.getvalue()
