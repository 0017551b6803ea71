// What the module's source files share: references, conversions, and the way in from Python.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <unistd.h>

#include <new>
#include <optional>
#include <utility>

#include "core/dims.h"

// A string that is made once.
#define NAME(text)                                                  \
  [] {                                                              \
    static PyObject* const name = PyUnicode_InternFromString(text); \
    return name;                                                    \
  }()

namespace native::bind {

// Python's error indicator is set.
struct PythonError {};

class Ref {
 public:
  Ref() = default;
  Ref(const Ref& other) : object_(Py_XNewRef(other.object_)) {}
  Ref(Ref&& other) noexcept : object_(other.release()) {}
  Ref& operator=(Ref other) noexcept { return std::swap(object_, other.object_), *this; }
  ~Ref() { Py_XDECREF(object_); }

  static Ref share(PyObject* object) { return Ref(Py_XNewRef(object)); }
  static Ref own_or_null(PyObject* object) { return Ref(object); }

  operator PyObject*() const { return object_; }
  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }

 private:
  explicit Ref(PyObject* object) : object_(object) {}
  PyObject* object_ = nullptr;
};

// Takes the result of a function of Python's, which is null for an error.
inline Ref own(PyObject* object) {
  if (!object) throw PythonError{};
  return Ref::own_or_null(object);
}

inline Ref none() { return Ref::share(Py_None); }

// For anything that may take the GIL. An exiting Python ends a daemon thread by unwinding it, which
// would drop our references without the GIL. Such a thread sleeps instead, as from Python 3.14 on.
template <class Work> auto or_sleep_at_exit(Work work) {
  try {
    return work();
  } catch (...) {
    for (;;) pause();
  }
}

inline Ref to_python(PyObject* object) { return Ref::share(object ? object : Py_None); }
inline Ref to_python(const Ref& object) { return to_python(object.get()); }
inline Ref to_python(bool truth) { return Ref::share(truth ? Py_True : Py_False); }
inline Ref to_python(int number) { return own(PyLong_FromLong(number)); }
inline Ref to_python(u32 number) { return own(PyLong_FromUnsignedLong(number)); }
inline Ref to_python(i64 number) { return own(PyLong_FromLongLong(number)); }
inline Ref to_python(u64 number) { return own(PyLong_FromUnsignedLongLong(number)); }
inline Ref to_python(double number) { return own(PyFloat_FromDouble(number)); }
inline Ref to_python(const std::string& words) {
  return own(PyUnicode_DecodeUTF8(words.data(), words.size(), "replace"));
}
inline Ref to_python(const char* words) { return to_python(std::string(words)); }
Ref to_python(Count count);
Ref to_python(const Dims& dims);

template <class Item> Ref tuple_of(size_t size, Item item) {
  Ref tuple = own(PyTuple_New(size));
  for (size_t i = 0; i < size; ++i) PyTuple_SetItem(tuple, i, to_python(item(i)).release());
  return tuple;
}

template <class... Items> Ref tuple(const Items&... items) {
  return own(PyTuple_Pack(sizeof...(items), to_python(items).get()...));
}

template <class... Items> Ref call(PyObject* function, const Items&... items) {
  return [&](const auto&... objects) {
    return own(or_sleep_at_exit(
        [&] { return PyObject_CallFunctionObjArgs(function, objects.get()..., nullptr); }));
  }(to_python(items)...);
}

inline Ref attribute(PyObject* object, PyObject* name) {
  return own(or_sleep_at_exit([&] { return PyObject_GetAttr(object, name); }));
}

// Null if there is none.
Ref optional_attribute(PyObject* object, PyObject* name);

template <class T> T checked(T result) {
  if (result == T(-1) && PyErr_Occurred()) throw PythonError{};
  return result;
}

inline bool is_true(PyObject* object) {
  return object == Py_True || checked(PyObject_IsTrue(object));
}
inline i64 as_i64(PyObject* number) { return checked(PyLong_AsLongLong(number)); }
inline u64 as_u64(PyObject* number) { return checked(PyLong_AsUnsignedLongLong(number)); }
inline PyObject* item(PyObject* tuple, Py_ssize_t i) {
  PyObject* const found = PyTuple_GetItem(tuple, i);
  return found ? found : throw PythonError{};
}
const char* as_text(PyObject* string);
Count as_count(PyObject* number);  // non-negative; past 2^64 it is 2^64 + 1
Dims as_dims(PyObject* numbers);   // modulo 2^64

// Only hashrand's own Python calls the module's functions.
struct Args {
  PyObject* const* at;
  Py_ssize_t size;

  PyObject* operator[](Py_ssize_t i) const {
    if (i >= size) fail(Error::type, "hashrand's native module is out of date: build it again");
    return at[i];
  }
  Args from(Py_ssize_t first) const { return {at + first, size - first}; }
};

// Sets Python's error from the exception being handled.
void set_python_error();

// Clears Python's error.
std::string take_error_message();

// For a thread that may not hold it.
class HoldingGil {
 public:
  HoldingGil() : state_(or_sleep_at_exit(PyGILState_Ensure)) {}
  HoldingGil(const HoldingGil&) = delete;
  ~HoldingGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

template <class Work> PyObject* answer(Work work) {
  try {
    return work().release();
  } catch (const PythonError&) {
  } catch (const Error&) {
    set_python_error();
  } catch (const std::exception&) {
    set_python_error();
  }
  return nullptr;
}

template <Ref (*Function)(PyObject* self, Args)> PyMethodDef method(const char* name) {
  const auto entry = +[](PyObject* self, PyObject* const* at, Py_ssize_t size) {
    return answer([&] { return Function(self, {at, size}); });
  };
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(entry)), METH_FASTCALL,
          nullptr};
}

// A T inside a Python object.
template <class T> struct Boxed {
  PyObject_HEAD
  std::optional<T> value;

  static inline PyTypeObject* type;

  template <class... Parts> static Ref make(Parts&&... parts) {
    Ref object = own(PyType_GenericAlloc(type, 0));
    auto* const value = new (&reinterpret_cast<Boxed*>(object.get())->value) std::optional<T>;
    value->emplace(std::forward<Parts>(parts)...);
    return object;
  }

  static bool holds(PyObject* object) { return Py_TYPE(object) == type; }

  static T& of(PyObject* object) {
    if (!holds(object)) fail(Error::type, "hashrand's native module was given the wrong object");
    return *reinterpret_cast<Boxed*>(object)->value;
  }

  template <auto Get> static PyGetSetDef property(const char* name) {
    const auto get = +[](PyObject* self, void*) {
      return answer([&] { return to_python(Get(of(self))); });
    };
    return {name, get, nullptr, nullptr, nullptr};
  }

  // With `traverse`, the garbage collector sees what it refers to.
  static void add_to(PyObject* module, const char* name, PyMethodDef* methods,
                     PyGetSetDef* properties, traverseproc traverse = nullptr) {
    PyType_Slot slots[] = {{Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                           {Py_tp_methods, methods},
                           {Py_tp_getset, properties},
                           {traverse ? Py_tp_traverse : 0, reinterpret_cast<void*>(traverse)},
                           {}};
    const unsigned flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION;
    PyType_Spec spec = {name, sizeof(Boxed), 0,
                        flags | (traverse ? unsigned(Py_TPFLAGS_HAVE_GC) : 0), slots};
    type = reinterpret_cast<PyTypeObject*>(own(PyType_FromSpec(&spec)).release());
    checked(PyModule_AddType(module, type));
  }

 private:
  static void destroy(PyObject* self) {
    if (PyType_IS_GC(type)) PyObject_GC_UnTrack(self);
    reinterpret_cast<Boxed*>(self)->value.reset();
    reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(reinterpret_cast<PyObject*>(type));
  }
};

inline void add_functions(PyObject* module, PyMethodDef* functions) {
  checked(PyModule_AddFunctions(module, functions));
}

// Each file's part of the module.
void add_views(PyObject* module), add_dlpack(PyObject* module), add_laws(PyObject* module),
    add_source(PyObject* module), add_queue(PyObject* module), add_gpu(PyObject* module),
    add_host_words(PyObject* module), add_states(PyObject* module), add_draws(PyObject* module),
    add_keyed(PyObject* module);

}  // namespace native::bind
