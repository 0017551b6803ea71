#include "law.h"

#include "cpu/catalogue.h"
#include "cpu/host_queue.h"
#include "faults.h"

namespace native {
namespace {

constexpr i64 max_variables = 4096;  // the factor's work grows with the cube
constexpr u64 narrow_span = 1 << 24;

Storage result_type(const Law& law, const Arguments& given) {
  if (given.out) {
    if (given.dtype && given.dtype != given.out->element) {
      fail(Error::type, "out has dtype ", about(given.out->element).name, ", but dtype is ",
           about(*given.dtype).name);
    }
    return given.out->element;
  }
  if (given.dtype && !law.gives(*given.dtype)) {
    fail(Error::type, "dtype must be ", law.dtype_choices(), ", not ", about(*given.dtype).name);
  }
  return given.dtype.value_or(law.dtypes[0]);
}

// That of the rows, or 0 if the law has none.
i64 row_length(const Law& law, const Arguments& given) {
  for (size_t i = 0; i < law.slots.size(); ++i) {
    const auto& [name, takes] = law.slots[i];
    if (takes != Takes::reals_along_row && takes != Takes::counts_along_row) continue;
    const View* const array = given.values[i].array;
    if (array && array->shape.size() && array->shape.back()) return array->shape.back();
    fail(Error::value, name, " must be an array whose last axis is not empty");
  }
  return 0;
}

bool has_arrays(const Request& request) {
  for (const Argument& parameter : request.parameters) {
    if (parameter.array) return true;
  }
  return false;
}

void bind_integers(const Arguments& given, Request& request) {
  Argument high = given.values[1];
  bool endpoint = given.values[2].number.bits;
  if (given.is_2_to_the_64[0] || (given.is_2_to_the_64[1] && endpoint)) {
    fail(Error::value, given.is_2_to_the_64[0] ? "low" : "high", " is out of bounds for the dtype");
  }
  if (given.is_2_to_the_64[1]) high = ~u64(0), endpoint = true;
  request_integers(request, given.values[0], high, endpoint);
  // As in NumPy, any bounds will do for no values.
  const Dims* const shape = given.out ? &given.out->shape : given.size;
  if (shape && !shape->count() && !has_arrays(request) && cpu::prepare(request).text) {
    request_integers(request, u64(0), u64(0), true);
  }
}

// How far from 1 rounding may leave the sum of chances.
double multinomial_slack(const View& chances) {
  return chances.itemsize == 2 ? 1e-2 : chances.itemsize == 4 ? 1e-5 : 1e-12;
}

void bind(const Law& law, const Arguments& given, i64 length, Request& request) {
  if (law.rule == Rule::integers) return bind_integers(given, request);
  request.sampler = law.samplers[int(request.dtype)];
  int count = int(law.slots.size());
  if (law.rule == Rule::multivariate_normal) {
    const View* const cov = given.values[1].array;
    if (!cov || cov->shape != Dims{length, length}) {
      fail(Error::value, "cov must have shape ", Dims{length, length}, ", to match mean");
    }
    if (length > max_variables) fail(Error::value, "mean must be at most ", max_variables, " long");
    count = 1;  // the factor is added when it has been worked out
  }
  std::copy_n(given.values, count, request.parameters);
  if (law.rule == Rule::multinomial) {
    request.parameters[count++] = multinomial_slack(*given.values[1].array);
  }
  if (about(request.dtype).kind != 'f' && count < request.sampler->parameter_count) {
    request.parameters[count] = about(request.dtype).most();
  }
}

// The shape that `size` or `out` asks for, without the last axis for rows.
bool find_wanted(const Arguments& given, i64 length, Dims& wanted) {
  const View* const out = given.out;
  if (!out) {
    if (given.size) wanted = *given.size;
    return given.size;
  }
  wanted = out->shape;
  if (length) {
    if (!wanted.size() || wanted.back() != length) {
      fail(Error::value, "out has shape ", wanted, ", but its last axis must be ", length, " long");
    }
    if (!out->on_gpu && !out->is_aligned(out->itemsize)) {
      fail(Error::value, "out is not aligned to the size of its elements");
    }
    wanted.pop();
  }
  if (given.size && *given.size != wanted) {
    fail(Error::value, "size ", *given.size, " does not match the ", length ? "rows" : "shape",
         " of out, ", wanted);
  }
  return true;
}

bool broadcasts_to(const Dims& shape, const Dims& wanted) {
  const int extra = wanted.size() - shape.size();
  for (int axis = 0; extra >= 0 && axis < shape.size(); ++axis) {
    if (shape[axis] != 1 && shape[axis] != wanted[extra + axis]) return false;
  }
  return extra >= 0;
}

void request_order(const Arguments& given, Request& request) {
  const Parameter length = given.values[0].number;
  const u64 most = std::min(about(request.dtype).most(), ~u64(0) >> 2);
  if (length.bits > most + 1) {
    fail(Error::value, "x is too large for dtype ", about(request.dtype).name, ": ", length.bits);
  }
  if (given.generators) request.shape = *given.generators;
  request.shape.push(i64(length.bits));
}

}  // namespace

std::string Law::dtype_choices() const {
  std::string choices = about(dtypes[0]).name;
  for (size_t i = 1; i < dtypes.size(); ++i) {
    choices += text(i + 1 < dtypes.size() ? ", " : " or ", about(dtypes[i]).name);
  }
  return choices;
}

void make_request(const Law& law, const Arguments& given, Request& request) {
  const i64 length = row_length(law, given);
  request.dtype = result_type(law, given);
  if (law.rule == Rule::order) return request_order(given, request);
  bind(law, given, length, request);
  const bool is_wanted = find_wanted(given, length, request.shape);
  if (has_arrays(request)) {
    const Dims shape = request.parameter_shape();
    if (!is_wanted) {
      request.shape = shape;
    } else if (!broadcasts_to(shape, request.shape)) {
      fail(Error::value, "parameters of shape ", shape, " do not broadcast to ",
           given.out ? "out's shape " : "size ", request.shape);
    }
  }
  if (given.generators) {
    if (!is_wanted && !request.shape.size()) request.shape = *given.generators;
    const char* const name = given.size  ? "size"
                             : given.out ? "out's shape"
                                         : "the parameters' shape";
    check_beginning(name, request.shape, *given.generators);
  }
  if (length) request.shape.push(length);
  prepare_numbers(request, &law);
}

void check_beginning(const char* name, const Dims& shape, const Dims& generators) {
  const bool is_long_enough = shape.size() >= generators.size();
  if (is_long_enough && std::equal(generators.begin(), generators.end(), shape.begin())) return;
  fail(Error::value, name, " ", shape, " must begin with the shape of the generators, ",
       generators);
}

void request_integers(Request& request, Argument low, Argument high, bool endpoint) {
  static const Sampler &any = cpu::sampler_named("Integers"),
                       &narrow = cpu::sampler_named("NarrowIntegers"),
                       &wide = cpu::sampler_named("WideIntegers");
  const auto value = [](Parameter number) {
    return number.kind == Parameter::negative ? __int128(i64(number.bits)) : __int128(number.bits);
  };
  const bool is_narrow = value(high.number) - value(low.number) + endpoint <= narrow_span;
  request.sampler = low.array || high.array ? &any : is_narrow ? &narrow : &wide;
  const DType& dtype = about(request.dtype);
  const Argument parameters[] = {low, high, u64(endpoint), dtype.least(), dtype.most()};
  std::copy(std::begin(parameters), std::end(parameters), request.parameters);
}

void prepare_numbers(Request& request, const Law* law) {
  if (has_arrays(request)) return;
  if (const Fault fault = cpu::prepare(request); fault.text) refuse_numbers(request, fault, law);
}

}  // namespace native
