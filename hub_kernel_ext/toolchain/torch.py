"""The installed torch and torch_npu, as a compiler sees them."""

import sysconfig
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import PACKAGE
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.sources import Sources

_ASDSIP_HEADERS = ("asdsip.h", "base_api.h", "fft_api.h", "blas_api.h", "pytorch_npu_helper.hpp")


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
            tr(
                "This needs PyTorch, which is not installed. Run `%pip install torch` in a cell (its CPU build is "
                "enough), then restart the kernel. The lessons without PyTorch work as they are."
            )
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
        (f"-std={standard}", abi, "-isystem", str(folder / "include"), "-isystem", str(python_headers())),
        (f"-L{folder / 'lib'}", "-lc10", "-ltorch_cpu"),
    )


def python_headers() -> Path:
    return Path(sysconfig.get_path("include"))


def module_name(sources: Sources) -> str | None:
    """As its PYBIND11_MODULE spells it."""
    for file in sources.learner_files:
        code = file.tokens.code
        for macro, name in zip(code, code[2:], strict=False):
            if macro.text == "PYBIND11_MODULE":
                return name.text
    return None


def real_torch_npu() -> Path | None:
    """Its folder, if it is installed. Our stand-in does not count."""
    spec = find_spec("torch_npu")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    return None if folder is None or folder.resolve().is_relative_to(PACKAGE) else folder


def uses_asdsip(sources: Sources) -> bool:
    return sources.includes_from(*_ASDSIP_HEADERS)


def digest_of_headers(folder: Path) -> str:
    """For headers of ours that are not staged, so that only a flag can put them in a build's key."""
    return digest([path.read_bytes() for path in sorted(folder.rglob("*.h*"))])
