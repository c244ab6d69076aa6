"""The chips. Each folder beside this file describes a family: one architecture, and its models."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import msgspec

from ascendc_sim.chips.description import Design, Model

DEFAULT_SOC = "Ascend910B1"
_FILES = ("chip.toml", "dtypes.toml", "not_simulated.txt", "of_other_chips.txt")


class Family:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        paths = (folder / name for name in _FILES)
        self._files = {path.name: path.read_text(encoding="utf-8") for path in paths if path.exists()}
        self._tables = tomllib.loads(self._files["chip.toml"])
        self.title: str = self._tables.pop("title")
        self.architecture: str = self._tables.pop("architecture")  # bisheng's --npu-arch
        self.pattern: str = self._tables.pop("pattern")  # that its models' names begin with
        self.operator_names: tuple[str, ...] = tuple(self._tables.pop("operator_names"))  # as AddConfig takes them
        # Of the folders archNN in an operator project, those that are for it.
        self.source_folders: tuple[str, ...] = tuple(self._tables.pop("source_folders", ()))
        self.name: str = self._tables.get("name", self.title)
        # Without any, bisheng compiles for it and the simulator does not have it.
        self.models = msgspec.convert(self._tables.get("models", ()), tuple[Model, ...])

    @property
    def text(self) -> str:
        """The whole description, for cache keys."""
        return "".join(self._files.values())

    @cached_property
    def design(self) -> Design:
        names = {key: self._files[f"{key}.txt"].split() for key in ("not_simulated", "of_other_chips")}
        return msgspec.convert({**self._tables, **names, "dtypes": tomllib.loads(self._files["dtypes.toml"])}, Design)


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


@cache
def simulated_chips() -> dict[str, Chip]:
    return {name: Chip(name, family, model) for family in families() for model in family.models for name in model.names}
