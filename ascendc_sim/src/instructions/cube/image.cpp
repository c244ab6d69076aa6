// The form of LoadData that unrolls the windows of a convolution over an NC1HWC0 image into the rows of a matrix.
#include "instructions/cube/cube.h"
#include "machine/finding.h"

namespace ascendc_sim {

namespace {

void unroll_windows(const char* name, const Local& dst, const Local& src, DType dtype, const ImageWindow& window,
                    Site site) {
  const Instruction call(name, Instruction::Kind::Copy, PIPE_MTE1, site);
  --call.core.visits[call.origin];
  const CubeRegisters& registers = cube_registers(site);
  const ImageWindow& image = registers.image;
  const AscendC::LoadDataRepeatParam& repeat = registers.image_repeat;
  const bool is_950 = call.core.chip.has_950_cube();
  const int64_t c0 = c0_of(dtype);
  const int64_t filter_w = window.filterW + 256 * window.filterSizeW,
                filter_h = window.filterH + 256 * window.filterSizeH;
  const int64_t sizes[] = {image.l1H,         image.l1W, window.channelSize, window.kExtension,
                           window.mExtension, filter_w,  filter_h,           repeat.repeatTime};
  if (std::count(std::begin(sizes), std::end(sizes), 0) != 0) return;
  if (window.channelSize % c0 != 0 || (repeat.repeatTime > 1 && !is_950)) {
    Finding("not-simulated.name", call)
        .with("name", window.channelSize % c0 != 0 ? term("ragged-channels") : term("repeated-image-load"));
    return;
  }
  const bool transposed = window.enTranspose || memory_of(call.core, dst) == Hardware::L0B;
  if (transposed && bits_of(dtype) < (is_950 ? 8 : 16)) {
    Finding("bad-parameter.load-transpose", call);
    return;
  }
  // Repeats make one large matrix, so all but the last must end with a fractal.
  const int64_t down = repeat.repeatMode == 0 ? repeat.repeatTime : 1, across = repeat.repeatTime / down;
  if (!check_multiple(call, "kStartPt", window.kStartPt, c0) ||
      !check_multiple(call, "mExtension", window.mExtension, down > 1 ? kFractalRows : 1) ||
      !check_multiple(call, "kExtension", window.kExtension, across > 1 ? c0 : 1)) {
    return;
  }
  const auto [left, right, top, bottom] = image.padList;
  const int64_t slack_w = image.l1W + left + right - window.dilationFilterW * (filter_w - 1) - 1;
  const int64_t slack_h = image.l1H + top + bottom - window.dilationFilterH * (filter_h - 1) - 1;
  const int64_t columns = ceil_div(window.kExtension, c0);
  if (!check_range(call, "strideW", window.strideW, 1, 63) || !check_range(call, "strideH", window.strideH, 1, 63) ||
      !check_range(call, "filterW", filter_w, 1, filter_w + std::min<int64_t>(slack_w, 0)) ||
      !check_range(call, "filterH", filter_h, 1, filter_h + std::min<int64_t>(slack_h, 0)) ||
      !check_range(call, term("bytes-loaded"), repeat.repeatTime * window.mExtension * columns * kBlockBytes, 0,
                   spec_of(Hardware::L0A).bytes)) {
    return;
  }

  const int64_t out_w = slack_w / window.strideW + 1;
  BlockTable table{down * window.mExtension, across * window.kExtension, {}};
  for (int64_t j = 0; j < across * columns; ++j) {
    const int64_t column = window.kStartPt / c0 + j / columns * repeat.repeatStride + j % columns;
    const int64_t plane = column / (filter_h * filter_w), tap = column % (filter_h * filter_w);
    for (int64_t i = 0; i < table.rows; ++i) {
      const int64_t row =
          window.mStartPt + i / window.mExtension * repeat.repeatStride * kFractalRows + i % window.mExtension;
      const int64_t y = row / out_w * window.strideH + tap / filter_w * window.dilationFilterH - top;
      const int64_t x = row % out_w * window.strideW + tap % filter_w * window.dilationFilterW - left;
      int64_t address = src.address_ + ((plane * image.l1H + y) * image.l1W + x) * kBlockBytes;
      if (registers.image_boundary != 0) address %= registers.image_boundary;
      const bool inside = y >= 0 && y < image.l1H && x >= 0 && x < image.l1W && plane < window.channelSize / c0;
      if (inside) table.add({i, j, 1, address - src.address_});
    }
  }
  const auto stride = is_950 && repeat.dstStride != 0 ? std::optional<int64_t>(repeat.dstStride) : std::nullopt;
  load_matrix(dst, src, dtype, table, transposed, transposed ? kFractalRows : 1, site, stride, name);
}

}  // namespace

void load_image(const Local& dst, const Local& src, DType dtype, const ImageWindow& window, Site site) {
  unroll_windows("LoadData", dst, src, dtype, window, site);
}

void load_image_with_stride(const Local& dst, const Local& src, DType dtype, const ImageWindow& window, Site site) {
  if (cube_registers(site).image_repeat.dstStride == 0) return void(Finding("bad-parameter.stride-not-set", site));
  unroll_windows("LoadDataWithStride", dst, src, dtype, window, site);
}

void load_image(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData3DParamsV2Pro& params,
                Site site) {
  ImageWindow window;
  window.channelSize = params.channelSize;
  window.enTranspose = params.enTranspose;
  window.filterSizeW = params.filterSizeW;
  window.filterSizeH = params.filterSizeH;
  uint64_t packed = params.extConfig;
  for (uint16_t* field : {&window.kExtension, &window.mExtension, &window.kStartPt, &window.mStartPt})
    *field = std::exchange(packed, packed >> 16);
  packed = params.filterConfig;
  for (uint8_t* field : {&window.strideW, &window.strideH, &window.filterW, &window.filterH, &window.dilationFilterW,
                         &window.dilationFilterH}) {
    *field = std::exchange(packed, packed >> 8);
  }
  load_image(dst, src, dtype, window, site);
}

void set_image_padding(const void* value, uint32_t bytes, Site site) {
  auto* padding = reinterpret_cast<uint8_t*>(&cube_registers(site).image_padding);
  for (uint32_t at = 0; at < sizeof(uint32_t); ++at) padding[at] = static_cast<const uint8_t*>(value)[at % bytes];
}

}  // namespace ascendc_sim

namespace AscendC {

using namespace ascendc_sim;

void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode&, Site site) {
  cube_registers(site).image = {{padList[0], padList[1], padList[2], padList[3]}, l1H, l1W};
}

void SetLoadDataBoundary(uint32_t boundaryValue, Site site) {
  refuse_on_950("unsupported.boundary", "SetLoadDataBoundary", site);
  cube_registers(site).image_boundary = boundaryValue;
}

void SetLoadDataRepeat(const LoadDataRepeatParam& params, Site site) { cube_registers(site).image_repeat = params; }

}  // namespace AscendC
