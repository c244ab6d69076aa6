"""Shortens the start of our own processes."""

import sys


def skip_iri_grammars() -> None:
    """nbformat imports jsonschema, which spends seconds on this optional package. No notebook's schema needs it."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
