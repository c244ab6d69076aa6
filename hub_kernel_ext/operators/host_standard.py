"""The C++ standard with which CANN compiles each file of a project's op_host.

Its code generator compiles them as C++11, outside CMake's targets. So CMAKE_CXX_STANDARD changes nothing, and only
the generator's own options can raise it.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path

from hub_kernel_ext.toolchain.operator_definition import OPERATOR_HOST_STANDARD
from hub_kernel_ext.toolchain.sources import read_source

# g++'s own default, for a file that the generator does not compile.
MODERN_STANDARD = "c++17"

_SCRIPTS = ("cmake/func.cmake", "CMakeLists.txt", "op_host/CMakeLists.txt")
_COMMAND = re.compile(r"\b(\w+)[ \t]*\(([^()]*)\)")
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_STANDARD = re.compile(r"-std=((?:c|gnu)\+\+(?:11|14|17|20|23|1[yz]|2[ab]))")
_KEYWORDS = {"SRC", "PACKAGE", "OUT_DIR", "COMPILE_OPTIONS", "LINK_OPTIONS", "OPTIONS", "JOBS", "JOIN_OP_DEF"}
# The vendor's operator repositories have a build of their own, in C++17.
_REPOSITORY_COMMANDS = ("add_modules_sources", "add_all_modules_sources")


def host_standards(folder: Path, names: Sequence[str]) -> list[str]:
    """As `-std=` takes them, for these paths in the project."""
    standard, patterns = OPERATOR_HOST_STANDARD, ["*"]
    for command, words in _commands(folder):
        options: list[str] = []
        if command == "npu_op_code_gen":
            options, patterns = _values("COMPILE_OPTIONS", words), _values("SRC", words) or patterns
        elif command == "execute_process" and "${OPBUILD_OPS_SRC}" in words:
            options = words  # an older project has its own copy of the generator
        elif command in _REPOSITORY_COMMANDS:
            standard = MODERN_STANDARD
        standard = next((found[1] for word in reversed(options) if (found := _STANDARD.fullmatch(word))), standard)
    return [standard if any(_matches(name, each) for each in patterns) else MODERN_STANDARD for name in names]


def _commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """With the variables that the scripts set themselves expanded."""
    variables: dict[str, list[str]] = {}

    def expanded(word: str) -> list[str]:
        variable = _VARIABLE.fullmatch(word)
        return variables.get(variable[1], [word]) if variable else [word]

    for path in filter(Path.is_file, map(folder.joinpath, _SCRIPTS)):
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
                    yield other, words


def _values(keyword: str, words: list[str]) -> list[str]:
    following = words[words.index(keyword) + 1 :] if keyword in words else []
    return list(takewhile(lambda word: word not in _KEYWORDS, following))


def _matches(name: str, pattern: str) -> bool:
    """A variable that is not known may stand for anything."""
    return fnmatchcase(f"/{name}", f"*/{_VARIABLE.sub('*', pattern).lstrip('./').removeprefix('*/')}")
