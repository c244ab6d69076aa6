"""What a project's CMake files say, read without running them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.toolchain.sources import read_source

VARIABLE = re.compile(r"\$\{(\w+)\}")

_COMMAND = re.compile(r"\b(\w+)[ \t]*\(([^()]*)\)")
_KEYWORDS = {
    *("SRC", "PACKAGE", "OUT_DIR", "COMPILE_OPTIONS", "LINK_OPTIONS", "OPTIONS", "JOBS", "JOIN_OP_DEF"),
    *("OP_NAME", "COMPUTE_UNIT"),
}
_KERNEL_SCRIPTS = ("CMakeLists.txt", "op_host/CMakeLists.txt", "op_kernel/CMakeLists.txt")
_KERNEL_COMMANDS = ("add_ops_compile_options", "npu_op_kernel_options")
_AUTO_SYNC = re.compile(r"--cce-auto-sync(?:=(on|off))?")


def commands(root: Path, scripts: Sequence[str]) -> Iterator[tuple[str, list[str], Path]]:
    """Each with its script's folder, and with the variables that the scripts set themselves expanded."""
    variables: dict[str, list[str]] = {}

    def expanded(word: str) -> list[str]:
        variable = VARIABLE.fullmatch(word)
        return variables.get(variable[1], [word]) if variable else [word]

    for path in filter(Path.is_file, map(root.joinpath, scripts)):
        for command, arguments in _COMMAND.findall(re.sub(r"#.*", "", read_source(path))):
            words = [each for word in re.findall(r'[^\s";]+', arguments) for each in expanded(word)]
            match command.lower(), words:
                case ("set", [name, *values]) | ("file", ["GLOB" | "GLOB_RECURSE", name, *values]):
                    variables[name] = list(dict.fromkeys(values))
                case "list", ["APPEND", name, *values]:
                    variables[name] = list(dict.fromkeys([*variables.get(name, ()), *values]))
                case "aux_source_directory", [directory, name]:
                    variables[name] = [*variables.get(name, ()), f"{directory}/*"]
                case other, _:
                    yield other, words, path.parent


def values_after(keyword: str, words: list[str]) -> list[str]:
    following = words[words.index(keyword) + 1 :] if keyword in words else []
    return list(takewhile(lambda word: word not in _KEYWORDS, following))


def folders_among(words: Sequence[str], script_folder: Path, root: Path) -> list[Path]:
    """Those that exist. The rest are keywords, or CANN's own."""
    known = {"CMAKE_SOURCE_DIR": root, "PROJECT_SOURCE_DIR": root}
    known |= {"CMAKE_CURRENT_SOURCE_DIR": script_folder, "CMAKE_CURRENT_LIST_DIR": script_folder}
    paths = (script_folder / VARIABLE.sub(lambda found: str(known.get(found[1], found[0])), word) for word in words)
    return [path.resolve() for path in paths if path.is_dir()]


def include_folders(root: Path, scripts: Sequence[str]) -> list[Path]:
    return [
        folder
        for command, words, here in commands(root, scripts)
        if command in ("include_directories", "target_include_directories")
        for folder in folders_among(words, here, root)
    ]


@dataclass
class KernelOptions:
    defines: list[str] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    auto_sync: bool | None = None


def kernel_options(root: Path, other_operators: set[str], unit: str) -> KernelOptions:
    """Without those for another of the project's operators, or for another chip than `unit`."""
    found = KernelOptions()
    for command, words, here in commands(root, _KERNEL_SCRIPTS):
        if command not in _KERNEL_COMMANDS or not other_operators.isdisjoint(words):
            continue
        if (chips := values_after("COMPUTE_UNIT", words)) and not any(each.lower().startswith(unit) for each in chips):
            continue
        found.defines += [word[2:] for word in words if word.startswith("-D") and "${" not in word]
        found.folders += folders_among([word[2:] for word in words if word.startswith("-I")], here, root)
        for setting in filter(None, map(_AUTO_SYNC.fullmatch, words)):
            found.auto_sync = setting[1] != "off"
    return found


def preset_units(root: Path) -> list[str]:
    """The chips that the project is set to build for."""
    with suppress(UsageError, ValueError, LookupError, TypeError, AttributeError):
        presets = json.loads(read_source(root / "CMakePresets.json"))["configurePresets"]
        units = presets[0]["cacheVariables"]["ASCEND_COMPUTE_UNIT"]
        return str(units["value"] if isinstance(units, dict) else units).lower().split(";")
    return []
