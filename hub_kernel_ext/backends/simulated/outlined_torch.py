"""PyTorch's inline functions as a library, with headers that only declare them.

g++ instantiates every template that an inline function names, used or not, and no precompiled header can hold the
result. For PyTorch's headers that would be two thirds of a cell's build.
"""

import re
import shutil
from pathlib import Path

from ascendc_front_end.model import Outline
from hub_kernel_ext.backends.simulated.reader import clang_flags
from hub_kernel_ext.backends.simulated.toolkit import Toolkit
from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.base.progress import working
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain import front_end
from hub_kernel_ext.toolchain.tools import run_tool
from hub_kernel_ext.toolchain.torch import installed_torch, torch_folder

# ATen.h would add only thousands of one-line operators.
_HEADERS = (
    "ATen/Context.h",
    "ATen/TensorGeometry.h",
    "ATen/TensorIndexing.h",
    "ATen/core/jit_type.h",
    "torch/library.h",
)
_INCLUDES = "#define AT_PER_OPERATOR_HEADERS\n" + "".join(f"#include <{header}>\n" for header in _HEADERS)
# Every TORCH_LIBRARY needs these, and each brings dozens of functions with it.
_INSTANCES = (
    "template std::vector<c10::Argument>::~vector();",
    "template std::vector<c10::IValue>::~vector();",
    "template std::vector<c10::RegistrationHandleRAII>::~vector();",
    "template std::unique_ptr<c10::FunctionSchema>::~unique_ptr();",
    "template std::vector<c10::IValue>::iterator std::vector<c10::IValue>::erase(const_iterator, const_iterator);",
    "template c10::IValue& std::vector<c10::IValue>::emplace_back(c10::IValue&&);",
)
_PATIENCE = 5
_UNDEFINED = re.compile(r"undefined reference to `(\w+)'")


def outlined_torch(tools: Toolkit) -> tuple[list[str], list[str]]:
    """The flags that go before torch's own, for compiling and for linking. None where this does not work."""
    if tools.simulator.is_clang:
        return [], []
    key = digest(
        tools.simulator.toolchain, installed_torch().fingerprint, front_end.version(), Path(__file__).read_bytes()
    )
    folder = store(f"outlined-{key}", lambda into: _fill(into, tools))
    headers = folder / "include"
    return (["-isystem", str(headers)], [str(folder / "inline.so")]) if headers.exists() else ([], [])


def _fill(folder: Path, tools: Toolkit) -> None:
    torch, source, library, headers = installed_torch(), folder / "input.cpp", folder / "inline.so", folder / "include"

    def run(*words: str) -> tuple[bool, str]:
        return run_tool([tools.simulator.compiler, *words], folder=folder, patience=_PATIENCE)

    source.write_text(_INCLUDES + "\n".join(_INSTANCES))
    linking = ["-shared", "-s", "-Wl,-z,defs,--no-demangle", "input.o", "-o", library.name, *torch.link_flags]
    with working(tr("Compiling PyTorch's inline functions, once")):
        run(source.name, *torch.compile_flags, "-fPIC", "-fkeep-inline-functions", "-c")
        # A few of them call what PyTorch does not export, so no extension can use those.
        missing = sorted(set(_UNDEFINED.findall(run(*linking)[1])))
        traps = (f'extern "C" void {name}() {{ __builtin_trap(); }}\n' for name in missing)
        (folder / "traps.cpp").write_text("".join(traps))
        is_linked = run("traps.cpp", "-fPIC", "-fvisibility=hidden", *linking)[0]
        (folder / "input.o").unlink(missing_ok=True)
        root = torch_folder() / "include"
        request = Outline(str(source), clang_flags(tools, torch.compile_flags), str(root), str(library), str(headers))
        if is_linked and front_end.outline(request):
            source.write_text(_INCLUDES)
            with (headers / _HEADERS[-1]).open("a") as last:
                last.writelines(f"\nextern {line}" for line in _INSTANCES)
            if not run(source.name, "-isystem", str(headers), *torch.compile_flags, "-fsyntax-only")[0]:
                shutil.rmtree(headers, ignore_errors=True)
