"""Sources that the compiler refuses, by its own rules or by an assertion in the simulator's headers."""

from functools import partial

from front_end.test_compile_errors import BY_ADDRESS_SPACE
from front_end.test_fuzz import CRASHING
from helpers import build

HEAD = '#include "kernel_operator.h"\n'
KERNEL = """using namespace AscendC;
__global__ __vector__ void refused(GM_ADDR x) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  GlobalTensor<float> global;
  LocalTensor<float> f;
  LocalTensor<half> h;
  uint32_t shape[] = {1, 16};
"""
SOURCES = {
    "compile-error.full-width": "int a = 1；",
    "compile-error.full-width-space": "int\u3000a = 1;",
    "compile-error.namespace": "struct Op { TPipe pipe; };",
    "compile-error.enumerator": "AscendC::TBuf<VECCALC>* buffer;",
    "compile-error.syntax": "int open = (1;",
    "compile-error.unreadable": CRASHING,
    "not-simulated.host-compiler": BY_ADDRESS_SPACE,
    "compile-error.operator-header": '#include "aclnn_nowhere.h"',
    "compile-error.unclosed": "__global__ __vector__ void open() {\n  if (true) {\n}",
    "compile-error.unfinished": "__global__ __vector__ void whole() {}\ntemplate <typename T>",
}
STATEMENTS = {
    "compile-error.core-test": "if (ASCEND_IS_AIV) return;",
    "compile-error.element-type": "queue.DeQue();",
    "compile-error.global-operand": "Abs(f, global, 64);",
    "compile-error.init-buffer": "pipe.InitBuffer(queue, 256);",
    "compile-error.mixed-types": "Adds(f, f, 1, 64);",
    "compile-error.semicolon": "int first = 1 int second = 2;",
    "compile-error.tensor-as-value": "float sum = f[0] + 1;",
    "not-simulated.library-dtype": "AscendAntiQuant<int4b_t, half, false>(h, LocalTensor<int4b_t>(), h, h, 64);",
    "not-simulated.library-nz": "SoftMax<half, false, false, true>(h, h, h, h, SoftMaxTiling{});",
    "not-simulated.name": "Digamma(f, f, 64);",
    "not-simulated.padded-to-l1": "DataCopyPad(h, h, DataCopyExtParams(), Nd2NzParams());",
    "not-simulated.ub-to-nz": "DataCopy(h, h, Nd2NzParams());",
    "unsupported.bit-value": "GetBitCount<2>(7);",
    "unsupported.broadcast-axis": "Broadcast<half, 2, 2>(h, h, shape, shape);",
    "unsupported.copy-count": "Copy(f, f, 64);",
    "unsupported.dtype-pair": "ReducePairElem<ReduceType::SUM>(h, f, 64, 1, 1, 1, 8);",
    "unsupported.fixpipe-types": "Fixpipe(global, LocalTensor<int32_t>(), FixpipeParamsV220());",
    "unsupported.gather-pattern": "uint64_t kept; GatherMask(f, f, LocalTensor<uint16_t>(), false, 0, {}, kept);",
    "unsupported.group-barrier-mode": "GroupBarrier<PipeMode::SCALAR_MODE> barrier(x, 1, 1);",
    "unsupported.load-2d-v2": "LoadData(h, h, LoadData2DParamsV2());",
    "unsupported.mixed-min-max": "Std::min(1, 2u);",
    "unsupported.mmad-types": "Mmad(h, h, h, MmadParams());",
    "unsupported.operand-dtype": "Compare(h, f, f, CMPMODE::LT, 64);",
    "unsupported.pair-reduction": "ReducePairElem<ReduceType::MAX>(f, f, 64, 1, 1, 1, 8);",
    "unsupported.pool-size": "TBufPool<TPosition::VECCALC, 17> pool;",
    "unsupported.scalar-cast": "Cast<float, half, RoundMode::CAST_RINT>(1.0f);",
    "unsupported.trans-data-formats": """
        static constexpr TransDataConfig same{DataFormat::NCDHW, DataFormat::NCDHW};
        auto layout = MakeLayout(MakeShape(1, 16, 1, 4, 4), MakeStride());
        TransData<same>(h, h, TransDataParams<decltype(layout), decltype(layout)>{layout, layout});""",
    "unsupported.wide-slices": """
        SliceInfo slice[1];
        DataCopy(LocalTensor<int64_t>(), GlobalTensor<int64_t>(), slice, slice);""",
}


def refused(source):
    return build(HEAD + source)


TRIGGERS = {
    "compile-error.instance": lambda: build("template <typename T> __global__ void k() {}").k.instantiate(3),
    **{code: partial(refused, source) for code, source in SOURCES.items()},
    **{code: partial(refused, f"{KERNEL}  {statement}\n}}") for code, statement in STATEMENTS.items()},
}
