// Python's way in to the engines and samplers.
#include "parallel.h"

#include <mutex>

#include "hash_one.h"
#include "hashrand/walk.h"

namespace native {
namespace {

using hashrand::Address;
using hashrand::Parameter;
using hashrand::Walk;

constexpr u64 grain = 1 << 16;

const Sampler& sampler_of(PyObject* index) { return isa().samplers[PyLong_AsLong(index)]; }

PyObject* samplers(PyObject*, PyObject* const*, Py_ssize_t) {
  PyObject* list = PyList_New(isa().sampler_count);
  for (int i = 0; list && i < isa().sampler_count; ++i) {
    const Sampler& s = isa().samplers[i];
    PyList_SetItem(list, i, Py_BuildValue("ssiN", s.name, s.header, s.values_per_block,
                                          PyBool_FromLong(s.has_table)));
  }
  return list;
}

// (key, sequence) -> a packed Key
PyObject* pack_key(PyObject*, PyObject* const* args, Py_ssize_t) {
  const hashrand::Key key(PyLong_AsUnsignedLongLong(args[0]), u32(PyLong_AsUnsignedLong(args[1])));
  return PyErr_Occurred()
             ? nullptr
             : PyBytes_FromStringAndSize(reinterpret_cast<const char*>(&key), sizeof key);
}

// (engine, packed Address, domain) -> the four words of the block numbered by the position
PyObject* block(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<Address> address;
  if (!address.read(args[1])) return nullptr;
  const u32 domain = u32(PyLong_AsUnsignedLong(args[2]));
  const int engine = int(PyLong_AsLong(args[0]));
  const hashrand::Block b = hashrand::hash_one(engine, address->key, address->position, domain);
  return Py_BuildValue("IIII", b.word[0], b.word[1], b.word[2], b.word[3]);
}

Parameter parameter_of(PyObject* number) {
  if (!PyLong_Check(number)) return Parameter::of(hashrand::F64(PyFloat_AsDouble(number)));
  int overflow;
  const long long value = PyLong_AsLongLongAndOverflow(number, &overflow);
  return overflow ? Parameter::of(PyLong_AsUnsignedLongLong(number)) : Parameter::of(value);
}

// (sampler, numbers) -> the built sampler as bytes, or the fault as a str
PyObject* prepare(PyObject*, PyObject* const* args, Py_ssize_t) {
  const Sampler& sampler = sampler_of(args[0]);
  Parameter parameters[hashrand::max_parameters];
  for (int p = 0; p < sampler.parameter_count; ++p) {
    PyObject* number = PyTuple_GetItem(args[1], p);
    if (!number) return nullptr;
    parameters[p] = parameter_of(number);
  }
  if (PyErr_Occurred()) return nullptr;
  char prepared[max_prepared_size];
  DefaultFloatMode mode;
  if (const char* fault = sampler.prepare(parameters, prepared)) return PyUnicode_FromString(fault);
  return PyBytes_FromStringAndSize(prepared, sampler.prepared_size);
}

PyObject* run_walk(PyObject* const* args, const Walk& walk) {
  const Sampler& sampler = sampler_of(args[0]);
  const int engine = int(PyLong_AsLong(args[2]));
  alignas(16) char prepared[max_prepared_size];
  const bool constant = args[1] != Py_None;
  if (constant) std::memcpy(prepared, PyBytes_AsString(args[1]), sampler.prepared_size);
  const Isa& set = isa();
  if (!parallel_for(walk.count, grain, PyLong_AsUnsignedLongLong(args[3]), [&](u64 begin, u64 end) {
        set.fill(sampler, engine, &walk, constant ? prepared : nullptr, begin, end);
      })) {
    return nullptr;
  }
  Py_RETURN_NONE;
}

// (sampler, prepared or None, engine, threads, packed Walk)
PyObject* fill_walk(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<Walk> walk;
  return walk.read(args[4]) ? run_walk(args, *walk) : nullptr;
}

// (sampler, prepared, engine, threads, packed Address, out, storage, count)
PyObject* fill(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<Address> address;
  if (!address.read(args[4])) return nullptr;
  const auto storage = hashrand::Storage(PyLong_AsLong(args[6]));
  const u64 out = PyLong_AsUnsignedLongLong(args[5]), count = PyLong_AsUnsignedLongLong(args[7]);
  return run_walk(args,
                  {*address, count, 1, {count}, {1}, {out, storage, 0, {size_of(storage)}}, {}});
}

// (sampler, threads, packed Walk) -> the fault of the first bad element, or None
PyObject* find_fault(PyObject*, PyObject* const* args, Py_ssize_t) {
  Unpacked<Walk> walk;
  if (!walk.read(args[2])) return nullptr;
  const Sampler& sampler = sampler_of(args[0]);
  const Isa& set = isa();
  std::mutex lock;
  const char* first_fault = nullptr;
  u64 first_begin = ~u64(0);
  if (!parallel_for(walk->count, grain, PyLong_AsUnsignedLongLong(args[1]),
                    [&](u64 begin, u64 end) {
                      const char* fault = set.find_fault(sampler, walk.bytes, begin, end);
                      std::lock_guard<std::mutex> guard(lock);
                      if (fault && begin < first_begin) first_fault = fault, first_begin = begin;
                    })) {
    return nullptr;
  }
  return Py_BuildValue("z", first_fault);
}

}  // namespace

PyMethodDef sampling_methods[] = {
    method("samplers", samplers),   method("pack_key", pack_key),
    method("block", block),         method("prepare", prepare),
    method("fill", fill),           method("fill_walk", fill_walk),
    method("find_fault", find_fault), {},
};

}  // namespace native
