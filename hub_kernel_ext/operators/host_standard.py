"""The C++ standard with which CANN compiles each file of a project's op_host.

Its code generator compiles them as C++11, outside CMake's targets. So CMAKE_CXX_STANDARD changes nothing, and only
the generator's own options can raise it.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from hub_kernel_ext.operators.cmake import VARIABLE, commands, values_after
from hub_kernel_ext.toolchain.operator_definition import OPERATOR_HOST_STANDARD

# g++'s own default, for a file that the generator does not compile.
MODERN_STANDARD = "c++17"

_SCRIPTS = ("cmake/func.cmake", "CMakeLists.txt", "op_host/CMakeLists.txt")
_STANDARD = re.compile(r"-std=((?:c|gnu)\+\+(?:11|14|17|20|23|1[yz]|2[ab]))")
# The vendor's operator repositories have a build of their own, in C++17.
_REPOSITORY_COMMANDS = ("add_modules_sources", "add_all_modules_sources", "add_op_to_compiled_list")
_REPOSITORY_SOURCES = ("*_def*.cpp", "*_infershape*.cpp", "*_tiling*.cpp", "op_tiling/*")


def host_standards(folder: Path, names: Sequence[str]) -> list[str]:
    """As `-std=` takes them, for these paths in the project."""
    standard, patterns = OPERATOR_HOST_STANDARD, ["*"]
    for command, words, _ in commands(folder, _SCRIPTS):
        options: list[str] = []
        if command == "npu_op_code_gen":
            options, patterns = values_after("COMPILE_OPTIONS", words), values_after("SRC", words) or patterns
        elif command == "execute_process" and "${OPBUILD_OPS_SRC}" in words:
            options = words  # an older project has its own copy of the generator
        elif command in _REPOSITORY_COMMANDS or (command == "target_sources" and words[:1] == ["optiling"]):
            standard = MODERN_STANDARD
        standard = next((found[1] for word in reversed(options) if (found := _STANDARD.fullmatch(word))), standard)
    return [standard if any(_matches(name, each) for each in patterns) else MODERN_STANDARD for name in names]


def unlisted_files(folder: Path, names: Sequence[str]) -> set[str]:
    """Those that the build of an operator repository leaves out. Such a file need not even compile."""
    found = [(command, words) for command, words, _ in commands(folder, _SCRIPTS)]
    if not any(command in _REPOSITORY_COMMANDS for command, _ in found):
        return set()
    patterns = [*_REPOSITORY_SOURCES, *(word for _, words in found for word in words if word.endswith(".cpp"))]
    return {name for name in names if not any(_matches(name, each) for each in patterns)}


def _matches(name: str, pattern: str) -> bool:
    """A variable that is not known may stand for anything."""
    return fnmatchcase(f"/{name}", f"*/{VARIABLE.sub('*', pattern).lstrip('./').removeprefix('*/')}")
