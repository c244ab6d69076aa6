"""Takes only the flags that CANN documents, and then compiles for the simulator."""

import os
import re
import shutil
import sys
from pathlib import Path

from hub_kernel_ext import CompileError
from hub_kernel_ext.backends.chips import SIMULATED_CHIPS
from hub_kernel_ext.backends.releases import choose_release
from hub_kernel_ext.backends.simulated.backend import SimulatedBackend
from hub_kernel_ext.toolchain.additions import Additions, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

DOCUMENTED = re.compile(r"-(shared|fPIC|g|O[023]|std=c\+\+17|-enable-simt|-npu-arch=dav-(2201|3510|2002)|[IDLl].+)")
TOOLKIT_LIBRARIES = {"-ltiling_api", "-lregister", "-lplatform", "-lgraph_base"}

words, flags, files, named = iter(sys.argv[1:]), [], [], {}
for word in words:
    if word in ("-x", "-o"):
        named[word] = next(words)
    elif not word.startswith("-"):
        files.append(Path(word))
    elif DOCUMENTED.fullmatch(word):
        flags.append(word)
    else:
        sys.exit(f"bisheng: error: unknown argument: '{word}'")
(file,) = files
if "ASCEND_OPP_PATH" not in os.environ:
    sys.exit("bisheng: error: set_env.sh was not sourced")
if not any(flag.startswith("--npu-arch=") for flag in flags):
    sys.exit("bisheng: error: --npu-arch is required")
if named.get("-x", file.suffix[1:]) != "asc":
    sys.exit("bisheng: error: device code needs -x asc or the suffix .asc")
if "-shared" in flags and "-fPIC" not in flags:
    sys.exit("bisheng: error: a shared library needs -fPIC")

if any(b"#line" in path.read_bytes() for path in file.parent.glob("source*")):
    sys.exit("bisheng: error: no kernel at that file and line")

os.environ.pop("ASCENDC_HUB_CANN", None)
soc = os.environ.get("STAND_IN_SOC", "Ascend910B4")
backend = SimulatedBackend(soc if soc in SIMULATED_CHIPS else "Ascend910B1", choose_release(None).name)
options = Options(
    backend, include_folders=[Path(flag[2:]) for flag in flags if flag.startswith("-I") and Path(flag[2:]).is_dir()]
)
sources = Sources(SourceFile.of_path(file), [folder.absolute() for folder in options.include_folders])
if sources.mentions("ascendc_sim"):
    sys.exit("bisheng: error: the source was rewritten for the simulator")
# Without the flag a SIMT kernel has no threads, and with it there is no SIMD.
if ("--enable-simt" in flags) != (sources.mentions("threadIdx") and not sources.mentions("__simt_vf__")):
    sys.exit("bisheng: error: --enable-simt does not fit the source")
passed_on = [flag for flag in flags if flag[1] in "DLl" and flag not in TOOLKIT_LIBRARIES]
target = Target.LIBRARY if "-shared" in flags else Target.PROGRAM
try:
    product = Build(sources, target, options, Additions(flags=passed_on)).product()
except CompileError as error:
    sys.exit("\n".join(f"{each.file or file}:{each.line or 1}:1: error: {each.message}" for each in error.findings))
output = Path(named.get("-o", "a.out"))
shutil.copy(product, output)
for library in product.parent.glob("*.so"):
    shutil.copy(library, output.parent)
