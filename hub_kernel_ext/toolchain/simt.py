"""Tells from a source whether it has threads. bisheng must be told by a flag, which nobody should need to know."""

from ascendc_front_end.model import Threads
from hub_kernel_ext.toolchain.sources import Sources

FLAG = "--enable-simt"
_ARCHITECTURE = "dav-3510"
_SIMD_WORDS = ("__simt_vf__", "__simd_vf__", "__vector__", "__cube__", "__mix__", "block_idx")
_SIMD_HEADERS = ("kernel_", "c_api/", "basic_api/", "lib/", "adv_api/", "tensor_api/", "tikicpulib")
_SIMT_WORDS = ("__simt_vf__", "__simt_callee__", "__launch_bounds__", "threadIdx")
# SIMD sources often give these names to variables of their own.
_LIKELY_WORDS = ("blockIdx", "blockDim", "gridDim")


def has_simt(architecture: str) -> bool:
    return architecture == _ARCHITECTURE


def threads_in(sources: Sources, architecture: str) -> Threads:
    if not has_simt(architecture):
        return None
    names_threads = sources.mentions(*_SIMT_WORDS) or sources.includes_from("simt_api/")
    if not sources.mentions("__global__") or sources.mentions(*_SIMD_WORDS) or sources.includes_from(*_SIMD_HEADERS):
        return "functions" if names_threads else None
    return (
        "kernels" if names_threads or sources.mentions(*_LIKELY_WORDS) or not sources.mentions("__aicore__") else None
    )


def flags_for(sources: Sources, architecture: str) -> list[str]:
    return [FLAG] if threads_in(sources, architecture) == "kernels" else []


def configuration(sources: Sources, architecture: str, grid: str, threads: str, dynamic_bytes: str) -> str:
    """What stands between `<<<` and the stream. `grid` and `threads` are lists of three numbers."""
    if threads_in(sources, architecture) == "kernels":
        return f"dim3({grid}), dim3({threads}), {dynamic_bytes}"
    return f"{grid.partition(',')[0]}, {dynamic_bytes if has_simt(architecture) else 'nullptr'}"
