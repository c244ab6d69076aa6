"""A kernel's printf has only the conversions that the manual lists, and CANN 9.1 names the core before each call."""

from helpers import build, launch, run_program

UNDOCUMENTED = {
    **dict.fromkeys(("%.2f", "%8f", "%lf", "%Lf", "%+f"), "1.5f"),
    **dict.fromkeys(("%5d", "%-3i", "%02x", "%#x", "%zu", "%hd", "%hhu", "%3ld"), "7"),
    **dict.fromkeys(("%10s", "%.1s"), '"text"'),
}
NO_CONVERSION = {"%*d": "3, 7", "%c": "'a'", "%e": "1.5f", "%X": "7", "%d %": "7"}
DOCUMENTED = '"%d %i %ld %lli %u %lu %llu %x %lx %llx %f %F %s 100%%\\n", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, .5f, 2.f, "a"'


def test_what_the_manual_does_not_list_is_a_warning():
    calls = [*(f'"{text}", {values}' for text, values in (UNDOCUMENTED | NO_CONVERSION).items()), DOCUMENTED]
    body = "".join(f"  AscendC::printf({call});\n" for call in calls)
    run = launch(build(f'#include "kernel_operator.h"\n__global__ __vector__ void kernel() {{\n{body}}}').kernel[1])
    expected = ["print-misuse.modifier"] * len(UNDOCUMENTED) + ["print-misuse.format"] * len(NO_CONVERSION)
    assert [(each.line, each.code) for each in run.findings] == list(enumerate(expected, 4))
    assert not any(each.is_error for each in run.findings)
    assert run.stdout.endswith("1 2 3 4 5 6 7 8 9 a 0.500000 2.000000 a 100%\n")


def test_the_prefix_counts_the_cores_of_each_kind_and_spares_the_host(monkeypatch):
    monkeypatch.setenv("ASCENDC_SIM_PRINT_PREFIX", "1")
    run = run_program(r"""#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __mix__(1, 2) void hello() { AscendC::printf("a\nb\n"); }
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  hello<<<2, nullptr, nullptr>>>();
  aclrtSynchronizeDevice();
  printf("%.1f\n", 0.5);
  aclrtResetDevice(0);
  aclFinalize();
}""")
    cores = ["AIC Block 0/2", "AIV Block 0/4", "AIV Block 1/4", "AIC Block 1/2", "AIV Block 2/4", "AIV Block 3/4"]
    assert (run.stdout, run.findings) == ("".join(f"[{core}] a\nb\n" for core in cores) + "0.5\n", [])
