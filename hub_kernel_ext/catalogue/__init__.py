"""The words for every finding, as data: a TOML file for each kind, and more cases under `areas/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


def kinds() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def entry(kind: str) -> dict[str, Any]:
    """The title, severity, account and examples of a kind, with all its cases."""
    found = tomllib.loads((_FOLDER / f"{kind}.toml").read_text(encoding="utf-8"))
    cases = found.setdefault("cases", {})
    for code, words in _cases_of_areas().items():
        if code.startswith(f"{kind}."):
            cases[code.removeprefix(f"{kind}.")] = words
    return found


@cache
def _cases_of_areas() -> dict[str, Any]:
    tables = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("areas/*.toml")))
    return {code: words for table in tables for code, words in table.items()}
