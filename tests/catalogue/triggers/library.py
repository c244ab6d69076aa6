"""The library calls, and the template libraries ATVC and ATVOSS."""

from functools import cache, partial

from helpers import build, cell
from library.test_findings import BODIES, FAULTS, SOURCE

FAULT_NAMES = {
    "bad-parameter.library-basic-block": "no basic block",
    "bad-parameter.library-multiple": "unpadded rows",
    "bad-parameter.library-overlap": "in place",
    "bad-parameter.library-plan": "tiling for more space",
    "bad-parameter.library-scratch": "small scratch",
}
TEMPLATES = {
    "local-overflow.atvoss-tile": """#include "atvoss.h"
using namespace Atvoss;
struct Square {
  template <template <typename> class Tensor>
  __host_aicore__ constexpr auto Compute() const {
    auto x = PlaceHolder<1, Tensor<float>, ParamUsage::IN>();
    auto y = PlaceHolder<2, Tensor<float>, ParamUsage::OUT>();
    return (y = x * x);
  }
};
constexpr Ele::DefaultBlockPolicy<Shape<16384>> policy{};
int main() {
  int64_t shape[] = {8};
  Tensor<float> x(nullptr, shape, 1), y(nullptr, shape, 1);
  DeviceAdapter<Ele::KernelBuilder<Ele::BlockBuilder<Square, Arch::DAV_3510, policy>>> op;
  op.Run(ArgumentsBuilder{}.inputOutput(x, y).build());
}""",
}


@cache
def rig():
    return build(SOURCE).rig[1]


def fault(name):
    body, _, wrong, *_ = FAULTS[name]
    return rig()(BODIES.index(body), wrong, 8192)


def refused(source):
    return cell(source)


TRIGGERS = {
    **{code: partial(fault, name) for code, name in FAULT_NAMES.items()},
    **{code: partial(refused, source) for code, source in TEMPLATES.items()},
    # The rig's buffers leave 32 bytes of UB.
    "local-overflow.library-scratch": lambda: rig()(BODIES.index("Erf(y, x, n)"), 64, (96 << 10) - 32),
}
