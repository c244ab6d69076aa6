#include "clamp_tiles.h"
#include "clamp_tiling.h"
#include "tiling_key_clamp.h"

template <typename T>
__global__ __aicore__ void clamp(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ClampTilingData);
  GET_TILING_DATA(t, tiling);
  TPipe pipe;
  Tiles tiles(pipe, t.tile * sizeof(T));

  const uint64_t first = GetBlockIdx() * t.share;
  const uint64_t last = first + t.share < t.length ? first + t.share : t.length;
  for (uint64_t at = first; at < last; at += t.tile) {
    const uint32_t count = last - at < t.tile ? last - at : t.tile;
    __gm__ T* from = (__gm__ T*)x + at;
    __gm__ T* to = (__gm__ T*)y + at;
    if constexpr (std::is_same_v<T, float>) {
      tiles.Clamp(to, from, t.min, count);
    } else {
      // Clamp could do without this detour. It shows how a kernel keeps data in the workspace: a slot for each core.
      __gm__ T* slot = (__gm__ T*)workspace + GetBlockIdx() * t.tile;
      tiles.Copy(slot, from, count);
      tiles.WaitForStores();
      tiles.Clamp(to, slot, t.intMin, count);
    }
  }
}
