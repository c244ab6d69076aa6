import numpy as np
import pytest
from helpers import kinds, marked_line

from hub_kernel_ext import CompileError

DTYPES = {"float": np.float32, "int32_t": np.int32, "int16_t": np.int16}
PRELUDE = """
#include "atvc.h"
#include "device_files.h"
using namespace AscendC;
template <typename T>
using Traits = ATVC::OpTraits<ATVC::OpInputs<T, T>, ATVC::OpOutputs<T, T>, ATVC::OpTemps<T>>;

// corners = x at the padding's top left + scale * x at its bottom right; and same = y.
template <uint32_t width, uint32_t height, uint32_t left, uint32_t right, uint32_t up, uint32_t down>
struct Geometry {
  template <typename>
  struct Corners {
    static constexpr ATVC::Layout2Dim TILE_LAYOUT{width, height};
    static constexpr ATVC::PoolTilePadding TILE_PADDING{left, right, up, down};
    template <typename T>
    __aicore__ void operator()(LocalTensor<T> x, LocalTensor<T> y, LocalTensor<T> corners, LocalTensor<T> same,
                               LocalTensor<T> scaled, int scale) {
      constexpr uint32_t kPitch = left + width + right, kBefore = up * kPitch + left, kAfter = down * kPitch + right;
      Muls(scaled, x, static_cast<T>(scale), x.GetSize());
      Add(corners[kBefore], x, scaled[kBefore + kAfter], x.GetSize() - kBefore - kAfter);
      DataCopy(same, y, y.GetSize());
    }
  };
};

template <typename Functor, const auto& image>
__global__ __vector__ void Pool(GM_ADDR x, GM_ADDR y, GM_ADDR corners, GM_ADDR same, ATVC::PoolParam param) {
  ATVC::Kernel::PoolOpTemplate<Functor, image>().Run(x, y, corners, same, &param, 3);  // <-
}

template <uint32_t width, uint32_t height>
constexpr ATVC::Layout2Dim kImage{width, height};

template <typename T, typename Tiles, const auto& image>
void Case(std::string name, ATVC::Layout2Dim told = image) {
  using Functor = typename Tiles::template Corners<Traits<T>>;
  ATVC::PoolParam param;
  if (!ATVC::Host::CalcPoolTiling<Traits<T>>(told, Functor::TILE_LAYOUT, param)) std::exit(1);
  DeviceArray x(name + ".x"), y(name + ".y"), corners(x.bytes), same(x.bytes);
  Pool<Functor, image><<<param.tilingData.blockNum, nullptr, nullptr>>>(x.data, y.data, corners.data, same.data, param);
  corners.Save(name + ".corners");
  same.Save(name + ".same");
}
"""
# The dtype, the image's width and height, and the tile's width, height and padding: left, right, up and down.
CASES = [
    ("float", (1, 1), (16, 16, 8, 8, 1, 1)),
    ("float", (64, 32), (16, 16, 8, 8, 1, 1)),
    ("float", (203, 131), (16, 16, 8, 8, 1, 1)),
    ("int32_t", (37, 50), (8, 2, 16, 24, 5, 3)),
    ("int32_t", (131, 9), (64, 4, 0, 0, 0, 0)),
    ("int16_t", (99, 41), (32, 7, 0, 16, 2, 0)),
]


def inputs_of(index):
    dtype, image, _ = CASES[index]
    return np.random.default_rng(index).integers(-999, 999, (2, *image[::-1])).astype(DTYPES[dtype])


@pytest.fixture(scope="module")
def results(files):
    calls = []
    for index, (dtype, image, tile) in enumerate(CASES):
        for suffix, array in zip("xy", inputs_of(index), strict=True):
            files.write(f"{index}.{suffix}", array)
        calls.append(f'Case<{dtype}, Geometry<{str(tile)[1:-1]}>, kImage<{str(image)[1:-1]}>>("{index}");')
    run = files.run(PRELUDE + "int main() { Session session;\n" + "\n".join(calls) + "}")
    assert [finding.message for finding in run.findings] == []
    return files


@pytest.mark.parametrize("index", range(len(CASES)), ids=lambda index: str(CASES[index]).replace(" ", ""))
def test_a_tile_has_its_neighbours_and_zeros_beyond_the_border(results, index):
    _, (width, height), (_, _, left, right, up, down) = CASES[index]
    x, y = inputs_of(index)
    padded = np.pad(x, ((up, down), (left, right)))
    expected = padded[:height, :width] + 3 * padded[-height:, -width:]
    np.testing.assert_array_equal(results.read(f"{index}.corners", x.dtype), expected.ravel())
    np.testing.assert_array_equal(results.read(f"{index}.same", x.dtype), y.ravel())


def test_a_tiling_for_another_image_is_found_on_the_learners_line(results):
    call = 'Case<float, Geometry<16, 16, 8, 8, 1, 1>, kImage<64, 32>>("1", {32, 64});'
    source = f"{PRELUDE} int main() {{ Session session; {call} }}"
    finding = results.run(source).findings[0]
    assert (finding.kind, finding.line) == ("crash", marked_line(source))
    assert "another image" in finding.message


def test_padding_that_is_not_whole_blocks_is_refused(files):
    with pytest.raises(CompileError, match="multiples of 32 bytes") as caught:
        files.run(PRELUDE + 'int main() { Case<float, Geometry<16, 16, 1, 1, 1, 1>, kImage<64, 32>>(""); }')
    assert set(kinds(caught.value)) == {"compile-error"}


def test_tiler_refuses_bad_input_and_says_why(files):
    refusals = {
        "{0, 8}, {8, 8}": "a width and a height",
        "{8, 8}, {8, 0}": "a width and a height",
        "{1 << 16, 1 << 16}, {8, 8}": "too many",
        "{8, 8}, {12, 8}": "32 bytes",
        "{8, 8}, {1024, 1024}": "Unified Buffer",
    }
    calls = "".join(f"if (ATVC::Host::CalcPoolTiling<Traits<float>>({call}, param)) return 1;\n" for call in refusals)
    run = files.run(PRELUDE + "int main() { ATVC::PoolParam param;\n" + calls + "}")
    assert not run.failed
    for line, reason in zip(run.stdout.splitlines(), refusals.values(), strict=True):
        assert reason in line
