"""Sources that several tests share."""

import numpy as np

HEADER = '#include "kernel_operator.h"\n'

ADD = """#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { uint32_t length; uint32_t tile; };

template <typename T>
__aicore__ inline void add_tiles(GM_ADDR x, GM_ADDR y, GM_ADDR z, Tiling tiling) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in_x, in_y;
  TQue<TPosition::VECOUT, 1> out;
  pipe.InitBuffer(in_x, 2, tiling.tile * sizeof(T));
  pipe.InitBuffer(in_y, 2, tiling.tile * sizeof(T));
  pipe.InitBuffer(out, 2, tiling.tile * sizeof(T));
  GlobalTensor<T> gx, gy, gz;
  gx.SetGlobalBuffer((__gm__ T*)x);
  gy.SetGlobalBuffer((__gm__ T*)y);
  gz.SetGlobalBuffer((__gm__ T*)z);
  for (uint32_t at = GetBlockIdx() * tiling.tile; at < tiling.length; at += GetBlockNum() * tiling.tile) {
    const uint32_t count = min(tiling.tile, tiling.length - at);
    const DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    LocalTensor<T> a = in_x.AllocTensor<T>(), b = in_y.AllocTensor<T>();
    DataCopyPad(a, gx[at], bytes, {});
    DataCopyPad(b, gy[at], bytes, {});
    in_x.EnQue(a);
    in_y.EnQue(b);
    a = in_x.DeQue<T>();
    b = in_y.DeQue<T>();
    LocalTensor<T> c = out.AllocTensor<T>();
    Add(c, a, b, count);  // <-
    out.EnQue(c);
    in_x.FreeTensor(a);
    in_y.FreeTensor(b);
    c = out.DeQue<T>();
    DataCopyPad(gz[at], c, bytes);
    out.FreeTensor(c);
  }
}

__global__ __vector__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, Tiling tiling) { add_tiles<float>(x, y, z, tiling); }

template <typename T>
__global__ __vector__ void add_as(__gm__ T* x, __gm__ T* y, __gm__ T* z, Tiling tiling) {
  add_tiles<T>((GM_ADDR)x, (GM_ADDR)y, (GM_ADDR)z, tiling);
}
"""

HELLO_PROGRAM = """#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void hello() { AscendC::printf("core %d\\n", AscendC::GetBlockIdx()); }
int main(int count, char** words) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtStream stream;
  aclrtCreateStream(&stream);
  hello<<<2, nullptr, stream>>>();  // <-
  aclrtSynchronizeStream(stream);
  for (int i = 1; i < count; ++i) printf("[%s]\\n", words[i]);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
  return 0;
}
"""


def add_inputs(length, dtype=np.float32, tile=256):
    x, y = (np.random.default_rng(seed).uniform(-100, 100, length).astype(dtype) for seed in (1, 2))
    return x, y, np.zeros_like(x), {"length": length, "tile": tile}
