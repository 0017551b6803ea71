// The module hashrand._native, and its choice of instruction set.
#include "binding.h"

#include <cstdlib>
#include <initializer_list>

namespace native {
namespace {

const Isa* chosen = &portable;
const char* chosen_name = "portable";

// (the best set allowed: 0 portable, 1 AVX2, 2 AVX-512)
PyObject* use_simd(PyObject*, PyObject* const* args, Py_ssize_t) {
  [[maybe_unused]] const long level = PyLong_AsLong(args[0]);
  chosen = &portable;
  chosen_name = "portable";
#if defined(__x86_64__)
  if (level >= 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    chosen = &avx2;
    use_avx512 = level >= 2 && __builtin_cpu_supports("avx512f");
    chosen_name = use_avx512 ? "avx512" : "avx2";
  }
#endif
  Py_RETURN_NONE;
}

PyObject* instruction_set(PyObject*, PyObject* const*, Py_ssize_t) {
  return PyUnicode_FromString(chosen_name);
}

// (name as bytes) -> the variable or None, ten times as fast as os.environ.get
PyObject* environment(PyObject*, PyObject* const* args, Py_ssize_t) {
  const char* value = std::getenv(PyBytes_AsString(args[0]));
  return value ? PyUnicode_DecodeFSDefault(value) : Py_NewRef(Py_None);
}

PyMethodDef methods[] = {
    method("use_simd", use_simd),
    method("instruction_set", instruction_set),
    method("environment", environment),
    {},
};

PyModuleDef definition = {PyModuleDef_HEAD_INIT,
                          "hashrand._native",
                          nullptr,
                          -1,
                          methods,
                          nullptr,
                          nullptr,
                          nullptr,
                          nullptr};

}  // namespace

bool use_avx512 = false;

const Isa& isa() { return *chosen; }

}  // namespace native

PyMODINIT_FUNC PyInit__native() {
  using namespace native;
  PyObject* module = PyModule_Create(&definition);
  for (PyMethodDef* more : {sampling_methods, dlpack_methods, launcher_methods, interleave_methods,
                            host_word_methods, shuffling_methods, row_methods}) {
    if (module && PyModule_AddFunctions(module, more) < 0) Py_CLEAR(module);
  }
  return module;
}
