// A sampler with its parameters checked, for callers that Python has not vetted.
#pragma once

#include "../parameter.h"
#include "../sampler.h"
#include "reservation.h"

namespace hashrand {
namespace detail {

template <class Wanted, class Given> HASHRAND_FN Parameter parameter_from(Given value) {
  if constexpr (is_floating<Given>) {
    return parameter_from<Wanted>(exact(value));
  } else if constexpr (is_same<Given, F64>) {
    static_assert(is_same<Wanted, F64>, "this parameter of the sampler must be an integer");
    return Parameter::of(value);
  } else {
    const Integer whole = value;
    return {whole.bits, whole.negative ? Parameter::negative : Parameter::non_negative};
  }
}

// A discrete sampler's last parameter is the most that it may return, and may be left out.
template <class... Types> inline constexpr bool ends_with_limit = false;
template <> inline constexpr bool ends_with_limit<i64> = true;
template <class First, class Second, class... Rest>
inline constexpr bool ends_with_limit<First, Second, Rest...> = ends_with_limit<Second, Rest...>;

template <int Count> struct Parameters { Parameter values[Count + 1]; };

template <class... Wanted, class... Given>
HASHRAND_FN Parameters<sizeof...(Wanted)> parameters_from([[maybe_unused]] TypeList<Wanted...> all,
                                                          Given... values) {
  if constexpr (sizeof...(Given) + 1 == sizeof...(Wanted) && ends_with_limit<Wanted...>) {
    return parameters_from(all, values..., ~u64(0) >> 1);
  } else {
    static_assert(sizeof...(Wanted) == sizeof...(Given), "give each of the sampler's parameters");
    return {{parameter_from<Wanted>(values)...}};
  }
}

}  // namespace detail

// Made outside a loop, it does the sampler's set-up once. With invalid parameters it takes no
// words, and gives NaN or an integer with every bit set.
template <class S> class Law {
 public:
  using Value = typename S::Value;

  template <class... Given> HASHRAND_FN explicit Law(Given... values) : unset_() {
    const auto parameters = detail::parameters_from(detail::Signature<S>{}, values...);
    fault_ = fault_of<S>(parameters.values);
    if (!fault_) sampler_ = build<S>(parameters.values);
  }

  // What is wrong with the parameters, or nullptr.
  HASHRAND_FN const char* fault() const { return fault_; }

  template <class Source> HASHRAND_FN Value operator()(Source& source) const {
    return fault_ ? invalid<Value>() : draw(sampler_, source);
  }

  // Element `item` of the array that Python would have drawn in place of the reservation.
  HASHRAND_FN Value at(const Reservation& reservation, u64 item) const {
    const u64 position = reservation.position(item);
    return fault_ ? invalid<Value>() : value_at(sampler_, reservation, position);
  }

 private:
  const char* fault_;
  union {
    char unset_;
    S sampler_;
  };
};

}  // namespace hashrand
