"""Takes only the flags that CANN documents, and then compiles for the simulator."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from hub_kernel_ext.backends.simulated.backend import SimulatedBackend
from hub_kernel_ext.toolchain.additions import Language, Target
from hub_kernel_ext.toolchain.backend import Compilation
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

DOCUMENTED = re.compile(r"-(shared|fPIC|g|O[023]|std=c\+\+17|-npu-arch=dav-(2201|3510|2002)|[IDLl].+)")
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

backend = SimulatedBackend("Ascend910B1")
folders = [Path(flag[2:]).absolute() for flag in flags if flag.startswith("-I")]
sources = Sources(SourceFile.of_path(file), folders)
if sources.mentions("ascendc_sim"):
    sys.exit("bisheng: error: the source was rewritten for the simulator")
passed_on = [flag for flag in flags if flag[1] in "DLl" and flag not in TOOLKIT_LIBRARIES]
target = Target.LIBRARY if "-shared" in flags else Target.PROGRAM
with tempfile.TemporaryDirectory() as folder:
    for index, each in enumerate(sources.files):
        Path(folder, sources.staged_name(index)).write_bytes(each.staged(backend.edits(each, sources)))
    main = str(Path(folder, sources.staged_name(0)))
    compilation = Compilation(sources, target, Language.ASCENDC, passed_on, main, named.get("-o", "a.out"))
    sys.exit(subprocess.call(backend.command(compilation)))
