"""The chips. Each folder beside this file describes a family: one architecture, and its models."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from ascendc_sim.chips.description import Design, Model

DEFAULT_SOC = "Ascend910B1"
OWN_NAMES = "own_names.txt"  # those that its headers declare and the default chip's do not; api_table writes it
_TAKEN_WHOLE = ("macros", "on_cube_cores", "calls")


class Family:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = (path for pattern in ("*.toml", "*.txt") for path in sorted(folder.glob(pattern)))
        self._files = {path.name: path.read_text(encoding="utf-8") for path in paths}
        self._tables = tomllib.loads(self._files["chip.toml"])
        # A family that is `like` another says only what differs, down to single keys of a table.
        self._base = Family(folder.with_name(self._tables.pop("like"))) if "like" in self._tables else None
        self.title: str = self._tables.pop("title")
        self.architecture: str = self._tables.pop("architecture")  # bisheng's --npu-arch
        self.pattern: str = self._tables.pop("pattern")  # that its models' names begin with
        self.operator_names: tuple[str, ...] = tuple(self._tables.pop("operator_names"))  # as AddConfig takes them
        # Of the folders archNN in an operator project, those that are for it.
        self.source_folders: tuple[str, ...] = tuple(self._tables.pop("source_folders", ()))
        # How the paths of the headers that no other family has begin.
        self.own_headers: tuple[str, ...] = tuple(self._tables.pop("own_headers", ()))
        self.first_release: str | None = self._tables.pop("first_release", None)  # of CANN, that compiles for it
        self.name: str = self._tables.get("name", self.title)
        # Without any, bisheng compiles for it and the simulator does not have it.
        self.models = msgspec.convert(self._tables.get("models", ()), tuple[Model, ...])

    @property
    def soc(self) -> str:
        """The name of a model, to suggest for --soc."""
        return self.models[0].names[0]

    @cached_property
    def own_names(self) -> frozenset[str]:
        return frozenset(self._files.get(OWN_NAMES, "").split())

    @property
    def text(self) -> str:
        """The whole description, for cache keys."""
        return "".join(self._files.values()) + (self._base.text if self._base else "")

    @cached_property
    def design(self) -> Design:
        return msgspec.convert(self._facts(), Design)

    def _facts(self) -> dict[str, Any]:
        facts = self._base._facts() if self._base else {}
        dtypes = tomllib.loads(self._files.get("dtypes.toml", ""))
        if lacking := dtypes.pop("without", None):
            facts["dtypes"] = {name: _without(lacking, table) for name, table in facts["dtypes"].items()}
        names = {key: self._files.get(f"{key}.txt", "").split() for key in ("not_simulated", "of_other_chips")}
        # What it has and we do not simulate is no longer a name of other chips.
        names["of_other_chips"] += set(facts.get("of_other_chips", ())) - set(names["not_simulated"])
        names["not_simulated"] += facts.get("not_simulated", ())
        names = {key: [name for name in listed if name not in self.own_names] for key, listed in names.items()}
        own = {**self._tables, **names, "dtypes": dtypes}
        # A part of the chip may have a file to itself, with more keys for the same tables.
        for name, text in self._files.items():
            if name.endswith(".toml") and name not in ("chip.toml", "dtypes.toml"):
                own = _overlaid(own, tomllib.loads(text))
        return _overlaid(facts, own)


def _without(dtype: str, table: dict[str, str]) -> dict[str, str]:
    return {call: " ".join(each for each in listed.split() if dtype not in each) for call, listed in table.items()}


def _overlaid(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    shared = (key for key, value in own.items() if isinstance(value, dict) and key in base and key not in _TAKEN_WHOLE)
    return {**base, **own, **{key: _overlaid(base[key], own[key]) for key in shared}}


@dataclass(frozen=True)
class Chip:
    """A model that the simulator has."""

    name: str
    family: Family
    model: Model


@cache
def families() -> list[Family]:
    return [Family(path.parent) for path in sorted(Path(__file__).parent.glob("*/chip.toml"))]


def family_of(soc: str) -> Family | None:
    return next((family for family in families() if re.match(family.pattern, soc, re.IGNORECASE)), None)


def family_with_header(path: str) -> Family | None:
    """The one that alone has it."""
    return next((family for family in families() if path.startswith(family.own_headers)), None)


def is_header_of_others(path: str, family: Family) -> bool:
    return family_with_header(path) not in (None, family)


@cache
def simulated_chips() -> dict[str, Chip]:
    return {name: Chip(name, family, model) for family in families() for model in family.models for name in model.names}
