// A law ties a method's arguments to a sampler. hashrand/_core/laws.py has the table of them.
#pragma once

#include <optional>
#include <vector>

#include "core/request.h"

namespace native {

#define HASHRAND_PARAMETER_KINDS(X)                                                                \
  X(real) X(count) X(bound) X(flag) X(reals_along_row) X(counts_along_row) X(count_per_row)        \
  X(covariance)

// What a law does besides handing on its parameters. A sampler that takes one more than it is given
// gets the dtype's largest value.
#define HASHRAND_RULES(X) X(plain) X(integers) X(multinomial) X(multivariate_normal) X(order)

#define HASHRAND_ENUMERATOR(name) name,
enum class Takes { HASHRAND_PARAMETER_KINDS(HASHRAND_ENUMERATOR) };
enum class Rule { HASHRAND_RULES(HASHRAND_ENUMERATOR) };

inline constexpr int max_arguments = 7;

struct Law {
  struct Slot {
    std::string name;
    Takes takes;
  };

  Rule rule = Rule::plain;
  std::string size_name;
  std::vector<Slot> slots;
  std::vector<Storage> dtypes;  // the first is the default
  const Sampler* samplers[dtype_count] = {};

  bool gives(Storage dtype) const { return std::count(dtypes.begin(), dtypes.end(), dtype); }

  // As "float64 or float32".
  std::string dtype_choices() const;
};

struct Arguments {
  Argument values[max_arguments];
  bool is_2_to_the_64[max_arguments] = {};  // only a bound can be, and no number holds it
  const Dims* size = nullptr;
  const Dims* generators = nullptr;  // the shape of an array of them, which begins the result's
  std::optional<Storage> dtype;
  const View* out = nullptr;  // of a dtype that the law gives
};

// `name` says what has the shape.
void check_beginning(const char* name, const Dims& shape, const Dims& generators);

// Checks all but the arrays' values. A covariance's factor is missing until the request is staged.
void make_request(const Law& law, const Arguments& arguments, Request& request);

// The sampler and parameters for integers in [low, high), or [low, high] with `endpoint`.
void request_integers(Request& request, Argument low, Argument high, bool endpoint);

// Builds the sampler of a request that has no array, and refuses bad numbers. `law` may be null.
void prepare_numbers(Request& request, const Law* law);

}  // namespace native
