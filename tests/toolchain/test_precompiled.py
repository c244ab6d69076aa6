import pytest

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.cells import build_cell
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


@pytest.mark.parametrize("body", ["__global__ __vector__ void k() {}", "#include <vector>\nint main() {}"])
def test_the_compiler_accepts_the_precompiled_header(body):
    # An unusable one is skipped without a word, and only makes every build several times slower.
    options = Options(choose_backend("sim"), flags=["-Werror=invalid-pch"])
    built = build_cell(options.sources_of(SourceFile.of_cell(f'#include "kernel_operator.h"\n{body}')), options)
    assert built.program or built.kernels
