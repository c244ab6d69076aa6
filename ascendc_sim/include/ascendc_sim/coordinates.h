// Layouts, which turn a coordinate into an index. Shapes, strides and coordinates are tuples, and may nest.
#pragma once

#include <tuple>

#include "ascendc_sim/scalar_helpers.h"

namespace ascendc_sim {

template <typename Shape>
constexpr int64_t elements_of(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return std::apply([](const auto&... parts) { return (elements_of(parts) * ...); }, shape);
  } else {
    return shape;
  }
}

// The index from this axis on. One number for several axes is spread over them, the first axis fastest.
template <size_t axis = 0, typename Coord, typename Shape, typename Stride>
constexpr int64_t index_of(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return int64_t(coord) * int64_t(stride);
  } else if constexpr (axis == std::tuple_size_v<Shape>) {
    return 0;
  } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
    return index_of(std::get<axis>(coord), std::get<axis>(shape), std::get<axis>(stride)) +
           index_of<axis + 1>(coord, shape, stride);
  } else if constexpr (axis + 1 == std::tuple_size_v<Shape>) {
    return index_of(coord, std::get<axis>(shape), std::get<axis>(stride));
  } else {
    const int64_t size = elements_of(std::get<axis>(shape));
    return index_of(coord % size, std::get<axis>(shape), std::get<axis>(stride)) +
           index_of<axis + 1>(coord / size, shape, stride);
  }
}

}  // namespace ascendc_sim

namespace AscendC {

template <typename... Sizes>
using Shape = std::tuple<Sizes...>;

template <typename... Steps>
using Stride = std::tuple<Steps...>;

template <typename... Coords>
using Coord = std::tuple<Coords...>;

template <typename... Coords>
constexpr Coord<Coords...> MakeCoord(const Coords&... coords) {
  return {coords...};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return ascendc_sim::index_of(coord, shape, stride);
}

template <typename ShapeType, typename StrideType>
struct Layout {
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  constexpr int64_t GetSize() const { return ascendc_sim::elements_of(shape_); }
  constexpr const Layout& layout() const { return *this; }
  template <typename CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename... Sizes>
constexpr std::tuple<Sizes...> MakeShape(const Sizes&... sizes) {
  return {sizes...};
}

template <typename... Steps>
constexpr std::tuple<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}

template <typename ShapeType, typename StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

}  // namespace AscendC
