"""A cell finds the headers of `kernels/llm/` from any folder."""

from helpers import build

SOURCE = """
#include "fractals.h"
__global__ __vector__ void padded(int32_t count) { printf("%d\\n", Padded(count)); }
"""


def test_a_cell_includes_one_by_its_bare_name(workspace):
    assert build(SOURCE).padded[1](17).stdout == "32\n"
