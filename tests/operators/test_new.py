import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, command
from operator_helpers import operator
from typer.testing import CliRunner

from hub_kernel_ext.cli import app

pytestmark = pytest.mark.usefixtures("workspace")


def tensor(name, types=("float16", "float"), **more):
    return {"name": name, "format": ["ND"] * len(types), "type": list(types), **more}


def description(**changes):
    return json.dumps([{"op": "Neg", "input_desc": [tensor("x")], "output_desc": [tensor("y")], **changes}])


def test_a_new_project_builds_with_its_whole_definition():
    defaults = {
        "int": -3,
        "float": "0.5",
        "bool": "true",
        "string": 'a"\\b 中',
        "listInt": [1, 2],
        "list_float": "[1]",
        "list_bool": [True],
        "list_list_int": [[1], [2, 3]],
    }
    attributes = [
        {"name": f"a{at}", "type": kind, "param_type": "optional", "default_value": value}
        for at, (kind, value) in enumerate(defaults.items())
    ]
    inputs = [tensor("x", ["fp16", "bf16"]), tensor("bias", param_type="optional")]
    outputs = [tensor("y", ["int32", "int64"]), tensor("z", ["bool", "bool"])]
    text = description(op="LayerNormV2", input_desc=inputs, output_desc=outputs, attr=attributes)
    Path("op.json").write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert command("op", "new", "op.json").returncode == 0
    function = operator("layer_norm_v2", "layer_norm_v2", "")
    assert repr(function).endswith(
        r"""(x, bias=None, a0=-3, a1=0.5, a2=True, a3='a"\\b 中', a4=[1, 2], a5=[1.0], a6=[True])>"""
    )
    y, z = function(np.ones((2, 3), np.float16))
    assert (y.shape, y.dtype, z.dtype, y.tiling.data) == ((2, 3), np.int32, np.bool_, {"length": 6})


def test_nothing_is_overwritten():
    arguments = ["op", "new", str(ROOT / "kernels/clamp/op.json"), "--out", "mine"]
    CliRunner().invoke(app, arguments)
    Path("mine/op_kernel/clamp.cpp").write_text("my work")
    Path("mine/op_host/clamp.cpp").unlink()
    assert CliRunner().invoke(app, arguments).output.splitlines() == [
        "Wrote mine/op_host/clamp.cpp",
        "Kept mine/op_kernel/clamp.cpp",
        "Kept mine/op_kernel/clamp_tiling.h",
    ]
    assert Path("mine/op_kernel/clamp.cpp").read_text() == "my work"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[\n{"op": "Neg",}]', "op.json:2: this is not valid JSON"),
        ("", "not valid JSON"),
        ("[" * 100000, "nest too deeply"),
        ('{"op": "Neg"}', "a list of operators"),
        ("[1]", "[0]"),
        ('[{"op": "Neg", "input_desc": []}]', "[0].output_desc is missing"),
        (description(op="../neg"), "upper camel case"),
        (description(input_desc=[tensor("x); //")]), "must be a C++ name"),
        (description(input_desc=[tensor("workspace")]), "cannot be the name"),
        (description(input_desc=[tensor("x", ["float", "fp8"])]), "input_desc[0].type[1]: 'fp8' is not one of"),
        (description(input_desc=[tensor("x", ["float"])]), "x has 1 types and y has 2"),
        (description(input_desc=[tensor("x") | {"format": ["ND"]}]), "they go in pairs"),
        (description(input_desc=[tensor("x"), tensor("x")]), "x is used twice"),
        (description(input_desc=[tensor("x", param_type="maybe")]), "param_type"),
        (description(attr=[{"name": "n", "type": "int", "default_value": "many"}]), "'many' is not of type int"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_description_names_the_file_and_the_cause(text, words):
    Path("op.json").write_text(text)
    message = str(CliRunner().invoke(app, ["op", "new", "op.json"]).exception)
    assert message.startswith("op.json")
    assert words in message
    assert not list(Path().rglob("*.cpp"))


def test_a_missing_description():
    done = command("op", "new", "absent.json")
    assert (done.returncode, done.stderr) == (2, "ascendc-hub: Cannot read absent.json: No such file or directory.\n")
