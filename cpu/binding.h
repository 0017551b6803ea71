// What the module's source files share. Only hashrand's own Python calls these functions, with
// arguments that it has checked.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cstring>

#include "isa.h"

namespace native {

extern PyMethodDef sampling_methods[], dlpack_methods[], launcher_methods[];
extern PyMethodDef interleave_methods[];
extern PyMethodDef host_word_methods[], shuffling_methods[], row_methods[];

// The instruction set in use.
const Isa& isa();

using FastCall = PyObject* (*)(PyObject*, PyObject* const*, Py_ssize_t);

inline PyMethodDef method(const char* name, FastCall function) {
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(function)), METH_FASTCALL,
          nullptr};
}

// A copy, aligned, of a struct that Python packed.
template <class T> struct Unpacked {
  alignas(16) char bytes[sizeof(T)];

  bool read(PyObject* object) {
    char* data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(object, &data, &size) < 0) return false;
    if (size_t(size) != sizeof(T)) {
      PyErr_SetString(PyExc_SystemError, "hashrand's native module is out of date: build it again");
      return false;
    }
    std::memcpy(bytes, data, sizeof(T));
    return true;
  }

  const T& operator*() const { return *reinterpret_cast<const T*>(bytes); }
  const T* operator->() const { return &**this; }
};

}  // namespace native
