"""A run can be sent as a file."""

import codecs
import copy
import hashlib
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, build, launch, run_program
from operator_helpers import clamp_project, operator
from view_helpers import html_of, kernels, outcome, page, twice

from hub_kernel_ext import HubError, Run, aclnn, compare, step

STORE = """__global__ __vector__ void store(__gm__ float* y, __gm__ float* z) { y[0] = z[0] = z[1] = 1; }"""


def unchecked_and_not_proven():
    y, z = np.ones((2, 4), np.float32)
    return build(STORE).store[1](y, z).expect(y, 1).expect(z[:1], 1)


def odd_numbers():
    actual = np.array([np.nan, np.inf, 1 + 2j, 3], np.complex64)
    return outcome(lambda: twice().expect(actual, [0, -np.inf, 1 - 2j, 4]))


def mixed_matmul():
    kernel = build((ROOT / "kernels/matmul_leaky_relu.asc").read_text()).matmul_leaky_relu
    a, c = np.ones((256, 256), np.float16), np.zeros((256, 256), np.float32)
    return kernel[2](a, a.copy(), np.zeros(256, np.float32), c, np.zeros(16 << 20, np.uint8), 256, 256, 256)


RUNS = {
    "correct": twice,
    "wrong tile": lambda: twice(bad_core=7, bad_tile=3),
    "race": lambda: twice(share=600, stride=512),
    "overflow": lambda: twice(1 << 18, tile=16384),
    "unchecked": unchecked_and_not_proven,
    "odd numbers": odd_numbers,
    "large integers": lambda: outcome(lambda: twice().expect(np.full(3, 2**64 - 1, np.uint64), 2**64 - 2)),
    "matrix": lambda: outcome(lambda: twice().expect(np.eye(40), np.zeros((40, 40)))),
    "mixed kernel": mixed_matmul,
    "program": lambda: run_program('#include <cstdio>\nint main() { printf("核\\xff"); return 3; }'),
    "built-in operator": lambda: aclnn.abs(np.arange(-4, 4, dtype=np.float32)).run,
    "project": lambda: operator(clamp_project())(np.ones(99, np.float32), min=0.1).run,
}


def views(run):
    return repr(run), html_of(run), html_of(run.view()), html_of(run.view("timeline", core=1))


@pytest.mark.parametrize("name", RUNS)
def test_a_loaded_run_shows_the_same_views(name, workspace):
    run = RUNS[name]()
    loaded = Run.load(run.save("我的 run.run"))
    assert views(loaded) == views(run)
    for member in ("backend", "findings", "stdout", "estimated_us", "measured_us", "bytes_moved", "failed"):
        assert getattr(loaded, member) == getattr(run, member)
    assert views(Run.load(loaded.save("again.run"))) == views(run)


def test_a_device_run_keeps_its_times(npu, workspace):
    y = np.zeros(4, np.float32)
    run = build(STORE, "--backend npu").store[1](y, y.copy()).profile()
    assert views(Run.load(run.save("npu.run"))) == views(run)
    assert "measured" in repr(run)


def test_it_can_be_compared_and_traced(workspace):
    first, second = twice(), twice(tile=64)
    loaded = Run.load(first.save("a.run"))
    assert html_of(compare(loaded, second)) == html_of(compare(first, second))
    assert loaded.save_trace("a.json").read_bytes() == first.save_trace("b.json").read_bytes()
    assert "__global__" in loaded.sources["cell"]


def test_it_opens_where_there_is_no_compiler(workspace):
    run = twice(bad_core=1, bad_tile=1)
    script = f"from hub_kernel_ext import Run; print(Run.load({str(run.save('a.run'))!r}))"
    environment = {"PATH": "", "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "ASCENDC_HUB_CACHE": "cache"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment).decode() == f"{run!r}\n"
    assert not Path("cache").exists()


@pytest.mark.parametrize(
    "verb",
    [step, Run.replay, Run.profile, lambda run: run.export("project"), lambda run: run.expect(1, 1)],
    ids=["step", "replay", "profile", "export", "expect"],
)
def test_what_needs_the_arrays_or_the_build_says_so(verb, workspace):
    with pytest.raises(HubError, match="loaded from a file"):
        verb(Run.load(twice().save("a.run")))


def test_it_replaces_only_a_saved_run(workspace):
    Path("kernel.asc").write_text("my work")
    with pytest.raises(HubError, match="would overwrite kernel"):
        twice().save("kernel.asc")
    assert Path("kernel.asc").read_text() == "my work"
    twice().save("a.run")
    assert Run.load(twice(cores=4).save("a.run")).launches[0].blocks == 4


@pytest.mark.parametrize(
    "resaved",
    [
        lambda data: codecs.BOM_UTF8 + data.replace(b"\n", b"\r\n"),
        lambda data: json.dumps(json.loads(data), indent=2, sort_keys=True, ensure_ascii=False).encode(),
    ],
    ids=["BOM and CRLF", "laid out afresh"],
)
def test_an_editor_does_it_no_harm(resaved, workspace):
    path = (run := twice(bad_core=1, bad_tile=0)).save("a.run")
    path.write_bytes(resaved(path.read_bytes()))
    assert views(Run.load(path)) == views(run)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data.replace(b'"blocks": 8', b'"blocks": 9'), "have changed"),
        (lambda data: data.replace(b'"checksum"', b'"sum"'), "a part of it is missing"),
        (lambda data: data.replace(b'"version": 1', b'"version": 2'), "newer ascendc-hub"),
        (lambda data: b'{"version": 1, "findings": [], "launches": []}', "not a saved run"),
        (lambda data: b"[" * 100_000, "damaged"),
        (lambda data: pickle.dumps(Trap()), "not a saved run"),
    ],
    ids=["empty", "cut", "one digit", "no checksum", "newer", "a report", "deep", "pickle"],
)
def test_a_bad_file_gets_a_clear_error(damage, cause, workspace):
    path = twice().save("a.run")
    path.write_bytes(content := damage(path.read_bytes()))
    with pytest.raises(HubError, match=cause):
        Run.load(path)
    assert path.read_bytes() == content
    assert not Path("ran").exists()


def test_what_is_no_file_or_too_large_is_refused(workspace):
    with open("huge.run", "wb") as file:
        file.truncate(1 << 30)
    for name, cause in (("missing.run", "No such file"), (".", "not a file"), ("huge.run", "134,217,728 bytes")):
        with pytest.raises(HubError, match=cause):
            Run.load(name)


def resealed(content, path="forged.run"):
    """With the checksum that docs/reference.md describes."""
    content["checksum"] = hashlib.sha256(json.dumps(content["run"], sort_keys=True).encode()).hexdigest()
    Path(path).write_text(json.dumps(content))
    return path


def slots(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:2]):
        yield value, key
        yield from slots(inner) if isinstance(inner, dict | list) else ()


def test_a_forged_file_is_refused_or_shown_as_text(workspace):
    original = json.loads(twice(512, 2, share=300, stride=256).save("a.run").read_text())
    markup, refused = "'><img src=x>", 0
    for seed in range(300):
        rng, content = random.Random(seed), copy.deepcopy(original)
        holder, key = rng.choice(list(slots(content["run"])))
        holder[key] = rng.choice([None, -1, 0, 10**15, float("nan"), markup, "{0.__class__}", [], {}])
        try:
            run = Run.load(resealed(content))
        except HubError as error:
            refused += "damaged" in str(error)
        else:
            assert not page(run.view()).find("img"), seed
    assert 50 < refused < 300


def test_a_finding_that_this_release_does_not_know_keeps_its_words(workspace):
    run = launch(kernels().markup[1], np.zeros(4, np.float32))
    content = json.loads(run.save("a.run").read_text())
    content["run"]["findings"][0]["code"] = "gm-out-of-bounds.renamed-since"
    assert Run.load(resealed(content)).findings[0].text() == run.findings[0].text()
