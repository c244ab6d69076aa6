"""The installed torch, as a compiler sees it, and the one header of it that is precompiled."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.toolchain.cache import digest, store
from hub_kernel_ext.toolchain.simulated import SimulatedBackend
from hub_kernel_ext.toolchain.tools import run_tool

STAND_IN = Path(__file__).with_name("stand_in")
# These builds take half a minute on an idle machine, and a first start is seldom idle.
_PATIENCE = 5
_PRECOMPILED = ("ATen/ATen.h", "torch/library.h", "algorithm", "cmath", "fstream", "iomanip", "iostream", "random")


@dataclass(frozen=True)
class InstalledTorch:
    fingerprint: str
    abi_flag: str
    compile_flags: tuple[str, ...]
    link_flags: tuple[str, ...]


def torch_folder() -> Path:
    spec = find_spec("torch")
    if spec is None or spec.origin is None:
        raise UsageError(
            "This needs PyTorch, which is not installed. Run `%pip install torch` in a cell (its CPU build is "
            "enough), then restart the kernel. The lessons without PyTorch work as they are."
        )
    return Path(spec.origin).parent


@cache
def installed_torch() -> InstalledTorch:
    import torch

    folder = torch_folder()
    standard = "c++20" if torch.__version__ >= "2.12" else "c++17"
    abi = f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}"
    return InstalledTorch(
        digest(str(folder), str(torch.__version__), torch.version.git_version),
        abi,
        (f"-std={standard}", abi, "-isystem", str(folder / "include")),
        (f"-L{folder / 'lib'}", "-lc10", "-ltorch_cpu"),
    )


def build_once(backend: SimulatedBackend, label: str, text: str, flags: list[str], output: str) -> Path:
    """The folder of `text`, as `input.h`, and what the compiler made of it. A change to the simulator keeps it."""
    compiler = backend.simulator.compiler

    def fill(folder: Path) -> None:
        (folder / "input.h").write_text(text)
        show_progress(label, 0, 1)
        try:
            succeeded, messages = run_tool([compiler, *flags, "-o", output], folder=folder, patience=_PATIENCE)
        finally:
            show_progress(label, 1, 1)
        if not succeeded:
            raise UsageError(
                f"{compiler} cannot compile against this PyTorch. 2.13 is known to work.\n{messages[:3000]}"
            )

    status = Path(compiler).stat()
    key = digest(compiler, status.st_size, status.st_mtime_ns, installed_torch().fingerprint, text, flags)
    return store(f"torch-{key}", fill)


def precompiled_header(backend: SimulatedBackend) -> Path:
    text = "".join(f"#include <{header}>\n" for header in _PRECOMPILED)
    flags = [*backend.simulator.cell_flags, *installed_torch().compile_flags, "-pthread", "-x", "c++-header", "input.h"]
    return build_once(backend, "Precompiling PyTorch's headers, once", text, flags, "input.h.gch") / "input.h"


def device_library(backend: SimulatedBackend) -> Path:
    torch = installed_torch()
    flags = [*torch.compile_flags, "-fPIC", "-shared", "-x", "c++", "input.h", *torch.link_flags, "-ldl", "-pthread"]
    text = (STAND_IN / "device.cpp").read_text()
    return build_once(backend, "Building the npu device for PyTorch, once", text, flags, "device.so") / "device.so"
