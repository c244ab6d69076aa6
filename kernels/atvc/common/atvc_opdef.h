// OpTraits: the element types of an operator's inputs, outputs and temporaries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ATVC {

template <typename... Ts>
struct TypeList {
  static constexpr size_t size = sizeof...(Ts);
  static constexpr size_t bytes = (sizeof(Ts) + ... + 0);
};

template <typename List, size_t index>
struct TypeListGet;
template <typename First, typename... Rest>
struct TypeListGet<TypeList<First, Rest...>, 0> {
  using Type = First;
};
template <typename First, typename... Rest, size_t index>
struct TypeListGet<TypeList<First, Rest...>, index> {
  using Type = typename TypeListGet<TypeList<Rest...>, index - 1>::Type;
};

template <typename List>
struct TypeListSize {
  static constexpr size_t VALUE = List::size;
};

enum class ParamType { INPUT, OUTPUT, TEMP };

template <ParamType role, typename... Ts>
struct ParamTypes {
  using types = TypeList<Ts...>;
  static constexpr ParamType usage = role;
};

template <typename... Ts>
using OpInputs = ParamTypes<ParamType::INPUT, Ts...>;
template <typename... Ts>
using OpOutputs = ParamTypes<ParamType::OUTPUT, Ts...>;
template <typename... Ts>
using OpTemps = ParamTypes<ParamType::TEMP, Ts...>;

template <typename Inputs, typename Outputs, typename Temps = OpTemps<>>
struct OpTraits {
  using In = Inputs;
  using Out = Outputs;
  using Temp = Temps;
};

using VoidComputeTraits = OpTraits<OpInputs<>, OpOutputs<>>;

// The traits that a compute class was instantiated with.
template <typename Compute>
struct GetFunctionTraits;
template <template <typename...> class Compute, typename Traits, typename... Rest>
struct GetFunctionTraits<Compute<Traits, Rest...>> {
  using ComputeTraits = Traits;
};
template <>
struct GetFunctionTraits<void> {
  using ComputeTraits = VoidComputeTraits;
};

namespace Detail {

template <typename List, typename... More>
struct Joined {
  using Type = List;
};
template <typename... Firsts, typename... Seconds, typename... More>
struct Joined<TypeList<Firsts...>, TypeList<Seconds...>, More...> : Joined<TypeList<Firsts..., Seconds...>, More...> {};

}  // namespace Detail
}  // namespace ATVC
