"""The words for every finding, as data: a TOML file for each kind, more cases under `areas/`, and `terms/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def kinds() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def entry(kind: str) -> dict[str, Any]:
    """The title, severity, account and examples of a kind, with all its cases. All is in English."""
    found = _read(FOLDER / f"{kind}.toml")
    cases = found.setdefault("cases", {})
    for code, words in _merged("areas").items():
        if code.startswith(f"{kind}."):
            cases[code.removeprefix(f"{kind}.")] = words
    return found


def severity_of(code: str) -> Any:
    """That of its kind, unless the case has its own."""
    return "warning" if is_tolerated(code) else _stated_severity(code)


def is_tolerated(code: str) -> bool:
    """A fault that shipped kernels get away with. It is a warning, except in an answer to an exercise."""
    return bool(_stated_severity(code) == "tolerated")


def _stated_severity(code: str) -> Any:
    kind, _, case = code.partition(".")
    return entry(kind)["cases"].get(case, {}).get("severity", entry(kind)["severity"])


def terms() -> dict[str, str]:
    """The phrases that a finding's values may be, such as "a null pointer"."""
    return _merged("terms")


@cache
def _merged(folder: str) -> dict[str, Any]:
    tables = map(_read, sorted((FOLDER / folder).glob("*.toml")))
    return {name: words for table in tables for name, words in table.items()}


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
