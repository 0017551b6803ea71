// The module hashrand._native: its tables and settings.
#define HASHRAND_LOADS_NUMPY
#include "numpy.h"

#include <cstring>

#include "core/tuning.h"
#include "cpu/catalogue.h"
#include "cpu/host_queue.h"
#include "hooks.h"

namespace native::bind {
namespace {

PyObject* connect(PyObject*, PyObject*, PyObject* by_name) {
#define HASHRAND_CONNECT(name)                                                                     \
  if (PyObject* hook = PyDict_GetItemString(by_name, #name)) hooks.name = Py_NewRef(hook);
  if (by_name) {
    HASHRAND_HOOKS(HASHRAND_CONNECT)
  }
  return none().release();
}

// (name, value) -> the value before
Ref tune(PyObject*, Args args) {
#define HASHRAND_TUNE(name, ...)             \
  if (!std::strcmp(as_text(args[0]), #name)) \
    return to_python(std::exchange(tuning.name, as_u64(args[1])));
  HASHRAND_TUNING(HASHRAND_TUNE)
  fail(Error::value, "no setting is named ", as_text(args[0]));
}

Ref use_simd(PyObject*, Args args) { return cpu::use_simd(int(as_i64(args[0]))), none(); }
Ref instruction_set(PyObject*, Args) { return to_python(cpu::isa().name); }

Ref thread_limit(PyObject*, Args) {
  const u64 setting = cpu::thread_setting();
  return to_python(setting ? setting : cpu::core_count());
}

void add_tables(PyObject* module) {
  const auto add = [&](const char* name, size_t size, auto entry) {
    checked(PyModule_AddObjectRef(module, name, tuple_of(size, entry)));
  };
  add("ENGINES", engine_count, [](int i) { return engines[i].name; });
  add("DTYPES", dtype_count, [](int i) {
    return tuple(dtypes[i].name, std::string(1, dtypes[i].kind), dtypes[i].itemsize, dtypes[i].cpp);
  });
  const auto& samplers = cpu::every_sampler();
  add("SAMPLERS", samplers.size(),
      [&](size_t i) { return tuple(samplers[i]->name, samplers[i]->form == Sampler::per_row); });
  checked(PyModule_AddIntConstant(module, "MAX_PARAMETERS", max_parameters));
}

Ref make_module() {
  static PyMethodDef functions[] = {
      {"connect", reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(connect)),
       METH_VARARGS | METH_KEYWORDS, nullptr},
      method<tune>("tune"),
      method<use_simd>("use_simd"),
      method<instruction_set>("instruction_set"),
      method<thread_limit>("thread_limit"),
      {}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT,
                                   "hashrand._native",
                                   nullptr,
                                   -1,
                                   functions,
                                   nullptr,
                                   nullptr,
                                   nullptr,
                                   nullptr};
  checked(_import_array());
  const Ref module = own(PyModule_Create(&definition));
  for (auto add : {add_tables, add_views, add_dlpack, add_laws, add_source, add_queue, add_gpu,
                   add_host_words, add_states, add_draws, add_keyed}) {
    add(module);
  }
  return module;
}

}  // namespace
}  // namespace native::bind

PyMODINIT_FUNC PyInit__native() { return native::bind::answer(native::bind::make_module); }
