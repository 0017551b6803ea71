// The CUDA driver calls that every draw makes. Through Python bindings they would cost more than
// the rest of a small draw. Python looks the functions up, so nothing here links against CUDA.
#include "binding.h"

namespace native {
namespace {

int (*get_current_context)(void**);
int (*get_context_id)(void*, u64*);
int (*stream_is_capturing)(void*, int*);
int (*launch_kernel)(void*, u32, u32, u32, u32, u32, u32, u32, void*, void**, void**);

template <class Function> void bind(Function& function, PyObject* address) {
  function = reinterpret_cast<Function>(PyLong_AsVoidPtr(address));
}

// The addresses of (cuCtxGetCurrent, cuCtxGetId, cuStreamIsCapturing, cuLaunchKernel)
PyObject* bind_driver(PyObject*, PyObject* const* args, Py_ssize_t) {
  bind(get_current_context, args[0]);
  bind(get_context_id, args[1]);
  bind(stream_is_capturing, args[2]);
  bind(launch_kernel, args[3]);
  Py_RETURN_NONE;
}

// The current context's id, which unlike its handle is never reused, or None.
PyObject* context_id(PyObject*, PyObject* const*, Py_ssize_t) {
  void* context;
  u64 id;
  if (get_current_context(&context) || !context || get_context_id(context, &id)) Py_RETURN_NONE;
  return PyLong_FromUnsignedLongLong(id);
}

// (stream) -> whether work sent to it would enter or break a graph capture
PyObject* is_capturing(PyObject*, PyObject* const* args, Py_ssize_t) {
  constexpr int implicit_capture = 906;  // CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
  int capturing = 0;
  const int status = stream_is_capturing(PyLong_AsVoidPtr(args[0]), &capturing);
  return PyBool_FromLong(status == implicit_capture || (status == 0 && capturing));
}

// (function, blocks, threads, shared bytes, stream, the one argument as bytes) -> CUresult
PyObject* launch(PyObject*, PyObject* const* args, Py_ssize_t) {
  void* function = PyLong_AsVoidPtr(args[0]);
  const u32 blocks = u32(PyLong_AsUnsignedLong(args[1])),
            threads = u32(PyLong_AsUnsignedLong(args[2]));
  const u32 shared = u32(PyLong_AsUnsignedLong(args[3]));
  void* stream = PyLong_AsVoidPtr(args[4]);
  char* data;
  Py_ssize_t size;
  if (PyErr_Occurred() || PyBytes_AsStringAndSize(args[5], &data, &size) < 0) return nullptr;
  // The driver reads the struct's trailing padding too.
  alignas(16) char argument[4096];
  if (size_t(size) > sizeof argument) return PyErr_Format(PyExc_SystemError, "argument too large");
  std::memcpy(argument, data, size);
  void* arguments[] = {argument};
  PyThreadState* python = PyEval_SaveThread();  // a full queue makes the launch wait
  const int status =
      launch_kernel(function, blocks, 1, 1, threads, 1, 1, shared, stream, arguments, nullptr);
  PyEval_RestoreThread(python);
  return PyLong_FromLong(status);
}

}  // namespace

PyMethodDef launcher_methods[] = {
    method("bind_driver", bind_driver),
    method("context_id", context_id),
    method("is_capturing", is_capturing),
    method("launch", launch),
    {},
};

}  // namespace native
