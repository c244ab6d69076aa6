"""Takes the options that CANN documents, and makes a project whose build.sh packages it for the simulator."""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("command", choices=["gen"])
parser.add_argument("-i", type=Path, required=True)
parser.add_argument("-c", required=True)
parser.add_argument("-lan", choices=["cpp"], required=True)
parser.add_argument("-out", type=Path, required=True)
parser.add_argument("-m", choices=["0", "1"], default="0")
given = parser.parse_args()
if not re.fullmatch(r"ai_core-ascend\w+", given.c, re.IGNORECASE):
    sys.exit(f"[ERROR] {given.c} is not a compute unit")
(operator,) = json.loads(given.i.read_text())
for tensor in operator["input_desc"] + operator["output_desc"]:
    if len(tensor["type"]) != len(tensor["format"]):
        sys.exit(f"[ERROR] the types and formats of {tensor['name']} do not pair")

name = re.sub(r"(?<!^)(?=[A-Z])", "_", operator["op"]).lower()
variables = {"ASCEND_CANN_PACKAGE_PATH": "/nowhere", "ENABLE_BINARY_PACKAGE": "False", "vendor_name": "customize"}
variables["ASCEND_COMPUTE_UNIT"] = "ascend910_93" if "910_93" in given.c else "ascend910b"
presets = {"configurePresets": [{"cacheVariables": {key: {"value": value} for key, value in variables.items()}}]}
packager = shlex.join([sys.executable, str(Path(__file__).parent.parent / "packager.py")])
files = {
    "build.sh": f'echo build.sh "$PWD" >> "$ASCEND_HOME_PATH/calls.log"\nexec {packager} build\n',
    "CMakePresets.json": json.dumps(presets),
    f"op_host/{name}.cpp": "#error the skeleton was built\n",
    f"op_kernel/{name}.cpp": "#error the skeleton was built\n",
}
for path, text in files.items():
    (given.out / path).parent.mkdir(parents=True, exist_ok=True)
    (given.out / path).write_text(text)
