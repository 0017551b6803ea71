// The module hashrand._native, and its choice of instruction set.
#include "binding.h"

#include <initializer_list>

namespace native {
namespace {

const Isa* chosen = &portable;

const Isa* best_isa() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &avx2;
#endif
  return &portable;
}

// (allowed)
PyObject* use_simd(PyObject*, PyObject* const* args, Py_ssize_t) {
  chosen = args[0] == Py_True ? best_isa() : &portable;
  Py_RETURN_NONE;
}

PyObject* instruction_set(PyObject*, PyObject* const*, Py_ssize_t) {
  return PyUnicode_FromString(chosen->name);
}

PyMethodDef methods[] = {method("use_simd", use_simd), method("instruction_set", instruction_set), {}};

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "hashrand._native", nullptr, -1, methods, nullptr, nullptr, nullptr, nullptr};

}  // namespace

const Isa& isa() { return *chosen; }

}  // namespace native

PyMODINIT_FUNC PyInit__native() {
  using namespace native;
  PyObject* module = PyModule_Create(&definition);
  for (PyMethodDef* more : {sampling_methods, dlpack_methods, launcher_methods, interleave_methods}) {
    if (module && PyModule_AddFunctions(module, more) < 0) Py_CLEAR(module);
  }
  return module;
}
