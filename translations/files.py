"""Writes a .po file. It has no dates or line numbers, so it changes only when its words do."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import generate_po

_HEADER = """msgid ""
msgstr ""
"Language: {catalog.locale}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {catalog.plural_forms}\\n"

"""


def write(catalog: Catalog, path: Path) -> None:
    for message in catalog:
        message.flags &= {"fuzzy"}
    lines = generate_po(catalog, width=0, omit_header=True, ignore_obsolete=True, include_previous=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_HEADER.format(catalog=catalog) + "".join(lines).rstrip() + "\n", encoding="utf-8")
