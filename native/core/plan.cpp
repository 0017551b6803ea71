#include "plan.h"

namespace native {
namespace {

using hashrand::max_axes;
using hashrand::Operand;
using hashrand::RowWalk;
using hashrand::Walk;

enum Column { of_positions, of_out, of_indices, of_parameters };
constexpr int columns = of_parameters + max_parameters;

// An array's strides, right-aligned under `count` axes, and 0 where it repeats.
void add_column(Axis<columns>* axes, int count, int column, const View* array, bool has_rows) {
  if (!array) return;
  const int own = array->shape.size() - has_rows;
  for (int axis = 0; axis < own; ++axis) {
    if (array->shape[axis] != 1) axes[count - own + axis].strides[column] = array->strides[axis];
  }
}

int largest_parameter(const Request& request) {
  const auto size = [](const Argument& argument) {
    return argument.array ? argument.array->extent().second - argument.array->extent().first : 0;
  };
  const auto is_smaller = [&](const Argument& a, const Argument& b) { return size(a) < size(b); };
  const Argument* const first = request.parameters;
  return of_parameters + int(std::max_element(first, first + max_parameters, is_smaller) - first);
}

// Longest stride first, after the axes along which that array repeats.
void sort_by_memory(Axis<columns>* axes, int count, int column) {
  const auto is_outside = [&](const Axis<columns>& a, const Axis<columns>& b) {
    return u64(std::llabs(a.strides[column])) - 1 > u64(std::llabs(b.strides[column])) - 1;
  };
  for (Axis<columns>* axis = axes; axis < axes + count; ++axis) {
    std::rotate(std::upper_bound(axes, axis, *axis, is_outside), axis, axis + 1);
  }
}

void describe(Operand& operand, const Argument& argument) {
  constexpr Storage of_kind[] = {Storage::float64, Storage::uint64, Storage::int64};
  operand.data = argument.number.bits;
  operand.is_constant = !argument.array;
  operand.storage = argument.array ? argument.array->element : of_kind[argument.number.kind];
}

void point(Walk& walk, const Origin& origin, const Pointers& pointers) {
  walk.address = origin.address();
  walk.states.data = 0;
  if (origin.states) walk.states = *origin.states;
  walk.gate = pointers.gate;
  walk.out.data = pointers.out;
  walk.gather.indices.data = pointers.indices;
  for (int p = 0; p < max_parameters; ++p) {
    if (!walk.parameters[p].is_constant) walk.parameters[p].data = pointers.parameters[p];
  }
}

}  // namespace

hashrand::Divisor divisor(u64 length) {
  if (length < 2) return {};
  const u32 shift = 63 - __builtin_clzll(length - 1);
  return {u64((Count(1) << (64 + shift)) / length) + 1, shift};
}

Pointers::Pointers(const Request& request) {
  if (request.out) out = request.out->address;
  if (request.gather.indices) indices = request.gather.indices->address;
  for (int p = 0; p < max_parameters; ++p) {
    if (const View* array = request.parameters[p].array) parameters[p] = array->address;
  }
}

Plan::Plan(const Request& request, Purpose purpose, Order order)
    : sampler(request.sampler), dtype(request.dtype), is_prepared(request.is_prepared) {
  if (is_prepared) std::memcpy(&prepared, &request.prepared, sampler->prepared_size);
  const bool has_rows = request.has_rows(), fills = purpose == to_fill;
  const View* const out = fills ? request.out : nullptr;
  const View* const indices = fills ? request.gather.indices : nullptr;
  const Dims* const position_strides = fills ? request.position_strides : nullptr;
  const u64 length = has_rows ? request.shape.back() : 1;
  const Dims shape = fills ? Dims(request.shape.begin(), request.shape.size() - has_rows)
                           : request.parameter_shape();

  Axis<columns> axes[Dims::capacity];
  u64 count = 1;
  for (int axis = shape.size(); axis--; count *= shape[axis]) {
    const u64 positions = position_strides ? (*position_strides)[axis] : count * length;
    axes[axis] = {u64(shape[axis]), {positions}};
  }
  add_column(axes, shape.size(), of_out, out, has_rows);
  add_column(axes, shape.size(), of_indices, indices, has_rows);
  for (int p = 0; !is_prepared && p < max_parameters; ++p) {
    add_column(axes, shape.size(), of_parameters + p, request.parameters[p].array, has_rows);
  }
  const u64 itemsize = about(dtype).itemsize;
  if (order == memory_order && !has_rows && shape.size() > 1) {
    sort_by_memory(axes, shape.size(), fills ? of_out : largest_parameter(request));
  }
  int kept = merge_axes(axes, shape.size());
  if (!kept) axes[kept++] = {1, {1, itemsize}};
  if (kept > max_axes) {
    fail(Error::value, "out and the parameters have over ", max_axes,
         " axes that cannot be merged");
  }

  Walk& walk = layout->walk;
  walk.count = count;
  walk.axes = kept;
  walk.is_checked = request.is_checked;
  is_one_run = !indices;
  for (u64 axis = kept, positions = 1; axis--; positions *= axes[axis].length) {
    const u64* const strides = axes[axis].strides;
    is_one_run &= strides[of_positions] == positions;
    walk.shape[axis] = axes[axis].length;
    if (axis) walk.divisors[axis] = divisor(axes[axis].length);
    walk.position_strides[axis] = strides[of_positions];
    walk.out.strides[axis] = strides[of_out];
    walk.gather.indices.strides[axis] = strides[of_indices];
    for (int p = 0; p < max_parameters; ++p) {
      walk.parameters[p].strides[axis] = strides[of_parameters + p];
    }
  }
  is_dense = is_prepared && is_one_run && kept == 1 && axes[0].strides[of_out] == itemsize;

  walk.out.storage = dtype;
  walk.out.is_constant = false;
  walk.gather.rows = indices ? request.gather.rows : 0;
  walk.gather.positions_per_row = request.gather.positions_per_row;
  describe(walk.gather.indices, indices ? Argument(*indices) : Argument());
  for (int p = 0; p < max_parameters; ++p) describe(walk.parameters[p], request.parameters[p]);

  if (!has_rows) return;
  layout->length = length;
  layout->out_step = out ? out->strides.back() : 0;
  for (int p = 0; p < max_parameters; ++p) {
    const View* const array = request.parameters[p].array;
    layout->steps[p] = array ? array->strides.back() : 0;
  }
}

void Plan::complete(Walk& walk, const Origin& origin, const Pointers& pointers) const {
  walk = layout->walk;
  point(walk, origin, pointers);
}

void Plan::complete(RowWalk& rows, const Origin& origin, const Pointers& pointers) const {
  rows = layout.value;
  point(rows.walk, origin, pointers);
}

}  // namespace native
