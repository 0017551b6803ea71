// What to draw, whatever the device and wherever the bits come from.
#pragma once

#include "kernels/arguments.h"
#include "view.h"

namespace native {

using hashrand::max_parameters;
using hashrand::Parameter;

// A sampler's parameter: an array, or else a number. For a sampler of rows, an array's last axis
// runs along the row.
struct Argument {
  const View* array = nullptr;
  Parameter number = {};

  Argument() {}
  Argument(const View& array) : array(&array) {}
  Argument(double real) : number(Parameter::of(hashrand::F64(real))) {}
  Argument(i64 integer) : number(Parameter::of(integer)) {}
  Argument(u64 integer) : number(Parameter::of(integer)) {}
};

// A built sampler's bytes.
struct alignas(hashrand::sampler_alignment) Prepared {
  char bytes[max_prepared_size];
};

struct Request {
  const Sampler* sampler = nullptr;  // null for a walk that is no draw
  Storage dtype = opaque;
  Argument parameters[max_parameters];
  const View* out = nullptr;
  bool needs_check = false;  // which `deliver` makes
  bool is_checked = false;   // no element of the parameters has a fault
  bool is_prepared = false;  // the parameters are numbers, and `prepared` is built from them

  // Elements take consecutive positions in C order, unless these say otherwise.
  const Dims* position_strides = nullptr;
  struct {
    const View* indices = nullptr;  // checked; they broadcast to the result
    u64 rows = 0, positions_per_row = 0;
  } gather;

  Dims shape;
  Prepared prepared;

  Request() {}

  bool has_rows() const { return sampler && sampler->form == Sampler::per_row; }

  // The arrays' shapes broadcast together, without the last axis for rows.
  Dims parameter_shape() const;
};

}  // namespace native
