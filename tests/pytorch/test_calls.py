"""Calls of a cell's operators: what travels, and what goes wrong."""

import copy
import io
from pathlib import Path

import psutil
import pytest
from helpers import cell, kinds, marked_line

from hub_kernel_ext import KernelError, last_run, load, profiling

SOURCE = Path(__file__).with_name("workshop.asc").read_text()


@pytest.fixture(scope="module")
def ops(torch):
    cell(SOURCE, "--timeout 20")
    return torch.ops.workshop


@pytest.fixture
def x(torch):
    return torch.arange(24.0).reshape(4, 6)


def failure(operator, *arguments, **keywords):
    with pytest.raises(KernelError) as caught:
        operator(*arguments, **keywords)
    return next(finding for finding in caught.value.findings if finding.is_error)


def test_a_call_gives_an_npu_tensor_and_a_run(ops, x):
    y = ops.scale(x.npu(), 1.5)
    assert str(y.device) == "npu:0"
    assert y.cpu().equal(1.5 * x)
    assert [launch.kernel for launch in last_run().launches] == ["scale_kernel"]
    assert last_run().estimated_us > 0
    assert kinds(last_run()) == []


def test_an_empty_tensor(ops, torch):
    assert ops.scale(torch.empty(0, 3).npu(), 2).shape == (0, 3)


def test_an_update_in_place_reaches_the_base_of_a_view(ops, x):
    base = x.npu()
    row = base[2]
    assert ops.scale_(row, 10) is row
    x[2] *= 10
    assert base.cpu().equal(x)


@pytest.mark.parametrize("device", ["npu", "cpu"])
def test_every_kind_of_argument_travels_with_its_aliases(ops, torch, x, device, capsys):
    given = x.to(device)
    joined, numbers, total = ops.echo([given[1], given[:, 2]], given.t(), (1, 2, 3), 0.5, torch.bfloat16)
    assert joined.device.type == device
    assert joined.cpu().equal(torch.cat([x[1], x[:, 2]]).bfloat16())
    assert (numbers, total) == ([3, 2, 1], 6.5)
    assert capsys.readouterr().out == "2 aliases\n"


def test_a_meta_kernel_in_the_cell_serves_torch_compile(ops, torch, x):
    compiled = torch.compile(lambda x: ops.ignoring_strides(x) + 1, backend="aot_eager", fullgraph=True)
    assert compiled(x.npu()).cpu().equal(2 * x + 1)


def test_torch_check_keeps_its_type_and_words(ops, x):
    with pytest.raises(TypeError, match="scale takes float32, not Half"):
        ops.scale(x.half().npu(), 2)


def test_a_missing_kernel_is_named(ops, x):
    with pytest.raises(NotImplementedError, match="without_kernel has no kernel for npu"):
        ops.without_kernel(x.npu())
    with pytest.raises(NotImplementedError, match="'CPU' backend"):
        ops.scale(x, 2)


def test_an_unwritten_result_is_a_warning_and_not_a_number(ops, x, capsys):
    y = ops.scale(x.npu(), 2, extra=-4)
    assert kinds(last_run()) == ["unwritten-output"]
    assert "unwritten-output" in capsys.readouterr().out
    assert y.cpu().isnan().sum() == 4


def test_strides_reach_the_binding_as_they_are(ops, x):
    transposed = x.npu().t()
    assert ops.ignoring_strides(transposed).cpu().equal(2 * x.reshape(6, 4))
    assert ops.scale(transposed, 2).cpu().equal(2 * x.t())


@pytest.mark.parametrize("how", ["drained", "queued"])
def test_a_launch_behind_torchs_queue_is_clean(ops, x, how):
    assert ops.after_torch(x.npu(), how).cpu().equal(2 * x + 1)
    assert kinds(last_run()) == []


@pytest.mark.parametrize("how", ["saved", "undrained"])
def test_a_launch_that_overtakes_torchs_queue(ops, x, how):
    finding = failure(ops.after_torch, x.npu(), how)
    assert (finding.code, finding.line) == ("stream-order.torch-queue", marked_line(SOURCE, "// <- launch"))


def test_a_thread_needs_a_guard(ops, x):
    assert ops.from_thread(x.npu(), True).cpu().equal(2 * x)
    finding = failure(ops.from_thread, x.npu(), False)
    assert (finding.code, finding.line) == ("acl-misuse.no-context", marked_line(SOURCE, "// <- launch"))


def test_a_finding_names_its_line(ops, x):
    finding = failure(ops.scale, x.npu(), 2, extra=100)
    assert (finding.kind, finding.line) == ("gm-out-of-bounds", marked_line(SOURCE, "// <- overrun"))


def test_a_crash_leaves_the_arguments_and_the_operators(ops, torch, x):
    values = torch.tensor([0, 7], dtype=torch.int32).npu()
    assert failure(ops.misbehave, values, True).kind == "crash"
    assert values.tolist() == [0, 7]
    assert ops.scale(x.npu(), 2).cpu().equal(2 * x)


def test_the_call_after_a_crash_does_not_import_torch_again(ops, torch, x):
    def importers():
        return [each for each in psutil.Process().children() if "nursery_main.py" in " ".join(each.cmdline())]

    ops.scale(x.npu(), 2)
    before = importers()
    for _ in range(3):
        failure(ops.misbehave, torch.zeros(2, dtype=torch.int32).npu(), True)
        assert ops.scale(x.npu(), 2).cpu().equal(2 * x)
    assert importers() == before != []
    # The process that holds the import may die too.
    for each in before:
        each.kill()
    assert not psutil.wait_procs(before, timeout=5)[1]
    assert ops.scale(x.npu(), 3).cpu().equal(3 * x)


def test_an_endless_loop_is_stopped(ops, torch):
    cell(SOURCE, "--timeout 0.5")
    try:
        assert failure(ops.misbehave, torch.zeros(2, dtype=torch.int32).npu(), False).kind == "timeout"
    finally:
        cell(SOURCE, "--timeout 20")


def test_npu_tensors_behave_as_tensors(torch, x):
    z = torch.complex(x, -x).npu()
    assert z.conj().cpu().resolve_conj().equal(torch.complex(x, x))
    assert copy.deepcopy(z).cpu().equal(z.cpu())
    torch.save(z, saved := io.BytesIO())
    assert torch.load(io.BytesIO(saved.getvalue())).device.type == "npu"
    weights = x.npu().requires_grad_()
    (weights @ x.npu().t()).sum().backward()
    assert weights.grad.cpu().equal(x.sum(0).expand(4, 6))
    with pytest.raises(RuntimeError, match="only npu:0"):
        x.to("npu:1")


def test_the_test_case_class_of_torch_npu(ops, x):
    script = """
import torch_npu
from torch_npu.testing.testcase import TestCase, run_tests
class TestScale(TestCase):
    def test_it(self):
        self.assertRtolEqual(ops.scale(x.npu(), factor), x)
run_tests()"""
    exec(script, {"ops": ops, "x": x, "factor": 1.00001})
    with pytest.raises(AssertionError, match="A test failed"):
        exec(script, {"ops": ops, "x": x, "factor": 1.001})


def test_a_block_of_pytorch_code_is_profiled_as_a_whole(ops, x):
    with profiling() as analysis:
        y = ops.scale(ops.scale(x.npu(), 2.0) + 1, 3.0)
    assert y.cpu().equal(3 * (2 * x + 1))
    assert [(each.name, each.launches) for each in analysis.kernels] == [("scale_kernel", 2)]
    assert analysis.estimated_us == pytest.approx(2 * last_run().estimated_us)
    assert [each.count for each in analysis.lines] == [2 * each.count for each in last_run().analysis().lines]


def test_load_gives_an_extension_s_operators(torch, x):
    assert load(Path(__file__).with_name("workshop.asc")).scale(x.npu(), 1.5).cpu().equal(1.5 * x)
