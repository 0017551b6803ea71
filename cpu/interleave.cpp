// Python's way in to the interleaving loops.
#include "parallel.h"

#include "interleave.h"

namespace native {
namespace {

const InterleaveLoops& loops() {
#if defined(__x86_64__)
  if (&isa() == &avx2) return interleave_loops::avx2;
#endif
  return interleave_loops::portable;
}

// (items?, engine, threads, packed Keys, position, width, first row, rows, out)
PyObject* interleave(PyObject*, PyObject* const* args, Py_ssize_t) {
  const auto loop = args[0] == Py_True ? loops().items : loops().streams;
  const auto number = [&](int i) { return PyLong_AsUnsignedLongLong(args[i]); };
  const int engine = int(number(1));
  const u64 threads = number(2), position = number(4), first = number(6), rows = number(7);
  const u32 width = u32(number(5));
  u32* out = reinterpret_cast<u32*>(number(8));
  const char* keys = PyBytes_AsString(args[3]);
  if (PyErr_Occurred()) return nullptr;
  const u64 grain = 64 * (1024 / width + 1);  // whole batches, and about 2^16 words
  if (!parallel_for(rows, grain, threads, [&](u64 begin, u64 end) {
        loop(engine, keys, position, width, first + begin, first + end, out + begin * width);
      })) {
    return nullptr;
  }
  Py_RETURN_NONE;
}

}  // namespace

PyMethodDef interleave_methods[] = {method("interleave", interleave), {}};

}  // namespace native
