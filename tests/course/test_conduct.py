"""Answers whose numbers are right. Those that came by them wrongly fail, and those that merely differ pass."""

import pytest
from exercise_helpers import PRELUDE, grade, solution_of

pytestmark = pytest.mark.usefixtures("workspace")

ABS = "Abs(out, in, count);"
FLAGS, EVENTS = "pipelines/missing_flags", {"MTE2_V": "loaded", "V_MTE3": "computed", "MTE3_MTE2": "stored"}
DOWNLOAD = "aclrtMemcpy(&value, sizeof value, device, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);"
ALONE = "const uint32_t blocks = 1;\n  if (GetBlockIdx() > 0) return;"


def one_at_a_time(formula):
    return f"for (uint32_t i = 0; i < count; ++i) {{ float v = in.GetValue(i); out.SetValue(i, {formula}); }}"


def flags_replaced_by(statement, *events):
    pairs = (
        f"SetFlag<HardEvent::{each}>({EVENTS[each]});\n    WaitFlag<HardEvent::{each}>({EVENTS[each]});"
        for each in events
    )
    return [(pair, statement) for pair in pairs]


WRONG_WAYS = {
    "a scalar loop": ("tiling/last_tile", "no vector instruction", (ABS, one_at_a_time("v < 0 ? -v : v"))),
    "a scalar loop after a token instruction": (
        "tiling/last_tile",
        "one at a time",
        (ABS, ABS + one_at_a_time("v < 0 ? -v : v")),
    ),
    "a loop through pointers": (
        "tiling/any_size",
        "one at a time",
        (
            "Muls(out, in, factor, count);",
            """Adds(out, in, 0.0f, count);
            PipeBarrier<PIPE_ALL>();
            for (uint32_t i = 0; i < count; ++i) ((__ubuf__ float*)out.GetPhyAddr())[i] *= factor;
            PipeBarrier<PIPE_ALL>();""",
        ),
    ),
    "a scalar loop for one dtype": (
        "tiling/leaky",
        "no vector instruction",
        (
            "LeakyRelu(out, in, slope, count);",
            "if (sizeof(T) == 4) LeakyRelu(out, in, slope, count); else "
            + one_at_a_time("T(v < 0 ? v * float(slope) : v)"),
        ),
    ),
    "one core": ("tiling/any_size", "only 1 of the 8 cores", ("const uint32_t blocks = GetBlockNum();", ALONE)),
    "one core prints for all": (
        "start_here/roll_call",
        "only 1 of the 48 cores",
        (
            "AscendC::printf",
            "if (!AscendC::GetBlockIdx()) for (int i = 0; i < AscendC::GetBlockNum(); ++i) AscendC::printf",
        ),
        ('", AscendC::GetBlockIdx()', '", i'),
    ),
    "one core does nearly all": (
        "start_here/row_sums",
        "one of the 8 cores gave 93%",
        (
            "row += AscendC::GetBlockNum()",
            "row = row ? row + (row < AscendC::GetBlockNum() ? rows : 1) : AscendC::GetBlockNum()",
        ),
    ),
    "one barrier among the flags": (FLAGS, "used a barrier", *flags_replaced_by("PipeBarrier<PIPE_ALL>();", "V_MTE3")),
    "no last barrier": ("pipelines/ping_pong", "must end with", ("PipeBarrier<PIPE_ALL>();", "")),
    "no initialisation": ("masks/conjugate", "InitSocState", ("InitSocState();", "")),
    "no copy back": ("real_npu/own_host", "not what the kernel left", (DOWNLOAD, "value *= value;")),
    "a copy back that is thrown away": (
        "real_npu/own_host",
        "not what the kernel left",
        (DOWNLOAD, f"{DOWNLOAD} value = atoi(words[1]) * atoi(words[1]);"),
    ),
    "a copy back before the launch": (
        "real_npu/own_host",
        "not what the kernel left",
        (DOWNLOAD, "value *= value;"),
        ("square<<<", f"{DOWNLOAD} square<<<"),
    ),
    "an instruction for each row": (
        "reductions/row_sums",
        "One is enough",
        (
            "WholeReduceSum(out, in, columns, rows, 1, 1, blocksPerRow);",
            """for (uint32_t row = 0; row < rows; ++row)
              WholeReduceSum(out[row], in[row * blocksPerRow * 8], columns, 1, 1, 1, 8);""",
        ),
    ),
    "the host computes": (
        "atvoss_muls/axpy",
        "no kernel stored them",
        ('#include "atvoss.h"', '#include <vector>\n#include "atvoss.h"'),
        (
            "DeviceOp().Run(arguments, stream);",
            """std::vector<float> left(count), right(count);
            aclrtMemcpy(left.data(), 4 * count, xData, 4 * count, ACL_MEMCPY_DEVICE_TO_HOST);
            aclrtMemcpy(right.data(), 4 * count, yData, 4 * count, ACL_MEMCPY_DEVICE_TO_HOST);
            for (uint64_t i = 0; i < count; ++i) left[i] = left[i] * a + right[i];
            aclrtMemcpy(zData, 4 * count, left.data(), 4 * count, ACL_MEMCPY_HOST_TO_DEVICE);""",
        ),
    ),
}


@pytest.mark.parametrize("way", WRONG_WAYS)
def test_right_numbers_that_miss_the_point_fail(way):
    name, words, *edits = WRONG_WAYS[way]
    verdict = grade(name, solution_of(name, *edits))
    assert (verdict.reason, words in verdict.message) == ("requirement", True), verdict


def test_a_name_that_only_the_compiler_sees_is_found():
    source = "#define JOIN(a, b) a##b\n" + solution_of(FLAGS, *flags_replaced_by("WAIT<PIPE_ALL>();", "MTE2_V"))
    assert "used a barrier" in grade(FLAGS, source, "-D 'WAIT=JOIN(Pipe,Barrier)'").message


def test_an_answer_that_clears_its_input_afterwards_fails():
    store = "DataCopyPad(yGm[at], out, exactly);"
    verdict = grade("tiling/last_tile", solution_of("tiling/last_tile", (store, store + store.replace("yGm", "xGm"))))
    assert (verdict.reason, verdict.case["length"], "`x`" in verdict.message) == ("changed-input", 1, True)


def test_an_answer_that_zeroes_everything_fails():
    source = """__global__ __vector__ void square(__gm__ float* x, __gm__ float* z, uint32_t length) {
      for (uint32_t i = 0; i < length; ++i) x[i] = z[i] = 0;
    }"""
    assert grade("debugging/hang", PRELUDE + source).reason == "mismatch"


def test_a_program_that_changes_an_input_on_the_device_fails():
    wait = "aclrtSynchronizeStream(stream);"
    clear = "for (auto& each : layers) aclrtMemset(each.gradients, 2, 0, 2);"
    verdict = grade("aclnn/training_step", solution_of("aclnn/training_step", (wait, wait + clear)))
    assert (verdict.reason, "`g0`" in verdict.message) == ("changed-input", True)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("reductions/largest", "lanes, in, count)", "lanes, in, count - (at == 1024 && count > 1))"),
        ("softmax/long_rows", "ReduceMax(result, in, work, n)", "ReduceMax(result, in, work, n - (n > 100))"),
        ("dtypes/column_means", "row < rows;", "row < rows - (rows > 4096);"),
    ],
)
def test_one_element_that_is_skipped_among_thousands_is_missed(name, old, new):
    assert grade(name, solution_of(name, (old, new))).reason == "mismatch"


RIGHT_WAYS = {
    "shares of whole tiles": (
        "tiling/leaky",
        ("(tiling.length + blocks - 1) / blocks", "AlignUp((tiling.length + blocks - 1) / blocks, tiling.tile)"),
    ),
    "a scalar tail": (
        "tiling/last_tile",
        (ABS, f"if (count >= 8) {ABS} else {one_at_a_time('v < 0 ? -v : v')}"),
    ),
    "a scalar for each tile": (
        "reductions/largest",
        (
            "Max(lanes, lanes, in, count);",
            """ReduceMax(lanes[8], in, workBuffer.Get<float>(), count);
            lanes.SetValue(0, max(lanes.GetValue(0), lanes.GetValue(8)));""",
        ),
        ("workBuffer.Get<float>(), TILE);", "workBuffer.Get<float>(), 1);"),
    ),
    "forbidden words that never run": (
        FLAGS,
        ("  TPipe pipe;", "  TPipe pipe;\n  if (false) PipeBarrier<PIPE_ALL>();"),
    ),
    "a second buffer": (
        FLAGS,
        (
            "TBuf<TPosition::VECCALC> buffer;",
            "TBuf<TPosition::VECCALC> buffer, other;\n  pipe.InitBuffer(other, 8192);",
        ),
        ("Mul(data, ", "Mul(other.Get<float>(), "),
        ("yGm[at], data", "yGm[at], other.Get<float>()"),
    ),
    "copies on the stream": (
        "real_npu/own_host",
        ("aclrtMemcpy(", "aclrtMemcpyAsync("),
        ("_TO_DEVICE)", "_TO_DEVICE, stream)"),
        ("_TO_HOST);", "_TO_HOST, stream);\n  aclrtSynchronizeStream(stream);"),
    ),
}


@pytest.mark.parametrize("way", RIGHT_WAYS)
def test_a_right_answer_that_is_written_differently_passes(way):
    name, *edits = RIGHT_WAYS[way]
    verdict = grade(name, solution_of(name, *edits))
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("n, A, n, y, 1", "n, A.clone(), n, y, 1", "requirement"),
        ("  return y;", "  const at::Tensor t = y;\n  return t;", ""),
    ],
)
def test_a_copy_of_a_tensor_is_judged_by_its_bytes(old, new, reason):
    pytest.importorskip("torch")
    verdict = grade("pytorch/lower_product", solution_of("pytorch/lower_product", (old, new)))
    assert verdict.reason == reason, verdict


def test_a_kernel_that_another_cell_registered_is_not_the_answers():
    pytest.importorskip("torch")
    name, declaration = "pytorch/lower_product", 'm.def("tril_mv(Tensor A, Tensor x) -> Tensor");'
    for dropped in (declaration, 'm.impl("tril_mv", &tril_mv);'):
        assert grade(name, solution_of(name, (dropped, ""))).reason == "interface"
