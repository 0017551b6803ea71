#include "python.h"

#include "hooks.h"

namespace native::bind {

Ref to_python(Count count) {
  return count >> 64 ? own(PyNumber_Add(to_python(~u64(0)), to_python(u64(count - ~u64(0)))))
                     : to_python(u64(count));
}

Ref to_python(const Dims& dims) {
  return tuple_of(dims.size(), [&](int axis) { return dims[axis]; });
}

Ref optional_attribute(PyObject* object, PyObject* name) {
  PyObject* const found = or_sleep_at_exit([&] { return PyObject_GetAttr(object, name); });
  if (found || !PyErr_ExceptionMatches(PyExc_AttributeError)) return own(found);
  PyErr_Clear();
  return {};
}

const char* as_text(PyObject* string) {
  const char* const words = PyUnicode_AsUTF8AndSize(string, nullptr);
  return words ? words : throw PythonError{};
}

Count as_count(PyObject* number) {
  const u64 count = PyLong_AsUnsignedLongLong(number);
  if (count != ~u64(0) || !PyErr_Occurred()) return count;
  if (!PyErr_ExceptionMatches(PyExc_OverflowError)) throw PythonError{};
  PyErr_Clear();
  return stream_end + !checked(PyObject_RichCompareBool(number, to_python(stream_end), Py_EQ));
}

Dims as_dims(PyObject* numbers) {
  const Ref items = own(PySequence_Tuple(numbers));
  Dims dims;
  for (Py_ssize_t i = 0; i < PyTuple_Size(items); ++i) {
    dims.push(checked(PyLong_AsUnsignedLongLongMask(item(items, i))));
  }
  return dims;
}

void set_python_error() {
  try {
    throw;
  } catch (const Error& error) {
    PyObject* const types[] = {PyExc_TypeError, PyExc_ValueError, hooks.range_error,
                               PyExc_MemoryError, hooks.device_error};
    const Ref message = Ref::own_or_null(
        PyUnicode_DecodeUTF8(error.message.data(), error.message.size(), "replace"));
    if (message) PyErr_SetObject(types[error.kind], message);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_SystemError, error.what());
  }
}

std::string take_error_message() {
  PyObject* parts[3];
  PyErr_Fetch(parts, parts + 1, parts + 2);
  PyErr_NormalizeException(parts, parts + 1, parts + 2);
  const Ref type = Ref::own_or_null(parts[0]), error = Ref::own_or_null(parts[1]),
            traceback = Ref::own_or_null(parts[2]);
  const Ref message = Ref::own_or_null(PyObject_Str(error));
  const char* const words = message ? PyUnicode_AsUTF8AndSize(message, nullptr) : nullptr;
  PyErr_Clear();
  return words ? words : "an error in Python";
}

void* PythonEmbedder::unlock() const { return PyEval_SaveThread(); }

void PythonEmbedder::relock(void* state) const {
  or_sleep_at_exit([&] { PyEval_RestoreThread(static_cast<PyThreadState*>(state)); });
}

void PythonEmbedder::check_signals() const { checked(PyErr_CheckSignals()); }

void PythonEmbedder::warn(const char* message) const {
  checked(PyErr_WarnEx(PyExc_RuntimeWarning, message, frames_to_user_));
}

bool PythonEmbedder::has_other_threads() const { return is_true(call(hooks.started_threads)); }

std::vector<Binary> PythonEmbedder::compile(const std::vector<Spelling>& kernels,
                                            int architecture) const {
  const Ref wanted = tuple_of(kernels.size(), [&](size_t k) {
    const auto& headers = kernels[k].headers;
    return tuple(kernels[k].name, tuple_of(headers.size(), [&](size_t i) { return headers[i]; }));
  });
  const Ref made = call(hooks.compile, wanted, architecture);
  const auto bytes = [&](size_t k, int part) {
    char* data;
    Py_ssize_t size;
    checked(PyBytes_AsStringAndSize(item(item(made, k), part), &data, &size));
    return std::string(data, size);
  };
  std::vector<Binary> binaries;
  for (size_t k = 0; k < kernels.size(); ++k) binaries.push_back({bytes(k, 0), bytes(k, 1)});
  return binaries;
}

}  // namespace native::bind
