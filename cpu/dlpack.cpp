// Makes and reads DLPack capsules. The layouts are those of DLPack's C interface, version 1.
#include "binding.h"

#include <cstdint>
#include <new>

namespace native {
namespace {

constexpr int max_dimensions = 64;

struct Tensor {
  void* data;
  int32_t device_type, device_id, ndim;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape, *strides;
  uint64_t byte_offset;
};

struct Legacy {
  static constexpr const char* name = "dltensor";
  Tensor tensor;
  void* owner;
  void (*deleter)(Legacy*);
};

struct Versioned {
  static constexpr const char* name = "dltensor_versioned";
  uint32_t major = 1, minor = 0;
  void* owner;
  void (*deleter)(Versioned*);
  uint64_t flags = 0;  // bit 0: read-only
  Tensor tensor;
};

template <class Managed> struct Export : Managed {
  int64_t shape[max_dimensions], strides[max_dimensions];

  // Consumers call this from any thread, even after Python has ended.
  static void release(Managed* managed) {
    if (Py_IsInitialized()) {
      PyGILState_STATE state = PyGILState_Ensure();
      Py_DECREF(static_cast<PyObject*>(managed->owner));
      PyGILState_Release(state);
    }
    delete static_cast<Export*>(managed);
  }

  // A consumer that takes the tensor renames the capsule.
  static void release_if_unused(PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Managed::name)) {
      release(static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::name)));
    }
  }

  static PyObject* make(PyObject* const* args) {
    const Py_ssize_t ndim = PyTuple_Size(args[5]);
    if (ndim > max_dimensions) return PyErr_Format(PyExc_BufferError, "too many dimensions");
    Export* made = new (std::nothrow) Export();
    if (!made) return PyErr_NoMemory();
    for (Py_ssize_t axis = 0; axis < ndim; ++axis) {
      made->shape[axis] = PyLong_AsLongLong(PyTuple_GetItem(args[5], axis));
      made->strides[axis] = PyLong_AsLongLong(PyTuple_GetItem(args[6], axis));
    }
    constexpr int cuda_device = 2;
    made->tensor = {PyLong_AsVoidPtr(args[1]), cuda_device, int32_t(PyLong_AsLong(args[2])),
                    int32_t(ndim), uint8_t(PyLong_AsLong(args[3])), uint8_t(PyLong_AsLong(args[4])),
                    1, made->shape, made->strides, 0};
    made->owner = Py_NewRef(args[0]);
    made->deleter = release;
    PyObject* capsule =
        PyCapsule_New(static_cast<Managed*>(made), Managed::name, release_if_unused);
    if (!capsule) release(made);
    return capsule;
  }
};

// (owner, address, GPU, type code, bits, shape, strides in elements, versioned) -> a capsule
PyObject* to_dlpack(PyObject*, PyObject* const* args, Py_ssize_t) {
  return args[7] == Py_True ? Export<Versioned>::make(args) : Export<Legacy>::make(args);
}

PyObject* tuple_of(const int64_t* numbers, int count) {
  if (!numbers && count) Py_RETURN_NONE;
  PyObject* tuple = PyTuple_New(count);
  for (int i = 0; tuple && i < count; ++i)
    PyTuple_SetItem(tuple, i, PyLong_FromLongLong(numbers[i]));
  return tuple;
}

PyObject* describe(const Tensor& t, bool read_only) {
  return Py_BuildValue("KiiNNN", u64(uintptr_t(t.data) + t.byte_offset), t.code, t.bits * t.lanes,
                       tuple_of(t.shape, t.ndim), tuple_of(t.strides, t.ndim),
                       PyBool_FromLong(read_only));
}

// (capsule) -> (address, type code, bits, shape, strides in elements or None, read-only).
// The capsule stays the owner of the memory.
PyObject* read_dlpack(PyObject*, PyObject* const* args, Py_ssize_t) {
  if (PyCapsule_IsValid(args[0], Versioned::name)) {
    const auto* managed = static_cast<Versioned*>(PyCapsule_GetPointer(args[0], Versioned::name));
    if (managed->major != 1)
      return PyErr_Format(PyExc_BufferError, "DLPack %u is too new", managed->major);
    return describe(managed->tensor, managed->flags & 1);
  }
  const auto* managed = static_cast<Legacy*>(PyCapsule_GetPointer(args[0], Legacy::name));
  return managed ? describe(managed->tensor, false) : nullptr;
}

}  // namespace

PyMethodDef dlpack_methods[] = {
    method("to_dlpack", to_dlpack), method("read_dlpack", read_dlpack), {}};

}  // namespace native
