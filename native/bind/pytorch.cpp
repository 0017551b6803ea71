#include "pytorch.h"

#include "dlpack.h"
#include "hooks.h"

namespace native::bind::pytorch {
namespace {

struct Library {
  Ref tensor_type, parameter_type, cuda, raw_stream, increment_version;
  Ref mode_counts[3];  // each is true while something may be tracing
  Ref forward_mode, current_gpu, empty_on_gpu, dtypes[dtype_count];
  const dlpack::Exchange* exchange = nullptr;
};

// Null until PyTorch has been imported.
const Library* library() {
  static const Library* found;
  if (found) return found;
  PyObject* const modules = PyImport_GetModuleDict();
  PyObject* const parameters = PyDict_GetItem(modules, NAME("torch.nn.parameter"));
  const Ref torch = Ref::share(parameters ? PyDict_GetItem(modules, NAME("torch")) : nullptr);
  if (!torch) return nullptr;
  Library parts;
  parts.tensor_type = optional_attribute(torch, NAME("Tensor"));
  parts.parameter_type = optional_attribute(parameters, NAME("Parameter"));
  parts.cuda = optional_attribute(torch, NAME("cuda"));
  if (!parts.tensor_type || !parts.parameter_type || !parts.cuda) return nullptr;
  const Ref core = attribute(torch, NAME("_C"));
  parts.raw_stream = optional_attribute(core, NAME("_cuda_getCurrentRawStream"));
  parts.increment_version = optional_attribute(core, NAME("_increment_version"));
  parts.mode_counts[0] = optional_attribute(core, NAME("_len_torch_dispatch_stack"));
  parts.mode_counts[1] = optional_attribute(core, NAME("_len_torch_function_stack"));
  parts.mode_counts[2] = optional_attribute(core, NAME("_is_tracing"));
  parts.forward_mode = Ref::share(PyDict_GetItem(modules, NAME("torch.autograd.forward_ad")));
  if (!parts.forward_mode) return nullptr;
  parts.current_gpu = optional_attribute(core, NAME("_cuda_getDevice"));
  // What PyTorch's compiled code allocates with: torch.empty takes as long as a launch.
  parts.empty_on_gpu = core;
  for (PyObject* name : {NAME("_dynamo"), NAME("guards"), NAME("_empty_strided_cuda")}) {
    if (parts.empty_on_gpu) parts.empty_on_gpu = optional_attribute(parts.empty_on_gpu, name);
  }
  for (int i = 0; i < dtype_count; ++i) {
    parts.dtypes[i] = optional_attribute(torch, to_python(dtypes[i].name));
  }
  const Ref capsule = optional_attribute(parts.tensor_type, NAME("__dlpack_c_exchange_api__"));
  const auto* const exchange = static_cast<const dlpack::Exchange*>(
      PyCapsule_IsValid(capsule, dlpack::Exchange::name)
          ? PyCapsule_GetPointer(capsule, dlpack::Exchange::name)
          : nullptr);
  bool is_whole = exchange && exchange->major == 1 && exchange->describe && parts.increment_version;
  for (const Ref& count : parts.mode_counts) is_whole &= count != nullptr;
  if (is_whole) parts.exchange = exchange;
  return found = new Library(parts);
}

bool has_cuda(const Library& torch) { return is_true(attribute(torch.cuda, NAME("_initialized"))); }

void refuse_tracing(const Library& torch) {
  const auto is_on = [](const Ref& count) { return is_true(own(PyObject_CallNoArgs(count))); };
  if (std::any_of(std::begin(torch.mode_counts), std::end(torch.mode_counts), is_on)) {
    call(hooks.refuse_tracing);
  }
}

bool is_unusual(const Library& torch, PyObject* tensor, bool writes) {
  if (writes && as_i64(attribute(torch.forward_mode, NAME("_current_level"))) >= 0) return true;
  if (is_true(own(PyObject_CallMethodObjArgs(tensor, NAME("is_neg"), nullptr)))) return true;
  return writes && is_true(attribute(tensor, NAME("requires_grad"))) &&
         !is_true(attribute(tensor, NAME("is_leaf")));
}

// A view of null storage, such as a functional or a freed tensor's, has its offset for an address.
bool has_memory(PyObject* object, const dlpack::Tensor& tensor) {
  const u64 address = u64(tensor.data);
  if (address >> 40) return true;  // beyond any offset, which spares nearly all tensors a call
  const Ref offset = own(PyObject_CallMethodObjArgs(object, NAME("storage_offset"), nullptr));
  return address && address != as_u64(offset) * (tensor.bits / 8);
}

void queue_on_current_stream(const Library& torch, int gpu, Array& array) {
  void* stream;
  if (torch.exchange->current_stream(dlpack::cuda, gpu, &stream)) throw PythonError{};
  array.cuda_stream = stream ? CudaStream(stream) : legacy_stream;
  array.stream_owner = torch.cuda;  // PyTorch never destroys its streams
}

}  // namespace

bool is_tensor(PyObject* object) {
  const Library* const torch = library();
  return torch &&
         PyObject_TypeCheck(object, reinterpret_cast<PyTypeObject*>(torch->tensor_type.get()));
}

bool is_special_tensor(PyObject* object) {
  PyObject* const type = reinterpret_cast<PyObject*>(Py_TYPE(object));
  return is_tensor(object) && type != library()->tensor_type && type != library()->parameter_type;
}

bool read_plain_tensor(PyObject* object, bool writes, Array& array) {
  const Library* const torch = library();
  PyObject* const type = reinterpret_cast<PyObject*>(Py_TYPE(object));
  if (!torch || !torch->exchange || (type != torch->tensor_type && type != torch->parameter_type)) {
    return false;
  }
  refuse_tracing(*torch);
  if (is_unusual(*torch, object, writes)) return false;
  dlpack::Tensor tensor;
  if (torch->exchange->describe(object, &tensor)) return PyErr_Clear(), false;
  const bool on_gpu = tensor.device_type == dlpack::cuda;
  if (!has_memory(object, tensor) || element_of(tensor) == opaque ||
      !(on_gpu || tensor.device_type == dlpack::cpu)) {
    return false;
  }
  read_dlpack(tensor, array);
  array.owner = array.tensor = Ref::share(object);
  if (on_gpu) queue_on_current_stream(*torch, tensor.device_id, array);
  return true;
}

bool make_plain_tensor(int gpu, Array& fresh) {
  const Library* const torch = library();
  if (!torch || !torch->exchange || !torch->empty_on_gpu || fresh.element == opaque ||
      !torch->dtypes[int(fresh.element)] || !has_cuda(*torch) ||
      (gpu >= 0 && gpu != as_i64(call(torch->current_gpu)))) {
    return false;
  }
  refuse_tracing(*torch);
  const Ref shape = to_python(fresh.shape), strides = to_python(c_strides(fresh.shape, 1));
  const Ref made = Ref::own_or_null(PyObject_CallFunctionObjArgs(
      torch->empty_on_gpu, shape.get(), strides.get(), torch->dtypes[int(fresh.element)].get(),
      nullptr));
  dlpack::Tensor tensor;
  if (!made || torch->exchange->describe(made, &tensor)) return PyErr_Clear(), false;
  read_dlpack(tensor, fresh);
  fresh.owner = fresh.tensor = made;
  queue_on_current_stream(*torch, tensor.device_id, fresh);
  return true;
}

void mark_written(PyObject* tensor) {
  const Library* const torch = library();
  torch->exchange ? call(torch->increment_version, tuple(tensor))
                  : call(hooks.mark_written, tensor);
}

CudaStream current_stream(int gpu) {
  const Library* const torch = library();
  if (!torch || !torch->raw_stream || !has_cuda(*torch)) return no_cuda_stream;
  const CudaStream stream = as_u64(call(torch->raw_stream, gpu));
  return stream ? stream : legacy_stream;
}

}  // namespace native::bind::pytorch
