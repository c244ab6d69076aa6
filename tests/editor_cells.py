"""Cells with a cursor in them."""

HEAD = '#include "kernel_operator.h"\nusing namespace AscendC;\n'


def in_kernel(body, options="", above=""):
    return f"%%ascendc {options}\n{HEAD}{above}\n__global__ __vector__ void k(GM_ADDR input) {{\n  {body}\n}}\n"


def in_class(body, template=""):
    """Its members are declared below the cursor, as they usually are."""
    return f"""%%ascendc
{HEAD}
// How the work is split.
struct Tiling {{
  uint32_t length;  // elements in all
  uint32_t tile;
}};

{template}
class Kernel {{
 public:
  // Brings one tile in.
  // It starts at `at`.
  __aicore__ inline void CopyIn(uint32_t at, uint32_t count) {{ share_ = at + count; }}

  __aicore__ inline void Compute(Tiling* tiling) {{
    {body}
  }}

 private:
  TPipe pipe;
  TQue<TPosition::VECIN, {"DEPTH" if template else 1}> queue;
  GlobalTensor<{"T" if template else "float"}> xGm;
  uint32_t share_;  // 每个核的元素
}};
"""


def in_template(body):
    return in_class(body, "template <typename T,\n          int DEPTH>")
