// A tensor of the tensor API: a pointer and a layout.
#pragma once

#include "tensor_api/tensor/pointer.h"

namespace AscendC::Te {

template <typename EngineType, typename LayoutType>
struct TensorAttribute {
  using engineType = EngineType;
  using layoutType = LayoutType;
};

template <typename Attribute>
struct BaseTensor {
  using engineType = typename Attribute::engineType;
  using layoutType = typename Attribute::layoutType;
  using iterator = typename engineType::iterator;
  using valueType = typename engineType::valueType;
  using elementType = valueType;
  static constexpr int rank = layoutType::rank;

  BaseTensor() = default;
  ASC_API BaseTensor(const engineType& engine, const layoutType& layout) : engine_(engine), layout_(layout) {}

  ASC_API const BaseTensor& Tensor() const { return *this; }
  ASC_API const engineType& Engine() const { return engine_; }
  ASC_API const layoutType& Layout() const { return layout_; }
  ASC_API const iterator& Data() const { return engine_.Begin(); }
  ASC_API auto Shape() const { return layout_.Shape(); }
  ASC_API auto Stride() const { return layout_.Stride(); }
  ASC_API int64_t Size() const { return layout_.Size(); }
  ASC_API int64_t Capacity() const { return layout_.Capacity(); }
  ASC_API void SetL2CacheHint(CacheMode mode) { bypasses_l2_ = mode == CacheMode::CACHE_MODE_DISABLE; }

  template <typename CoordType>
  ASC_API auto& operator[](const CoordType& coord) const {
    return Data()[layout_(coord)];
  }

  template <typename CoordType, typename Info>
  ASC_API auto Slice(const CoordType& coord, const Info& info) const {
    if constexpr (ascendc_sim::tuples::kIsTuple<Info>) {
      const auto shape = ascendc_sim::tuples::cut(Shape(), coord, info);
      const auto layout = MakePatternLayout<typename layoutType::Pattern, void>(shape, Stride());
      BaseTensor<TensorAttribute<engineType, std::decay_t<decltype(layout)>>> part(Data() + layout_(coord), layout);
      part.bypasses_l2_ = bypasses_l2_;
      return part;
    } else {
      return Slice(coord, info.Shape());
    }
  }

  template <typename First, typename... Rest>
  ASC_API auto operator()(const First& first, const Rest&... rest) const {
    if constexpr (sizeof...(Rest) == 0) {
      return Slice(first, Shape());
    } else {
      return Slice(Te::MakeCoord(first, rest...), Shape());
    }
  }

  bool bypasses_l2_ = false;

 private:
  engineType engine_;
  layoutType layout_;
};

template <typename Attribute>
using GlobalTensor = BaseTensor<Attribute>;
template <typename Attribute>
using LocalTensor = BaseTensor<Attribute>;

template <typename Iterator, typename LayoutType>
ASC_API auto MakeTensor(const Iterator& iter, const LayoutType& layout) {
  return BaseTensor<TensorAttribute<ViewEngine<Iterator>, LayoutType>>(iter, layout);
}

template <typename Iterator, typename ShapeType, typename StrideType>
ASC_API auto MakeTensor(const Iterator& iter, const ShapeType& shape, const StrideType& stride) {
  return MakeTensor(iter, Te::MakeLayout(shape, stride));
}

template <typename TensorType, typename CoordType, typename Info>
ASC_API auto Slice(const TensorType& tensor, const CoordType& coord, const Info& info) {
  return tensor.Slice(coord, info);
}

}  // namespace AscendC::Te

namespace ascendc_sim {

template <size_t which, typename Shape, typename Stride>
constexpr Frame::Axis axis_of(const Shape& shape, const Stride& stride) {
  using tuples::part_of;
  if constexpr (tuples::kIsTuple<std::tuple_element_t<which, Shape>>) {
    return {int64_t(part_of<which, 0>(shape)), int64_t(part_of<which, 1>(shape)), int64_t(part_of<which, 1>(stride))};
  } else {
    return {1, int64_t(part_of<which>(shape)), int64_t(part_of<which>(stride))};
  }
}

template <typename Attribute>
ASC_API Frame frame_of(const AscendC::Te::BaseTensor<Attribute>& tensor) {
  using Tensor = AscendC::Te::BaseTensor<Attribute>;
  using Kind = typename Tensor::layoutType::Pattern;
  using Shape = decltype(tensor.Shape());
  static_assert(!std::is_void_v<Kind>, "ascendc:unsupported.layout-without-pattern");
  Frame frame{tensor.Data().address_,
              Tensor::iterator::PtrPattern::kPosition,
              tensor.bypasses_l2_,
              kDType<typename Tensor::valueType>,
              std::conditional_t<std::is_void_v<Kind>, AscendC::Te::NDLayoutPtn, Kind>::kPattern,
              {},
              {}};
  const auto take_matrix = [&](const auto& shape, const auto& stride) {
    frame.rows = axis_of<0>(shape, stride);
    frame.columns = axis_of<1>(shape, stride);
  };
  if constexpr (tuples::kDepth<std::tuple_element_t<0, Shape>> < tuples::kDepth<std::tuple_element_t<1, Shape>>) {
    frame.batches = std::get<0>(tensor.Shape());
    frame.batch_stride = std::get<0>(tensor.Stride());
    take_matrix(std::get<1>(tensor.Shape()), std::get<1>(tensor.Stride()));
  } else {
    take_matrix(tensor.Shape(), tensor.Stride());
  }
  return frame;
}

// The last of the types.
template <typename... Types>
using LastOf = std::tuple_element_t<sizeof...(Types) - 1, std::tuple<Types...>>;

}  // namespace ascendc_sim
