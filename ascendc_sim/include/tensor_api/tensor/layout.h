// Layouts of the tensor API. A matrix has a row axis and a column axis; in fractals each is a pair, the inner part
// first.
#pragma once

#include "ascendc_sim/coordinates.h"
#include "ascendc_sim/cube_frames.h"
#include "kernel_operator.h"

namespace ascendc_sim::tuples {

template <typename T>
inline constexpr bool kIsTuple = AscendC::Std::is_tuple_v<std::decay_t<T>>;

template <typename T>
inline constexpr size_t kDepth = 0;
template <typename First, typename... Rest>
inline constexpr size_t kDepth<std::tuple<First, Rest...>> = ::max(1 + kDepth<First>, kDepth<std::tuple<Rest...>>);

template <size_t... path, typename T>
constexpr auto part_of(const T& whole);

template <size_t first, size_t... rest, typename T>
constexpr auto descend(const T& whole) {
  return part_of<rest...>(std::get<first>(whole));
}

template <size_t... path, typename T>
constexpr auto part_of(const T& whole) {
  if constexpr (sizeof...(path) == 0) {
    return whole;
  } else {
    return descend<path...>(whole);
  }
}

// Several indices choose several parts, and none the whole.
template <size_t... chosen, typename T>
constexpr auto choice_of(const T& whole) {
  if constexpr (sizeof...(chosen) == 0) {
    return whole;
  } else {
    return std::make_tuple(std::get<chosen>(whole)...);
  }
}

// Calls `visit` with each size and its stride.
template <size_t axis = 0, typename Shape, typename Stride, typename Visit>
constexpr void for_each_leaf(const Shape& shape, const Stride& stride, const Visit& visit) {
  if constexpr (!kIsTuple<Shape>) {
    visit(int64_t(shape), int64_t(stride));
  } else if constexpr (axis < std::tuple_size_v<Shape>) {
    for_each_leaf(std::get<axis>(shape), std::get<axis>(stride), visit);
    for_each_leaf<axis + 1>(shape, stride, visit);
  }
}

template <typename Shape, typename Stride>
constexpr int64_t capacity_of(const Shape& shape, const Stride& stride) {
  int64_t most = 0;
  for_each_leaf(shape, stride, [&](int64_t size, int64_t step) { most = ::max(most, size * step); });
  return most;
}

template <typename Shape, typename Stride>
constexpr int64_t span_of(const Shape& shape, const Stride& stride) {
  int64_t span = 1;
  for_each_leaf(shape, stride, [&](int64_t size, int64_t step) { span += (size - 1) * step; });
  return span;
}

template <size_t first, typename Shape>
constexpr int64_t elements_from(const Shape& shape) {
  if constexpr (first >= std::tuple_size_v<Shape>) {
    return 1;
  } else {
    return elements_of(std::get<first>(shape)) * elements_from<first + 1>(shape);
  }
}

// The last axis is the fastest.
template <typename Shape, size_t... axes>
constexpr auto packed_strides(const Shape& shape, int64_t unit, std::index_sequence<axes...> = {}) {
  if constexpr (!kIsTuple<Shape>) {
    return unit;
  } else if constexpr (sizeof...(axes) == 0) {
    return packed_strides(shape, unit, std::make_index_sequence<std::tuple_size_v<Shape>>());
  } else {
    return std::make_tuple(packed_strides(std::get<axes>(shape), unit * elements_from<axes + 1>(shape))...);
  }
}

// What is left of a shape from a corner on, up to a size. An axis of fractals keeps them whole.
template <typename Shape, typename Corner, typename Size, size_t... axes>
constexpr auto cut(const Shape& shape, const Corner& corner, const Size& size, std::index_sequence<axes...> = {}) {
  if constexpr (!kIsTuple<Corner>) {
    const int64_t length = ::max(::min(elements_of(size), elements_of(shape) - int64_t(corner)), int64_t{0});
    if constexpr (kIsTuple<Shape>) {
      const int64_t inner = std::get<0>(shape);
      return std::make_tuple(std::get<0>(shape), (length + inner - 1) / inner);
    } else {
      return length;
    }
  } else if constexpr (sizeof...(axes) == 0) {
    return cut(shape, corner, size, std::make_index_sequence<std::tuple_size_v<Shape>>());
  } else {
    return std::make_tuple(cut(std::get<axes>(shape), std::get<axes>(corner), std::get<axes>(size))...);
  }
}

}  // namespace ascendc_sim::tuples

namespace AscendC::Te {

#define ASC_NUMBER(number) using _##number = Std::Int<number>;
// clang-format off
ASC_NUMBER(0) ASC_NUMBER(1) ASC_NUMBER(2) ASC_NUMBER(3) ASC_NUMBER(4) ASC_NUMBER(8) ASC_NUMBER(16) ASC_NUMBER(32)
ASC_NUMBER(64) ASC_NUMBER(128) ASC_NUMBER(256) ASC_NUMBER(512) ASC_NUMBER(1024) ASC_NUMBER(2048) ASC_NUMBER(4096)
#undef ASC_NUMBER

#define ASC_TUPLE(Name) \
  template <typename... Parts> \
  using Name = std::tuple<Parts...>; \
  template <typename... Parts> \
  constexpr std::tuple<Parts...> Make##Name(const Parts&... parts) { \
    return {parts...}; \
  }
ASC_TUPLE(Shape) ASC_TUPLE(Stride) ASC_TUPLE(Coord) ASC_TUPLE(Tile)
#undef ASC_TUPLE

#define ASC_PATTERN(Name, pattern) \
  struct Name##LayoutPtn { \
    static constexpr ascendc_sim::Pattern kPattern = ascendc_sim::Pattern::pattern; \
  };
ASC_PATTERN(ND, ND) ASC_PATTERN(NDExt, ND) ASC_PATTERN(DN, DN) ASC_PATTERN(DNExt, DN) ASC_PATTERN(NZ, NZ)
ASC_PATTERN(ZN, ZN) ASC_PATTERN(ZZ, ZZ) ASC_PATTERN(NN, NN) ASC_PATTERN(ScaleAND, ScaleAND)
ASC_PATTERN(ScaleADN, ScaleADN) ASC_PATTERN(ScaleBND, ScaleBND) ASC_PATTERN(ScaleBDN, ScaleBDN)
#undef ASC_PATTERN

template <typename T>
inline constexpr size_t C0_ELEMENT = ONE_BLK_SIZE * ascendc_sim::kPerUnit<T> / sizeof(T);
// clang-format on

template <typename T, typename C0>
struct LayoutTrait {
  static constexpr C0 C0_ELEMENT = {};
};

template <typename T = uint16_t, size_t c0 = C0_ELEMENT<T>>
using LayoutTraitDefault = LayoutTrait<void, Std::Int<c0>>;

}  // namespace AscendC::Te

namespace ascendc_sim {

// A trait may be given as a dtype, as a number, or as a struct.
template <typename Trait, typename = void>
inline constexpr size_t kC0Of = AscendC::Te::C0_ELEMENT<Trait>;
template <size_t c0>
inline constexpr size_t kC0Of<AscendC::Std::Int<c0>> = c0;
template <typename Trait>
inline constexpr size_t kC0Of<Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> = Trait::C0_ELEMENT;

}  // namespace ascendc_sim

namespace AscendC::Te {

template <typename ShapeType, typename StrideType, typename PatternType = void>
struct Layout {
  using Pattern = PatternType;
  static constexpr size_t depth = ascendc_sim::tuples::kDepth<ShapeType>;
  static constexpr size_t rank = std::tuple_size_v<ShapeType>;

  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}
  constexpr const Layout& layout() const { return *this; }
  template <size_t... Is>
  constexpr auto Shape() const {
    return ascendc_sim::tuples::part_of<Is...>(shape_);
  }
  template <size_t... Is>
  constexpr auto Stride() const {
    return ascendc_sim::tuples::part_of<Is...>(stride_);
  }
  template <size_t... Is>
  constexpr size_t Rank() const {
    if constexpr (ascendc_sim::tuples::kIsTuple<decltype(Shape<Is...>())>) {
      return std::tuple_size_v<decltype(Shape<Is...>())>;
    } else {
      return 1;
    }
  }
  template <size_t... Is>
  constexpr int64_t Size() const {
    return ascendc_sim::elements_of(Shape<Is...>());
  }
  constexpr int64_t Capacity() const { return ascendc_sim::tuples::capacity_of(shape_, stride_); }
  template <size_t... Is>
  constexpr auto Get() const {
    return ascendc_sim::tuples::part_of<Is...>(std::make_tuple(shape_, stride_));
  }
  template <typename CoordType>
  constexpr int64_t operator()(const CoordType& coord) const {
    return ascendc_sim::index_of(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <typename LayoutType>
using GetLayoutPattern = typename std::decay_t<LayoutType>::Pattern;

template <typename LayoutPattern, typename TraitType, typename ShapeType, typename StrideType>
constexpr auto MakePatternLayout(const ShapeType& shape, const StrideType& stride) {
  return Layout<ShapeType, StrideType, LayoutPattern>(shape, stride);
}

template <typename ShapeType, typename StrideType>
constexpr auto MakeLayout(const ShapeType& shape, const StrideType& stride) {
  if constexpr (ascendc_sim::tuples::kIsTuple<ShapeType>) {
    return Layout<ShapeType, StrideType>(shape, stride);
  } else {
    return MakeLayout(MakeShape(shape), MakeStride(stride));
  }
}

template <typename ShapeType>
constexpr auto MakeLayout(const ShapeType& shape) {
  return Te::MakeLayout(shape, ascendc_sim::tuples::packed_strides(shape, 1));
}

template <typename LayoutPattern, typename TraitType = LayoutTraitDefault<>>
constexpr auto MakeFrameLayout(int64_t rows, int64_t columns) {
  using ascendc_sim::Pattern;
  constexpr Pattern kind = LayoutPattern::kPattern;
  constexpr int64_t c0 = kind == Pattern::NN ? 2 : ascendc_sim::kC0Of<TraitType>;
  const auto plain = [](auto shape, auto stride) {
    return Layout<decltype(shape), decltype(stride), LayoutPattern>(shape, stride);
  };
  // Each axis is given as its inner size, its inner stride and its outer stride.
  const auto nested = [&](auto tall, auto down, int64_t next_row, auto wide, auto across, int64_t next_column) {
    return plain(MakeShape(MakeShape(tall, (rows + int64_t(tall) - 1) / int64_t(tall)),
                           MakeShape(wide, (columns + int64_t(wide) - 1) / int64_t(wide))),
                 MakeStride(MakeStride(down, next_row), MakeStride(across, next_column)));
  };
  const auto whole = [](int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; };
  using C0 = Std::Int<c0>;
  if constexpr (std::is_same_v<LayoutPattern, NDLayoutPtn>) {
    return plain(MakeShape(rows, columns), MakeStride(columns, _1()));
  } else if constexpr (std::is_same_v<LayoutPattern, DNLayoutPtn>) {
    return plain(MakeShape(rows, columns), MakeStride(_1(), rows));
  } else if constexpr (kind == Pattern::ND || kind == Pattern::ScaleAND) {
    return nested(_1(), _0(), columns, _1(), _0(), 1);
  } else if constexpr (kind == Pattern::DN || kind == Pattern::ScaleBDN) {
    return nested(_1(), _0(), 1, _1(), _0(), rows);
  } else if constexpr (kind == Pattern::NZ) {
    return nested(_16(), C0(), 16 * c0, C0(), _1(), c0 * whole(rows, 16));
  } else if constexpr (kind == Pattern::ZN) {
    return nested(C0(), _1(), c0 * whole(columns, 16), _16(), C0(), 16 * c0);
  } else if constexpr (kind == Pattern::ZZ) {
    return nested(_16(), C0(), 16 * whole(columns, c0), C0(), _1(), 16 * c0);
  } else if constexpr (kind == Pattern::NN) {
    return nested(C0(), _1(), 16 * c0, _16(), C0(), 16 * whole(rows, c0));
  } else if constexpr (kind == Pattern::ScaleADN) {
    return nested(_1(), _0(), 2, _2(), _1(), 2 * rows);
  } else {
    return nested(_2(), _1(), 2 * columns, _1(), _0(), 2);
  }
}

template <typename LayoutPattern, typename TraitType = LayoutTraitDefault<>>
constexpr auto MakeFrameLayout(int64_t batch, int64_t rows, int64_t columns) {
  const auto one = MakeFrameLayout<LayoutPattern, TraitType>(rows, columns);
  return MakePatternLayout<LayoutPattern, TraitType>(MakeShape(batch, one.Shape()),
                                                     MakeStride(one.Capacity(), one.Stride()));
}

template <typename LayoutPattern, size_t C0Element, typename... Sizes>
constexpr auto MakeFrameLayout(const Sizes&... sizes) {
  return MakeFrameLayout<LayoutPattern, Std::Int<C0Element>>(sizes...);
}

template <typename LayoutPattern, typename TraitType = LayoutTraitDefault<>>
struct FrameLayoutFormat {
  template <typename... Sizes>
  constexpr auto operator()(const Sizes&... sizes) const {
    return MakeFrameLayout<LayoutPattern, TraitType>(sizes...);
  }
};

template <typename CoordType, typename ShapeType, typename StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return ascendc_sim::index_of(coord, shape, stride);
}

template <size_t... Is, typename LayoutType>
constexpr auto GetShape(const LayoutType& layout) {
  return layout.template Shape<Is...>();
}

template <size_t... Is, typename LayoutType>
constexpr auto GetStride(const LayoutType& layout) {
  return layout.template Stride<Is...>();
}

template <size_t... Is, typename LayoutType>
constexpr auto Get(const LayoutType& layout) {
  if constexpr (ascendc_sim::tuples::kIsTuple<LayoutType>) {
    return ascendc_sim::tuples::part_of<Is...>(layout);
  } else {
    return Te::MakeLayout(GetShape<Is...>(layout), GetStride<Is...>(layout));
  }
}

template <size_t... Is, typename LayoutType>
constexpr auto Select(const LayoutType& layout) {
  using ascendc_sim::tuples::choice_of;
  return Te::MakeLayout(choice_of<Is...>(layout.Shape()), choice_of<Is...>(layout.Stride()));
}

template <size_t... Is, typename LayoutType>
constexpr size_t Rank(const LayoutType& layout) {
  return layout.template Rank<Is...>();
}

template <size_t... Is, typename LayoutType>
constexpr int64_t Size(const LayoutType& layout) {
  return Te::Select<Is...>(layout).Size();
}

template <size_t... Is, typename LayoutType>
constexpr int64_t Capacity(const LayoutType& layout) {
  return Te::Select<Is...>(layout).Capacity();
}

template <size_t... Is, typename LayoutType>
constexpr int64_t Coshape(const LayoutType& layout) {
  const auto chosen = Te::Select<Is...>(layout);
  return ascendc_sim::tuples::span_of(chosen.Shape(), chosen.Stride());
}

template <size_t... Is, typename LayoutType>
constexpr int64_t Cosize(const LayoutType& layout) {
  return Coshape<Is...>(layout);
}

}  // namespace AscendC::Te
