// The draws of cuda/hashrand/draws, on an open queue. hashrand/_ops has checked their arguments.
#include "arguments.h"
#include "call.h"
#include "cursor.h"

namespace native::bind {
namespace {

const Array& view(PyObject* object) { return Boxed<Array>::of(object); }

const Array& written(PyObject* object) { return mark_written(view(object)), view(object); }

// (queue, origin, out, items, axis, holds_weights, check, *options)
// -> None, or (the first line that was refused, why)
Ref pick(PyObject*, Args args) {
  Queue& queue = call_of(args[0]).queue();
  Argument options[max_parameters - 1];
  for (int i = 0; i < max_parameters - 1; ++i) {
    PyObject* const option = args[7 + i];
    options[i] = Boxed<Array>::holds(option) ? queue.resident(view(option)) : as_number(option);
  }
  const Origin origin = as_origin(args[1]);
  const auto job = plan_categorical(queue.resident(view(args[3])), int(as_i64(args[4])),
                                    is_true(args[5]), options, origin, written(args[2]));
  const std::optional<u64> found = queue.pick(job, origin, is_true(args[6]));
  return found ? tuple(*found / job.refusals, *found % job.refusals) : none();
}

// (queue, origin, out, x, p)
Ref map(PyObject*, Args args) {
  Queue& queue = call_of(args[0]).queue();
  const Origin origin = as_origin(args[1]);
  const View& x = queue.resident(view(args[3]));
  const View& out = written(args[2]);
  queue.map(plan_map(x, checked(PyFloat_AsDouble(args[4])), origin, out), origin);
  return none();
}

// (queue, the origin of the keys, out, length, is_inverse, numbers or None, start, step)
Ref apply_order(PyObject*, Args args) {
  Queue& queue = call_of(args[0]).queue();
  const View* const numbers = args[5] == Py_None ? nullptr : &queue.resident(view(args[5]));
  queue.apply_order(plan_ordering(as_origin(args[1]), as_u64(args[3]), as_u64(args[6]),
                                  as_i64(args[7]), numbers, written(args[2])),
                    is_true(args[4]));
  return none();
}

// (queue, a resident table, a contiguous out, first point, is_normal, is_scrambled)
Ref fill_sobol(PyObject*, Args args) {
  const Array &table = view(args[1]), &out = written(args[2]);
  const hashrand::SobolPoints points = {out.address, reinterpret_cast<const u32*>(table.address),
                                        as_u64(args[3]), u64(out.shape[0]), u32(out.shape[1])};
  call_of(args[0]).queue().fill_sobol(points, {out.element, is_true(args[4]), is_true(args[5])});
  return none();
}

}  // namespace

void add_draws(PyObject* module) {
  static PyMethodDef functions[] = {method<pick>("pick"), method<map>("map_elements"),
                                    method<apply_order>("apply_order"),
                                    method<fill_sobol>("fill_sobol"), {}};
  add_functions(module, functions);
}

}  // namespace native::bind
