// A queue for the operations that Python strings together: shuffles, lazy reads, dumps and copies.
#include "arguments.h"
#include "call.h"
#include "cpu/catalogue.h"
#include "cursor.h"
#include "ops/choice.h"
#include "ops/draw.h"

namespace native::bind {
namespace {

struct OpenCall {
  std::optional<Array> fresh;
  std::optional<Call> call;  // until it is closed
};
using BoxedCall = Boxed<OpenCall>;

const Array& view(PyObject* object) { return Boxed<Array>::of(object); }
const Array* view_or_null(PyObject* object) { return object == Py_None ? nullptr : &view(object); }

// A Lines of hashrand/_ops/movers.py.
Lines as_lines(PyObject* lines) {
  return {as_origin(item(lines, 0)), as_u64(item(lines, 1)), as_u64(item(lines, 2)),
          as_u64(item(lines, 3))};
}

// (placement, stream, home or None, inputs), then for a new array (shape, dtype), then (states)
Ref open_queue(PyObject*, Args args) {
  Ref self = BoxedCall::make();
  OpenCall& open = BoxedCall::of(self);
  std::vector<const Array*> inputs;
  const Ref views = own(PySequence_Tuple(args[3]));
  for (Py_ssize_t i = 0; i < PyTuple_Size(views); ++i) inputs.push_back(&view(item(views, i)));
  if (args.size > 4 && args[4] != Py_None) {
    open.fresh.emplace().shape = as_dims(args[4]);
    set_dtype(*open.fresh, args[5]);
  }
  const Array* const states = args.size > 6 ? view_or_null(args[6]) : nullptr;
  open.call.emplace(Placement(args[0]), args[1], view_or_null(args[2]), inputs.data(),
                    int(inputs.size()), open.fresh ? &*open.fresh : nullptr, states != nullptr,
                    states);
  return self;
}

Ref lone_queue(PyObject*, Args) {
  Ref self = BoxedCall::make();
  BoxedCall::of(self).call.emplace();
  return self;
}

Ref enter(PyObject* self, Args) { return Ref::share(self); }

Ref leave(PyObject* self, Args args) {
  struct Ending {
    std::optional<Call>& call;
    ~Ending() { call.reset(); }
  } ending = {BoxedCall::of(self).call};
  if (args[0] == Py_None) call_of(self).close();
  return none();
}

// (sampler, parameters) as `describe` gives them
void read_request(Args args, Request& request) {
  request.sampler = &cpu::sampler_named(as_text(args[0]));
  if (PyTuple_Size(args[1]) != request.sampler->parameter_count) {
    fail(Error::value, request.sampler->name, " takes ", request.sampler->parameter_count,
         " parameters");
  }
  for (int p = 0; p < request.sampler->parameter_count; ++p) {
    PyObject* const parameter = item(args[1], p);
    request.parameters[p] = Boxed<Array>::holds(parameter) ? view(parameter) : as_number(parameter);
  }
  prepare_numbers(request, nullptr);
}

void read_check(Args args, Queue& queue, Request& request) {
  request.dtype = Storage::int64;
  read_request(args, request);
  make_resident(queue, request);
}

// (sampler, parameters, origin, out), and for other positions than the next ones
// (position strides, (indices, rows, positions a row) or None). After those may come the
// arguments of `has_fault`. It then returns the same, and writes nothing if that is true.
Ref fill(PyObject* self, Args args) {
  const Array& out = view(args[3]);
  if (!out.count()) return none();
  Request request;
  request.out = &out;
  request.dtype = out.element;
  request.shape = out.shape;
  read_request(args, request);
  const Dims strides = args.size > 4 ? as_dims(args[4]) : Dims();
  if (args.size > 4) request.position_strides = &strides;
  if (PyObject* const gather = args.size > 5 ? args[5] : Py_None; gather != Py_None) {
    request.gather = {&view(item(gather, 0)), as_u64(item(gather, 1)),
                      u64(as_count(item(gather, 2)))};
  }
  Queue& queue = call_of(self).queue();
  make_resident(queue, request);
  if (args.size < 7) {
    mark_written(out);
    queue.fill(request, as_origin(args[2]));
    return none();
  }
  Request checked;
  read_check(args.from(6), queue, checked);
  const bool has_fault = queue.fill_if_sound(request, as_origin(args[2]), checked).has_value();
  if (!has_fault) mark_written(out);
  return to_python(has_fault);
}

// (sampler, parameters with an array among them) -> whether an element is bad
Ref has_fault(PyObject* self, Args args) {
  Request request;
  Queue& queue = call_of(self).queue();
  read_check(args, queue, request);
  return to_python(queue.find_fault(request, nullptr).has_value());
}

// (take, population, count, replace, weights or None, check, indices or None)
Ref choose(PyObject* self, Args args) {
  Picker picker(call_of(self).queue(), as_u64(args[1]), as_u64(args[2]), is_true(args[3]),
                view_or_null(args[4]), is_true(args[5]));
  const Origin origin = as_origin(call(args[0], picker.positions()));
  if (const Array* indices = view_or_null(args[6])) picker.pick(origin, indices->address);
  return none();
}

// (origins, the result to spoil or None, each one's count or None)
Ref advance(PyObject* self, Args args) {
  Queue& queue = call_of(self).queue();
  const View* const counts = args[2] == Py_None ? nullptr : &queue.resident(view(args[2]));
  queue.advance(plan_advance(as_origin(args[0]), view_or_null(args[1]), counts));
  return none();
}

// (lines, out)
Ref argsort(PyObject* self, Args args) {
  const Array& out = view(args[1]);
  call_of(self).queue().argsort(as_lines(args[0]), out.address, int(out.itemsize));
  return none();
}

// (lines, out, values)
Ref sort_values(PyObject* self, Args args) {
  Call& call = call_of(self);
  const Array &out = view(args[1]), &values = view(args[2]);
  if (call.queue().on_gpu) {
    call.gpu().sort_values(as_lines(args[0]), out.address, int(out.itemsize), values.address);
  } else {
    call.host().sort_values(as_lines(args[0]), out.address, out.itemsize, values.address);
  }
  return none();
}

// (to, source, indices or None, axis)
Ref move(PyObject* self, Args args) {
  call_of(self).gpu().move(view(args[0]), view(args[1]), view_or_null(args[2]),
                           int(as_i64(args[3])));
  return none();
}

// (line, address, stride, bytes in a row), and on a GPU (rows in a group)
Ref reorder_rows(PyObject* self, Args args) {
  Call& call = call_of(self);
  const Lines line = as_lines(args[0]);
  const u64 address = as_u64(args[1]), row_bytes = as_u64(args[3]);
  if (call.queue().on_gpu) {
    call.gpu().reorder_rows(line, address, as_i64(args[2]), row_bytes, u32(as_u64(args[4])));
  } else {
    call.host().reorder_rows(line, address, as_i64(args[2]), row_bytes);
  }
  return none();
}

// (shape, dtype) -> a view of GPU memory, which may be dropped once the work that uses it is queued
Ref scratch(PyObject* self, Args args) {
  Array array;
  array.shape = as_dims(args[0]);
  set_dtype(array, args[1]);
  array.strides = c_strides(array.shape, array.itemsize);
  array.on_gpu = true;
  const Count bytes = std::min(array.shape.count() * array.itemsize, Count(~u64(0)));
  array.owner = Boxed<gpu::Block>::make(call_of(self).gpu().allocate(u64(bytes)));
  array.address = Boxed<gpu::Block>::of(array.owner).address;
  return to_python(array);
}

// (view) -> the same values where this queue can read them, until it is closed
Ref resident(PyObject* self, Args args) {
  Array array = view(args[0]);
  static_cast<View&>(array) = call_of(self).queue().resident(view(args[0]));
  return to_python(array);
}

// (a contiguous view on the host, address)
Ref download(PyObject* self, Args args) {
  const Array& to = view(args[0]);
  call_of(self).queue().download(reinterpret_cast<void*>(to.address), as_u64(args[1]),
                                 to.count() * to.itemsize);
  return none();
}

// (CUDA stream)
Ref precede(PyObject* self, Args args) {
  call_of(self).gpu().precede(as_u64(args[0]));
  return none();
}

// (origin, packed keys or None for the origin's items, width, first row, out)
Ref interleave(PyObject* self, Args args) {
  const Origin origin = as_origin(args[0]);
  const hashrand::Key own_key = origin.address().key;
  const bool is_items = args[1] == Py_None;
  const void* const keys =
      is_items ? static_cast<const void*>(&own_key) : PyBytes_AsString(args[1]);
  if (!keys) throw PythonError{};
  const u64 width = as_u64(args[2]);
  const Array& out = view(args[4]);
  const InterleaveLoops& loops = cpu::isa().interleave;
  call_of(self).host().interleave(is_items ? loops.items : loops.streams, origin.engine, keys,
                                  origin.position, u32(width), as_u64(args[3]), out.count() / width,
                                  reinterpret_cast<u32*>(out.address));
  return none();
}

// (origin) -> the bytes of its Key
Ref pack_key(PyObject*, Args args) {
  const hashrand::Key key = as_origin(args[0]).address().key;
  return own(PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&key), sizeof key));
}

bool on_gpu(OpenCall& open) { return open.call && open.call->queue().on_gpu; }
bool is_captured(OpenCall& open) { return on_gpu(open) && open.call->gpu().is_captured; }
Ref result(const OpenCall& open) { return open.fresh ? open.fresh->owner : none(); }
Ref target(const OpenCall& open) { return open.fresh ? to_python(*open.fresh) : none(); }

}  // namespace

Call& call_of(PyObject* self) {
  std::optional<Call>& call = BoxedCall::of(self).call;
  if (!call) fail(Error::value, "the queue is closed");
  return *call;
}

void add_queue(PyObject* module) {
  static PyMethodDef functions[] = {method<open_queue>("open_queue"),
                                    method<lone_queue>("lone_queue"),
                                    method<pack_key>("pack_key"),
                                    {}};
  static PyMethodDef methods[] = {
      method<enter>("__enter__"),         method<leave>("__exit__"),
      method<fill>("fill"),               method<has_fault>("has_fault"),
      method<choose>("choose"),           method<argsort>("argsort"),
      method<sort_values>("sort_values"), method<move>("move"),
      method<reorder_rows>("reorder_rows"), method<scratch>("scratch"),
      method<resident>("resident"),       method<download>("download"),
      method<precede>("precede"),         method<interleave>("interleave"),
      method<advance>("advance"),         {}};
  static PyGetSetDef properties[] = {BoxedCall::property<on_gpu>("on_gpu"),
                                     BoxedCall::property<is_captured>("is_captured"),
                                     BoxedCall::property<result>("result"),
                                     BoxedCall::property<target>("target"), {}};
  add_functions(module, functions);
  BoxedCall::add_to(module, "hashrand._native.Queue", methods, properties);
}

}  // namespace native::bind
