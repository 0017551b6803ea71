// An array of generators: new states, and the path of its draws.
#include "core/states.h"

#include "arguments.h"
#include "call.h"
#include "cursor.h"
#include "ops/draw.h"

namespace native::bind {
namespace {

using BoxedStates = Boxed<hashrand::States>;

void keep_clear(const Array& states, const Array* out) {
  if (out && out->meets(states) && is_true(call(hooks.overlap, *out, states))) {
    fail(Error::value, "out overlaps the generators' states");
  }
}

// (placement, states, take, law, size, dtype, out, stream, check, *parameters)
// `take(count, whether it may wait)` gives the origins.
Ref draw_each(PyObject*, Args args) {
  const Array& states = Boxed<Array>::of(args[1]);
  const Law& law = Boxed<Law>::of(args[3]);
  const bool check = is_true(args[8]);
  ReadArguments given(law, args[4], args[5], args[6], args.from(9), false);
  const Dims generators = shape_of_generators(states);
  given.generators = &generators;
  Request request;
  make_request(law, given, request);
  const Array* const target = given.target();
  keep_clear(states, target);

  Array fresh(request.shape, request.dtype);
  Call work(Placement(args[0]), args[7], target, given.inputs, given.input_count,
            target ? nullptr : &fresh, true, &states);
  request.out = target ? target : &fresh;
  const Staging staging(work.queue(), law, given, check, request);
  if (const u64 count = request.out->count()) {
    const bool is_captured = states.on_gpu && work.gpu().is_captured;
    const Ref origins = call(args[2], count, check && !is_captured);
    if (target) mark_written(*target);
    deliver(work.queue(), law, request, as_origin(origins));
  }
  work.close();
  return target ? Ref::share(args[6]) : fresh.owner;
}

// (placement, shape, dtype, origin, the parents' states or None, are_indices, *numbers and views)
Ref make_states(PyObject*, Args args) {
  Array fresh(as_dims(args[1]), Storage(as_i64(args[2])));
  fresh.is_fleeting = true;
  const Array* const parents = args[4] == Py_None ? nullptr : &Boxed<Array>::of(args[4]);
  const Args given = args.from(6);
  const Array* inputs[max_parameters];
  Argument arguments[max_parameters];
  int input_count = 0;
  for (int p = 0; p < given.size && p < max_parameters; ++p) {
    const bool is_array = Boxed<Array>::holds(given[p]);
    if (is_array) inputs[input_count++] = &Boxed<Array>::of(given[p]);
    arguments[p] = is_array ? Argument(*inputs[input_count - 1]) : as_number(given[p]);
  }
  Call work(Placement(args[0]), Py_None, nullptr, inputs, input_count, &fresh, true, parents);
  if (fresh.count()) {
    NewStates job(fresh, parents);
    job.index_count = is_true(args[5]) ? int(given.size) : 0;
    std::copy_n(arguments, max_parameters, job.request.parameters);
    make_resident(work.queue(), job.request);
    const hashrand::States states = parents ? describe_states(*parents, 1) : hashrand::States{};
    Origin origin = as_origin(args[3]);
    origin.position = 0, origin.states = parents ? &states : nullptr;
    work.queue().make_states(job, origin);
  }
  work.close();
  return fresh.owner;
}

// (states, the positions that each is to give)
Ref describe(PyObject*, Args args) {
  return BoxedStates::make(describe_states(Boxed<Array>::of(args[0]), as_u64(args[1])));
}

// Of states on the host.
Ref can_all_take(PyObject* self, Args) {
  return to_python(cpu::can_all_take(BoxedStates::of(self)));
}

// (name, shape, states, out or None)
Ref check_layout(PyObject*, Args args) {
  const Array& states = Boxed<Array>::of(args[2]);
  check_beginning(as_text(args[0]), as_dims(args[1]), shape_of_generators(states));
  keep_clear(states, args[3] == Py_None ? nullptr : &Boxed<Array>::of(args[3]));
  return none();
}

}  // namespace

void add_states(PyObject* module) {
  static PyMethodDef functions[] = {method<draw_each>("draw_each"),
                                    method<make_states>("make_states"),
                                    method<describe>("describe_states"),
                                    method<check_layout>("check_layout"),
                                    {}};
  static PyMethodDef methods[] = {method<can_all_take>("can_all_take"), {}};
  static PyGetSetDef properties[] = {{}};
  add_functions(module, functions);
  BoxedStates::add_to(module, "hashrand._native.StatesLayout", methods, properties);
}

}  // namespace native::bind
