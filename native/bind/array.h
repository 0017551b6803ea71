// A view, with the Python objects behind it, and how any library's array becomes one.
#pragma once

#include "core/view.h"
#include "python.h"

namespace native::bind {

struct Array : View {
  Ref owner;         // keeps the memory alive
  Ref dtype;         // NumPy's; null stands for the element's
  Ref tensor;        // a PyTorch tensor, whose version a write must move on
  Ref stream_owner;  // keeps the CUDA stream alive; null if nothing says how long that lasts
  bool must_be_held = false;  // its owner may reuse the memory without waiting for any stream
  bool is_fleeting = false;   // a new one that is likely to be dropped and made again

  Array() {}

  // One that is still to be allocated.
  Array(const Dims& own_shape, Storage dtype) {
    shape = own_shape, element = dtype, itemsize = about(dtype).itemsize;
  }
};

// NumPy's dtype. bfloat16 needs the package ml_dtypes.
PyObject* numpy_dtype(Storage element);

// From a DType of hashrand's or a dtype of NumPy's.
void set_dtype(Array& array, PyObject* dtype);

// A new NumPy array, with the shape and dtype that `array` has.
void allocate_on_host(Array& array);

void read_ndarray(PyObject* ndarray, Array& array);

// False if it is no array. `writes` says that the call will write it.
bool read_array(const char* name, PyObject* object, bool writes, Array& array);

void read_writable(const char* name, PyObject* object, const char* expected, Array& array);

// Tells the array's library, if that keeps track.
void mark_written(const Array& array);

inline Ref to_python(const Array& array) { return Boxed<Array>::make(array); }

}  // namespace native::bind
