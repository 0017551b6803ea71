// The ways in to the pure functions of a key: for PyTorch, for XLA and for Numba.
#include "ops/keyed.h"

#include "arguments.h"
#include "call.h"
#include "cpu/catalogue.h"
#include "ops/xla.h"

namespace native::bind {
namespace {

// (name, law)
Ref add_name(PyObject*, Args args) {
  return name_law(as_text(args[0]), Boxed<Law>::of(args[1])), none();
}

// (placement, name, engine, key, shape, storage, *numbers and arrays) -> a new array
Ref run(PyObject*, Args args) {
  const auto read = [](PyObject* object, Array& array) {
    if (!read_array("an argument", object, false, array) || array.element == opaque) {
      fail(Error::type, "an argument must be a number or an array of real numbers");
    }
  };
  KeyedCall keyed = {as_text(args[1]), int(as_i64(args[2])), 0, {}};
  Array key, fresh(as_dims(args[4]), Storage(as_i64(args[5])));
  read(args[3], key);
  Maybe<Array> arrays[max_arguments];
  const Array* inputs[max_arguments];
  int input_count = 0;
  for (Py_ssize_t i = 6; i < args.size; ++i) {
    const bool is_number = PyFloat_Check(args[i]) || PyLong_Check(args[i]);
    keyed.add(is_number ? as_number(args[i]) : Argument());
    if (is_number) continue;
    read(args[i], arrays[input_count].emplace());
    inputs[input_count] = &*arrays[input_count];
    keyed.values[keyed.count - 1] = *inputs[input_count++];
  }
  Call work(Placement(args[0]), Py_None, nullptr, inputs, input_count, &fresh, true, &key);
  run_keyed(work.queue(), keyed, key, fresh);
  work.close();
  return fresh.owner;
}

// XLA's threads hold no GIL. They take it only to compile a kernel at its first use.
class XlaEmbedder final : public Embedder {
  std::vector<Binary> compile(const std::vector<Spelling>& kernels,
                              int architecture) const override {
    const HoldingGil holding;
    try {
      call(hooks.start_gpu);
      return python.compile(kernels, architecture);
    } catch (const PythonError&) {
      fail(Error::device, take_error_message());
    }
  }
};

template <bool OnGpu> void* handle(xla::CallFrame* frame) {
  return handle_xla_call(*frame, OnGpu, XlaEmbedder());
}

// (on_gpu) -> a capsule
Ref xla_handler(PyObject*, Args args) {
  const auto handler = is_true(args[0]) ? handle<true> : handle<false>;
  return own(PyCapsule_New(reinterpret_cast<void*>(handler), nullptr, nullptr));
}

// (a sampler's name, "child" or "bare_normal") -> the address of its function in cpu/values.h
Ref value_function(PyObject*, Args args) {
  const ValueFunctions& functions = cpu::isa().values;
  const std::string name = as_text(args[0]);
  if (name == "child") return to_python(u64(functions.child));
  if (name == "bare_normal") return to_python(u64(functions.bare_normal));
  const Sampler& sampler = cpu::in_use(cpu::sampler_named(name.c_str()));
  if (sampler.form == Sampler::per_row) fail(Error::value, sampler.name, " draws rows");
  return to_python(u64(functions.of_samplers[&sampler - cpu::isa().samplers.catalogue]));
}

}  // namespace

void add_keyed(PyObject* module) {
  static PyMethodDef functions[] = {method<add_name>("name_law"), method<run>("run_keyed"),
                                    method<xla_handler>("xla_handler"),
                                    method<value_function>("value_function"), {}};
  add_functions(module, functions);
}

}  // namespace native::bind
