#include "array.h"

#include "cpu/reused_memory.h"
#include "hooks.h"
#include "numpy.h"
#include "pytorch.h"

namespace native::bind {
namespace {

using BoxedArray = Boxed<Array>;
using Reused = Boxed<cpu::ReusedMemory>;

Storage element_of(PyArray_Descr* dtype, i64 itemsize) {
  if (!PyArray_ISNBO(dtype->byteorder)) return opaque;
  if (dtype->type_num < NPY_USERDEF) return storage_of(dtype->kind, itemsize);
  const Ref name = attribute(reinterpret_cast<PyObject*>(dtype), NAME("name"));
  return PyUnicode_CompareWithASCIIString(name, "bfloat16") ? opaque : Storage::bfloat16;
}

void set_layout(Array& array, PyObject* address, PyObject* shape, PyObject* strides) {
  array.address = address == Py_None ? 0 : checked(PyLong_AsUnsignedLongLongMask(address));
  array.shape = as_dims(shape);
  const bool has_strides = strides && is_true(strides);
  array.strides = has_strides ? as_dims(strides) : c_strides(array.shape, array.itemsize);
  if (array.strides.size() != array.shape.size()) {
    fail(Error::value, "an array has shape ", array.shape, " but strides ", array.strides);
  }
}

// (owner, address, shape, strides or None, dtype, on_gpu, read_only)
Ref new_view(PyObject*, Args args) {
  Ref view = BoxedArray::make();
  Array& array = BoxedArray::of(view);
  array.owner = Ref::share(args[0]);
  set_dtype(array, args[4]);
  set_layout(array, args[1], args[2], args[3]);
  array.on_gpu = is_true(args[5]);
  array.read_only = args.size > 6 && is_true(args[6]);
  return view;
}

// (ndarray)
Ref host_view(PyObject*, Args args) {
  if (!PyArray_Check(args[0])) fail(Error::type, "host_view takes a NumPy array");
  Ref view = BoxedArray::make();
  read_ndarray(args[0], BoxedArray::of(view));
  return view;
}

// (name, anything) -> a view or None
Ref find_view(PyObject*, Args args) {
  Ref view = BoxedArray::make();
  return read_array(as_text(args[0]), args[1], false, BoxedArray::of(view)) ? view : none();
}

// (name, anything, what it should have been)
Ref writable_view(PyObject*, Args args) {
  Ref view = BoxedArray::make();
  read_writable(as_text(args[0]), args[1], as_text(args[2]), BoxedArray::of(view));
  return view;
}

// (shape, strides or None, bytes to skip) -> the same memory
Ref relaid(PyObject* self, Args args) {
  Ref view = to_python(BoxedArray::of(self));
  Array& array = BoxedArray::of(view);
  if (args.size > 2) array.address += as_i64(args[2]);
  set_layout(array, to_python(array.address), args[0], args.size > 1 ? args[1] : nullptr);
  return view;
}

// (CUDA stream, its owner or None, on_legacy_too, must_be_held) -> this view
Ref queued_on(PyObject* self, Args args) {
  Array& array = BoxedArray::of(self);
  array.cuda_stream = checked(PyLong_AsUnsignedLongLongMask(args[0]));
  array.stream_owner = args[1] == Py_None ? Ref() : Ref::share(args[1]);
  array.on_legacy_too = is_true(args[2]);
  array.must_be_held = is_true(args[3]);
  return Ref::share(self);
}

Ref is_aligned(PyObject* self, Args args) {
  return to_python(BoxedArray::of(self).is_aligned(as_u64(args[0])));
}

Ref meets(PyObject* self, Args args) {
  return to_python(BoxedArray::of(self).meets(BoxedArray::of(args[0])));
}

Ref mark_view_written(PyObject* self, Args) { return mark_written(BoxedArray::of(self)), none(); }

Ref element(const Array& array) {
  return array.element == opaque ? none() : Ref::share(item(hooks.dtypes, int(array.element)));
}

// Without ml_dtypes, which it may not have, a tensor's bfloat16 is two opaque bytes.
Ref dtype(const Array& array) {
  if (array.dtype) return array.dtype;
  if (array.element != Storage::bfloat16) return Ref::share(numpy_dtype(array.element));
  return call(reinterpret_cast<PyObject*>(&PyArrayDescr_Type), "V2");
}

Ref extent(const Array& array) { return tuple(array.extent().first, array.extent().second); }
template <auto Field> auto field(const Array& array) { return array.*Field; }
template <auto Query> auto query(const Array& array) { return (array.*Query)(); }

}  // namespace

PyObject* numpy_dtype(Storage element) {
  static PyObject* known[dtype_count];
  PyObject*& dtype = known[int(element)];
  if (!dtype) dtype = attribute(item(hooks.dtypes, int(element)), NAME("numpy")).release();
  return dtype;
}

void set_dtype(Array& array, PyObject* dtype) {
  if (PyArray_DescrCheck(dtype)) {
    array.dtype = Ref::share(dtype);
    array.itemsize = as_i64(attribute(dtype, NAME("itemsize")));
    array.element = element_of(reinterpret_cast<PyArray_Descr*>(dtype), array.itemsize);
  } else {
    array.element = Storage(as_i64(attribute(dtype, NAME("storage"))));
    array.itemsize = about(array.element).itemsize;
  }
}

void allocate_on_host(Array& array) {
  npy_intp shape[Dims::capacity];
  std::copy(array.shape.begin(), array.shape.end(), shape);
  PyObject* const dtype = Py_NewRef(array.dtype ? array.dtype.get() : numpy_dtype(array.element));
  auto* const descriptor = reinterpret_cast<PyArray_Descr*>(dtype);
  const u64 bytes = array.count() * array.itemsize;
  Ref memory =
      array.is_fleeting && bytes >= cpu::ReusedMemory::least_bytes ? Reused::make(bytes) : Ref();
  array.owner = own(or_sleep_at_exit([&] {
    if (!memory) return PyArray_Empty(array.shape.size(), shape, descriptor, false);
    return PyArray_NewFromDescr(&PyArray_Type, descriptor, array.shape.size(), shape, nullptr,
                                Reused::of(memory).data(), NPY_ARRAY_CARRAY, nullptr);
  }));
  auto* const made = reinterpret_cast<PyArrayObject*>(array.owner.get());
  if (memory) checked(PyArray_SetBaseObject(made, memory.release()));
  array.address = u64(PyArray_DATA(made));
  array.itemsize = PyArray_ITEMSIZE(made);
  array.strides = c_strides(array.shape, array.itemsize);
}

void read_ndarray(PyObject* object, Array& array) {
  auto* const ndarray = reinterpret_cast<PyArrayObject*>(object);
  array.owner = Ref::share(object);
  array.dtype = Ref::share(reinterpret_cast<PyObject*>(PyArray_DESCR(ndarray)));
  array.address = u64(PyArray_DATA(ndarray));
  array.itemsize = PyArray_ITEMSIZE(ndarray);
  array.element = element_of(PyArray_DESCR(ndarray), array.itemsize);
  array.shape = Dims(PyArray_DIMS(ndarray), PyArray_NDIM(ndarray));
  array.strides = Dims(PyArray_STRIDES(ndarray), PyArray_NDIM(ndarray));
  array.read_only = !PyArray_ISWRITEABLE(ndarray);
}

bool read_array(const char* name, PyObject* object, bool writes, Array& array) {
  if (PyArray_CheckExact(object)) return read_ndarray(object, array), true;
  if (pytorch::read_plain_tensor(object, writes, array)) return true;
  const Ref view = call(hooks.foreign_view, name, object, writes);
  if (view == Py_None) return false;
  array = BoxedArray::of(view);
  if (pytorch::is_tensor(object)) array.tensor = Ref::share(object);
  return true;
}

void read_writable(const char* name, PyObject* object, const char* expected, Array& array) {
  if (!read_array(name, object, true, array)) {
    fail(Error::type, name, " must be ", expected, ", not ", as_text(call(hooks.brief, object)));
  }
  if (array.read_only) fail(Error::value, name, " is read-only");
  if (array.overlaps_itself()) {
    fail(Error::value, name, " overlaps itself: some of its elements share memory");
  }
}

void mark_written(const Array& array) {
  if (array.tensor) pytorch::mark_written(array.tensor);
}

void add_views(PyObject* module) {
  static PyMethodDef functions[] = {method<new_view>("new_view"), method<host_view>("host_view"),
                                    method<find_view>("find_view"),
                                    method<writable_view>("writable_view"), {}};
  static PyMethodDef methods[] = {method<relaid>("relaid"), method<queued_on>("queued_on"),
                                  method<is_aligned>("is_aligned"), method<meets>("meets"),
                                  method<mark_view_written>("mark_written"), {}};
  static PyGetSetDef properties[] = {
      BoxedArray::property<field<&Array::owner>>("owner"),
      BoxedArray::property<field<&Array::address>>("address"),
      BoxedArray::property<field<&Array::shape>>("shape"),
      BoxedArray::property<field<&Array::strides>>("strides"),
      BoxedArray::property<field<&Array::itemsize>>("itemsize"),
      BoxedArray::property<field<&Array::on_gpu>>("on_gpu"),
      BoxedArray::property<field<&Array::read_only>>("read_only"),
      BoxedArray::property<query<&Array::count>>("size"),
      BoxedArray::property<query<&Array::is_contiguous>>("is_contiguous"),
      BoxedArray::property<element>("element"),
      BoxedArray::property<dtype>("dtype"),
      BoxedArray::property<extent>("extent"),
      {}};
  add_functions(module, functions);
  BoxedArray::add_to(module, "hashrand._native.View", methods, properties);
  static PyMethodDef no_methods[] = {{}};
  static PyGetSetDef no_properties[] = {{}};
  Reused::add_to(module, "hashrand._native.ReusedMemory", no_methods, no_properties);
}

}  // namespace native::bind
