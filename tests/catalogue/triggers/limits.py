"""Builds and runs that pass a limit, or whose process ends."""

from helpers import build, cell

PROGRAM = """#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>
int main() {
  const std::string fault = getenv("FAULT");
  if (fault == "terminate") raise(SIGTERM);
  if (fault == "chatter") for (;;) puts("and so on");
  if (fault == "eat") for (int i = 0; i < 900; ++i) memset(malloc(1 << 20), 1, 1 << 20);
  sleep(20);
}"""
EXITS_WHILE_LOADING = """#include <unistd.h>
#include "kernel_operator.h"
const int never = (_exit(3), 0);
__global__ __vector__ void kernel() {}"""
# Ten million calls at compile time.
SLOW_TO_BUILD = """
constexpr long paths(int n, long seed) { return n ? paths(n - 1, 2 * seed) + paths(n - 1, 2 * seed + 1) : 1; }
template <int seed> constexpr long total = paths(18, seed) + total<seed - 1>;
template <> constexpr long total<0> = 0;
int main() { return total<20> == 0; }"""


def program(monkeypatch, fault, line="", **limits):
    monkeypatch.setenv("FAULT", fault)
    for name, value in limits.items():
        monkeypatch.setenv(f"ASCENDC_HUB_{name.upper()}", str(value))
    return cell(PROGRAM, line)


def slow_build(monkeypatch):
    # Under the usual limit, so that only the slow source is stopped, not the simulator's own first build.
    cell("int main() {}")
    monkeypatch.setenv("ASCENDC_HUB_BUILD_SECONDS", "0.1")
    return cell(SLOW_TO_BUILD)


TRIGGERS = {
    "crash.exit": lambda: build(EXITS_WHILE_LOADING),
    "crash.memory": lambda monkeypatch: program(monkeypatch, "eat", host_bytes=300 << 20, device_bytes=1 << 20),
    "crash.signal": lambda monkeypatch: program(monkeypatch, "terminate"),
    "output-limit.stdout": lambda monkeypatch: program(monkeypatch, "chatter", output_bytes=5000),
    "timeout.build": slow_build,
    "timeout.running": lambda monkeypatch: program(monkeypatch, "sleep", "--timeout 0.2"),
}
