"""A back end says what it can do, and no other code asks which one it is."""

import re

from helpers import ROOT

ASKS = re.compile(r"""(==|!=)\s*["'](sim|npu)["']|\b(Simulated|Npu)Backend\b""")
# torch's own name for the device.
ALLOWED = 'tensor.device.type == "npu"'


def test_no_code_asks_for_a_back_end_by_name():
    assert ASKS.search('if run.backend != "sim":')
    paths = [*(ROOT / "hub_kernel_ext").rglob("*.py"), *(ROOT / "lessons").rglob("*.py")]
    others = [path for path in paths if "backends" not in path.relative_to(ROOT).parts]
    assert [path.name for path in others if ASKS.search(path.read_text("utf-8").replace(ALLOWED, ""))] == []
