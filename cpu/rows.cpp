// Python's way in to the samplers of rows.
#include "parallel.h"

#include "hashrand/math/cholesky.h"
#include "hashrand/row.h"
#include "rows.h"

namespace native {
namespace {

using hashrand::RowWalk;

const RowCatalogue& catalogue() {
#if defined(__x86_64__)
  if (&isa() == &avx2) return row_catalogues::avx2;
#endif
  return row_catalogues::portable;
}

const RowSampler& sampler_of(PyObject* index) { return catalogue().samplers[PyLong_AsLong(index)]; }

PyObject* row_samplers(PyObject*, PyObject* const*, Py_ssize_t) {
  PyObject* list = PyList_New(catalogue().count);
  for (int i = 0; list && i < catalogue().count; ++i) {
    const RowSampler& sampler = catalogue().samplers[i];
    PyList_SetItem(list, i, Py_BuildValue("ss", sampler.name, sampler.header));
  }
  return list;
}

// (sampler, engine, threads, packed RowWalk)
PyObject* fill_rows(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<RowWalk> rows;
  if (!rows.read(args[3])) return nullptr;
  const RowSampler& sampler = sampler_of(args[0]);
  const int engine = int(PyLong_AsLong(args[1]));
  const u64 grain = (1 << 14) / rows->length + 1, threads = PyLong_AsUnsignedLongLong(args[2]);
  if (!parallel_for(rows->walk.count, grain, threads,
                    [&](u64 begin, u64 end) { sampler.fill(engine, rows.bytes, begin, end); })) {
    return nullptr;
  }
  Py_RETURN_NONE;
}

// (sampler, packed RowWalk) -> the fault of the first bad row, or None
PyObject* find_row_fault(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<RowWalk> rows;
  if (!rows.read(args[1])) return nullptr;
  const RowSampler& sampler = sampler_of(args[0]);
  const char* fault = nullptr;
  if (!parallel_for(rows->walk.count, 1 << 12, 1, [&](u64 begin, u64 end) {
        if (!fault) fault = sampler.find_fault(rows.bytes, begin, end);
      })) {
    return nullptr;
  }
  return Py_BuildValue("z", fault);
}

// (packed Factoring, whether the factor is float64)
PyObject* factor(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<hashrand::Factoring> job;
  if (!job.read(args[0])) return nullptr;
  const auto run = catalogue().factor;
  const bool wide = args[1] == Py_True;
  if (!parallel_for(1, 1, 1, [&](u64, u64) { run(job.bytes, wide); })) return nullptr;
  Py_RETURN_NONE;
}

}  // namespace

PyMethodDef row_methods[] = {
    method("row_samplers", row_samplers),
    method("fill_rows", fill_rows),
    method("find_row_fault", find_row_fault),
    method("factor", factor),
    {},
};

}  // namespace native
