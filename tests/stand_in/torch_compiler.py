"""The stand-in's bisheng for a PyTorch extension. The simulator's precompiled headers keep that affordable."""

import shutil
import sys
from pathlib import Path

from hub_kernel_ext import HubError
from hub_kernel_ext.backends import simulator
from hub_kernel_ext.pytorch.building import with_torch
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile

(main,) = (word for word in sys.argv if word.endswith(".asc"))
options = Options(
    simulator(),
    [word[2:] for word in sys.argv if word.startswith("-D") and "HUB_TORCH" not in word and "CXX11" not in word],
)
try:
    product = with_torch(Build(options.sources_of(SourceFile.of_path(Path(main))), Target.LIBRARY, options)).product()
except HubError as error:
    sys.exit(f"error: {error}")
shutil.copy(product, sys.argv[sys.argv.index("-o") + 1])
