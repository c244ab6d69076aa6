"""Mistakes that are not particular to Ascend C: unset variables, missing returns and overrun local arrays."""

import numpy as np
import pytest
from helpers import build, launch, marked_line

from hub_kernel_ext import CompileError

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
struct Pair { int first, second; };
typedef struct { int first, second; } OldPair;
enum Mode { ONE, OTHER };
struct Scaler {
  __aicore__ Scaler() {}
  __aicore__ Scaler(int given) : offset(given) {}
  int offset, factor;
  int table[4];
};
struct Fixed { constexpr __aicore__ Fixed(int given = 1) : value(given) {} int value; };
struct Defaults { uint8_t value = 199; };
template <typename T> struct Box { T value; };
__aicore__ inline void set(int& out, int value) { out = value; }
"""


def source_of(body, before=""):
    return f"{HEAD}{before}\n__global__ __vector__ void kernel(__gm__ int* y, int four) {{\n{body}\n}}"


def outcome(source):
    y = np.zeros(8, np.int32)
    return launch(build(source).kernel[1], y, 4), y


UNSET, PART = "uninitialized.variable", "uninitialized.part"
INDEX, OVERRUN = "local-out-of-bounds.array", "local-out-of-bounds.variable"
MISTAKES = {
    "sum": (UNSET, "int s;\nfor (int j = 0; j < four; ++j) s += j;  // <-\ny[0] = s;"),
    "one branch": (UNSET, "int a = 1, s;\nif (four < 3) s = a;\ny[0] = s;  // <-"),
    "loop counter": (UNSET, "for (uint32_t i; i < 4; ++i) y[0] = 1;  // <-"),
    "pointer": (UNSET, "__gm__ int* p;\np[0] = 1;  // <-"),
    "second pass": (UNSET, "for (int i = 0; i < 2; ++i) {\nint s;\nif (i == 0) s = 5;\ny[i] = s;  // <-\n}"),
    "scalar operand": (
        UNSET,
        "TPipe pipe;\nTBuf<> b;\npipe.InitBuffer(b, 32);\nfloat fill;\nDuplicate(b.Get<float>(), fill, 8);  // <-",
    ),
    "volatile": (UNSET, "volatile int s;\ny[0] = s;  // <-"),
    "enum": (UNSET, "Mode mode;\ny[0] = mode;  // <-"),
    "event id": (UNSET, "event_t id;\nSetFlag<HardEvent::V_S>(id);  // <-"),
    "field of a typedef": (PART, "OldPair p;\np.first = 1;\ny[0] = p.second;  // <-"),
    "field": (PART, "Pair p;\np.first = 1;\ny[0] = p.first + p.second;  // <-"),
    "field after a constructor": (PART, "Scaler s(four);\ny[0] = s.offset * s.factor;  // <-"),
    "field of a template": (UNSET, "Box<int64_t> box;\ny[0] = box.value;  // <-"),
    "element": (PART, "int a[4];\nfor (int i = 0; i < 3; ++i) a[i] = i;\ny[0] = a[3];  // <-"),
    "index": (INDEX, "int a[4] = {1, 2, 3, 4};\ny[0] = a[four];  // <-"),
    "constant index": (INDEX, "int a[4];\na[4] = 1;  // <-"),
    "negative index": (INDEX, "const int a[] = {1, 2};\ny[0] = a[3 - four];  // <-"),
    "row": (INDEX, "int a[2][4] = {};\ny[0] = a[0][four];  // <-"),
    "member array": (INDEX, "Scaler s;\ns.table[four] = 1;  // <-"),
    "through a pointer": (OVERRUN, "int a[4] = {};\nint* p = a;\np[four] = 1;  // <-"),
}
MISSING_RETURN = source_of("y[0] = sign(four - 4);", "__aicore__ int sign(int v) { if (v != 0) return v; }  // <-")


@pytest.mark.parametrize("name", MISTAKES)
def test_the_mistake_is_named_at_its_line(name):
    code, body = MISTAKES[name]
    run, _ = outcome(source := source_of(body))
    assert [(each.code, each.line) for each in run.findings] == [(code, marked_line(source))]


def test_a_missing_return_is_named_only_when_that_path_is_taken():
    run, _ = outcome(MISSING_RETURN)
    assert [(each.code, each.line) for each in run.findings] == [("crash.missing-return", marked_line(MISSING_RETURN))]
    assert outcome(MISSING_RETURN.replace("four - 4", "four"))[0].findings == []


RIGHT = {
    "set by a callee": ("int s;\nset(s, 7);\ny[0] = s;", 7),
    "the pattern of unset bytes is a value too": (
        "uint8_t b;\nb = 0xC7;\nuint8_t c[1] = {0xC7};\ny[0] = b + c[0];",
        398,
    ),
    "a struct copied with a field unset": ("Pair p;\np.first = 3;\nPair q = p;\ny[0] = q.first;", 3),
    "sizes are those of the types": ("int a[3][2];\nPair p;\ny[0] = sizeof(a) + sizeof(p) + sizeof(a[0]);", 40),
    "one past the end is an address": ("int a[4] = {1, 2, 3, 4};\nfor (int* p = a; p != &a[4]; ++p) y[0] += *p;", 10),
    "a lambda copies": ("int s;\ns = 1;\nauto get = [=] { return s; };\ns = 2;\ny[0] = get();", 1),
    "a declaration under a case": ("switch (four) {\ncase 3: break;\nint t;\ncase 4: t = 9; y[0] = t;\n}", 9),
    "bit-fields": ("struct Bits { uint8_t low : 4, high : 4; };\nBits b;\nb.low = 5;\ny[0] = b.low;", 5),
    "a union": ("union { int whole; uint8_t part[4]; } u;\nu.whole = 258;\ny[0] = u.part[1];", 1),
    "a constant object": ("Fixed f(6);\nFixed g{f};\nFixed h{};\ny[0] = f.value + g.value + h.value;", 13),
    "default values": ("Defaults d;\nDefaults e[2];\ny[0] = d.value + e[1].value;", 2 * 199),
    "a range for": ("int a[3] = {1, 2, 3};\nfor (int v : a) y[0] += v;", 6),
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_code_keeps_its_meaning(name):
    body, expected = RIGHT[name]
    run, y = outcome(source_of(body))
    assert (run.findings, y[0]) == ([], expected)


def test_a_compile_error_speaks_of_the_learners_own_code():
    with pytest.raises(CompileError) as caught:
        build(source := source_of("Pair p;\nint a[2] = {1, 2, 3};  // <-"))
    (finding,) = caught.value.findings
    assert finding.line == marked_line(source)
    assert "Initialised" not in finding.text()
