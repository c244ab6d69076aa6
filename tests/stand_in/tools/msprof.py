"""`msprof op`: runs the program, and writes the documented files with the made-up times below."""

import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

DOCUMENTED = re.compile(r"--(output|kernel-name|launch-count|warm-up|aic-metrics|replay-mode)=(.+)")

if sys.argv[1] != "op":
    sys.exit("msprof: only `op` is known")
words = list(takewhile(lambda word: word.startswith("-"), sys.argv[2:]))
if not all(map(DOCUMENTED.fullmatch, words)):
    sys.exit(f"msprof: unknown option in {words}")
output = Path(dict(DOCUMENTED.fullmatch(word).groups() for word in words)["output"])
if output.parent.stat().st_mode & 0o022:
    sys.exit("msprof: the output's parent is writable by others")
subprocess.run(sys.argv[2 + len(words) :], check=True)
folder = output / "OPPROF_20260101000000_ABCDEFGH"
folder.mkdir(parents=True)
(folder / "OpBasicInfo.csv").write_text("Op Name,Op Type,Task Duration(us),Block Dim,\nkernel,vector,7.5,2,\n")
(folder / "PipeUtilization.csv").write_text(
    "block_id,sub_block_id,aic_cube_time(us),aiv_vec_time(us),aiv_scalar_time(us),aiv_mte2_time(us),aiv_mte3_time(us),\n"
    "0,vector0,NA,1.0,0.5,3.0,2.0,\n"
    "1,vector0,NA,2.0,0.5,4.0,2.0,\n"
)
