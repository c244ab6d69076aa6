"""What to say of a name that SIMT code uses and the compiler does not know."""

import re

from hub_kernel_ext.records.finding import Finding, Place, make_finding
from hub_kernel_ext.toolchain.simt import has_simt, threads_in
from hub_kernel_ext.toolchain.sources import Sources

_FROM_CUDA = {
    "__shared__": "__ubuf__",
    "__device__": "__aicore__",
    "__half": "half",
    "__nv_bfloat16": "bfloat16_t",
    "__syncwarp": "asc_threadfence_block",
    "__ldg": "asc_ldca",
    **{f"__{name}": f"asc_{name}" for name in ("syncthreads", "threadfence", "threadfence_block", "activemask")},
    **{
        f"__{name}_sync": f"asc_{name}" for name in ("shfl", "shfl_up", "shfl_down", "shfl_xor", "ballot", "all", "any")
    },
    **{f"__reduce_{name}_sync": f"asc_reduce_{name}" for name in ("add", "max", "min")},
    **{
        f"atomic{name}": f"asc_atomic_{name.lower()}"
        for name in ("Add", "Sub", "Max", "Min", "Exch", "CAS", "Inc", "Dec", "And", "Or", "Xor")
    },
}
_HEADER = "simt_api/asc_simt.h"
_IN_THE_HEADER = re.compile(
    r"asc_(?:syncthreads|threadfence\w*|atomic_\w+|shfl\w*|ballot|all|any|reduce_add)|laneid|printf|assert"
    r"|(?:exp|log|r?sqrt|pow|sin|cos|tanh|erf|fabs|fmax|fmin|floor|ceil)f"
)


def finding_for(name: str, sources: Sources, architecture: str, place: Place | None) -> Finding | None:
    if not has_simt(architecture):
        return None
    if name in _FROM_CUDA:
        return make_finding("compile-error.cuda-name", place, name=name, instead=_FROM_CUDA[name])
    if _IN_THE_HEADER.fullmatch(name) and threads_in(sources, architecture) and _HEADER not in sources.outside_includes:
        return make_finding("compile-error.simt-header", place, name=name)
    return None
