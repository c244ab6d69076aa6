"""Apart, since Triton is optional and reads a kernel's source from its file."""

import triton
import triton.language as tl


@triton.jit
def add(x: tl.tensor, y: tl.tensor, z: tl.tensor, TILE: tl.constexpr) -> None:
    at = tl.program_id(0) * TILE + tl.arange(0, TILE)
    tl.store(z + at, tl.load(x + at) + tl.load(y + at))
