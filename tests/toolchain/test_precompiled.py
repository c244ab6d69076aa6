import pytest

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.toolchain.additions import Additions, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile


@pytest.mark.parametrize("body", ["__global__ __vector__ void k() {}", "#include <vector>\nint main() {}"])
def test_the_compiler_accepts_the_precompiled_header(body):
    # An unusable one is skipped without a word, and only makes every build several times slower.
    options = Options(choose_backend("sim"))
    sources = options.sources_of(SourceFile.of_cell(f'#include "kernel_operator.h"\n{body}'))
    assert Build(sources, Target.LIBRARY, options, Additions(flags=["-Werror=invalid-pch"])).product().exists()
