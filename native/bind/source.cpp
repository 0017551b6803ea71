// What a Generator holds, a cursor and a placement, and the one path of its draws:
// arguments -> request -> queue -> positions -> plan -> run.
#include "arguments.h"
#include "call.h"
#include "cursor.h"
#include "hashrand/generators/reservation.h"
#include "ops/draw.h"
#include "pytorch.h"

namespace native::bind {
namespace {

struct Source {
  Cursor own;
  Placement placement;
  Ref lender;  // a source whose cursor this one uses in place of its own

  Source(const Cursor& cursor, const Placement& placement) : own(cursor), placement(placement) {}
  Cursor& cursor() { return lender ? Boxed<Source>::of(lender).cursor() : own; }
};
using BoxedSource = Boxed<Source>;

// A refused draw gives its positions back. One that Ctrl-C stops on the CPU has written some, and
// keeps them.
void take_and_deliver(Cursor& cursor, Queue& queue, const Law& law, const Request& request) {
  const Count count = request.shape.count();
  if (!count) return;
  const Cursor start = cursor.take(count);
  try {
    deliver(queue, law, request, start.origin());
  } catch (...) {
    if (queue.on_gpu || !PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_Exception))
      cursor.give_back(start, count);
    throw;
  }
}

Ref draw_scalar(Cursor& cursor, const Law& law, Request& request) {
  u64 value;
  const View out(u64(&value), {}, request.dtype, false);
  request.out = &out;
  cpu::HostQueue host(python, 1);
  take_and_deliver(cursor, host, law, request);
  const Parameter number = hashrand::Operand{out.address, out.element, false, {}}.load(0);
  return request.dtype == Storage::boolean ? to_python(number.bits != 0) : to_python(number);
}

// (law, size, dtype, out, stream, check, *parameters)
Ref draw(PyObject* self, Args args) {
  Source& source = BoxedSource::of(self);
  if (args[3] != Py_None && pytorch::is_special_tensor(args[3])) {
    const Ref given = tuple_of(args.size, [&](size_t i) { return args[i]; });
    if (is_true(call(hooks.draw_shard, self, given))) return Ref::share(args[3]);
  }
  const Law& law = Boxed<Law>::of(args[0]);
  const bool check = is_true(args[5]);
  const ReadArguments given(law, args[1], args[2], args[3], args.from(6), false);
  Request request;
  make_request(law, given, request);
  const Array* const target = given.target();
  if (!given.size && !target && request.is_prepared)
    return draw_scalar(source.cursor(), law, request);

  Array fresh(request.shape, request.dtype);
  Call call(source.placement, args[4], target, given.inputs, given.input_count,
            target ? nullptr : &fresh);
  request.out = target ? target : &fresh;
  const Origin origin = source.cursor().origin();
  const Staging staging(call.queue(), law, given, check, request, &origin);
  Cursor(source.cursor()).take(request.shape.count());  // a refusal must not mark `out` as written
  if (target && !request.needs_check) mark_written(*target);
  take_and_deliver(source.cursor(), call.queue(), law, request);
  if (target && request.needs_check) mark_written(*target);
  call.close();
  return target ? Ref::share(args[3]) : fresh.owner;
}

// (law, size, dtype, check, *parameters) -> (sampler, its parameters, dtype, shape), all on the
// host
Ref describe(PyObject*, Args args) {
  const Law& law = Boxed<Law>::of(args[0]);
  const bool check = is_true(args[3]);
  const ReadArguments given(law, args[1], args[2], Py_None, args.from(4), true);
  Request request;
  make_request(law, given, request);
  const PythonEmbedder under_lazy(3);
  cpu::HostQueue host(under_lazy, 1);
  const Staging staging(host, law, given, check, request);
  const Ref parameters = tuple_of(request.sampler->parameter_count, [&](int p) {
    const View* const view = request.parameters[p].array;
    if (!view) return to_python(request.parameters[p].number);
    for (int i = 0; i < given.input_count; ++i) {
      if (view == given.inputs[i]) return to_python(*given.inputs[i]);
    }
    Array copy;  // of a factor, which would end with its queue
    static_cast<View&>(copy) = *view;
    allocate_on_host(copy);
    host.download(reinterpret_cast<void*>(copy.address), view->address,
                  view->count() * view->itemsize);
    return to_python(copy);
  });
  return tuple(request.sampler->name, parameters, item(hooks.dtypes, int(request.dtype)),
               request.shape);
}

// (origin, placement)
Ref new_source(PyObject*, Args args) {
  return BoxedSource::make(Cursor(args[0]), Placement(args[1]));
}

// (count) -> the origin of the positions taken
Ref take(PyObject* self, Args args) {
  return to_python(BoxedSource::of(self).cursor().take(as_count(args[0])));
}

// (origin, count)
Ref give_back(PyObject* self, Args args) {
  BoxedSource::of(self).cursor().give_back(Cursor(args[0]), as_count(args[1]));
  return none();
}

// (origin)
Ref move(PyObject* self, Args args) {
  BoxedSource::of(self).cursor() = Cursor(args[0]);
  return none();
}

// (placement) -> a source that shares this one's cursor
Ref placed(PyObject* self, Args args) {
  Ref twin = BoxedSource::make(BoxedSource::of(self).own, Placement(args[0]));
  BoxedSource::of(twin).lender = Ref::share(self);
  return twin;
}

// (*indices) -> a source, or None if one of them is an array
Ref child(PyObject* self, Args args) {
  Source& source = BoxedSource::of(self);
  Origin origin = source.cursor().origin();
  for (Py_ssize_t i = 0; i < args.size; ++i) {
    int overflow;
    const i64 plain =
        PyLong_CheckExact(args[i]) ? PyLong_AsLongLongAndOverflow(args[i], &overflow) : -1;
    const Ref other = plain >= 0 ? Ref() : call(hooks.as_index, args[i]);
    if (other == Py_None) return none();
    origin = origin.derive(hashrand::domains::child, other ? as_u64(other) : plain);
  }
  return BoxedSource::make(Cursor(origin), source.placement);
}

// (origin, domain) -> the four words of the block numbered by the position
Ref block(PyObject*, Args args) {
  const Origin origin = as_origin(args[0]);
  const auto [word] =
      hash_one(origin.engine, origin.address().key, origin.position, u32(as_u64(args[1])));
  return tuple(word[0], word[1], word[2], word[3]);
}

// (origin, size) -> the bytes of a Reservation
Ref reservation(PyObject*, Args args) {
  const Origin origin = as_origin(args[0]);
#define HASHRAND_RESERVE(Type, ...) hashrand::Reservation::of<hashrand::Type>,
  constexpr hashrand::Reservation (*of_engine[])(u64, u32, u64,
                                                 u64) = {HASHRAND_ENGINES(HASHRAND_RESERVE)};
  const auto made =
      of_engine[origin.engine](origin.key, origin.sequence, origin.position, as_u64(args[1]));
  return own(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&made), sizeof made));
}

PyObject* placement_of(const Source& source) { return source.placement.object(); }

// An allocator may refer to its generator.
int traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  if (const auto& source = reinterpret_cast<BoxedSource*>(self)->value) {
    Py_VISIT(source->placement.object());
    Py_VISIT(source->lender.get());
  }
  return 0;
}

}  // namespace

void add_source(PyObject* module) {
  static PyMethodDef functions[] = {method<new_source>("new_source"), method<describe>("describe"),
                                    method<block>("block"), method<reservation>("reservation"), {}};
  static PyMethodDef methods[] = {method<draw>("draw"),           method<take>("take"),
                                  method<give_back>("give_back"), method<move>("move"),
                                  method<placed>("placed"),       method<child>("child"), {}};
  static PyGetSetDef properties[] = {BoxedSource::property<placement_of>("placement"), {}};
  add_functions(module, functions);
  BoxedSource::add_to(module, "hashrand._native.Source", methods, properties, traverse);
}

}  // namespace native::bind
