#include "call.h"

#include "hooks.h"
#include "pytorch.h"

namespace native::bind {
namespace {

// An array of generators has one more frame of Python below the method.
const PythonEmbedder under_states(3);

// A Device of hashrand/_runtime/placement.py.
Device as_device(PyObject* device) {
  PyObject* const gpu = item(device, 2);
  return {item(device, 1) == Py_True, gpu == Py_None ? gpu::any_gpu : int(as_i64(gpu))};
}

std::shared_ptr<void> keeping(PyObject* owner) {
  return {Py_NewRef(owner), [](void* object) {
            const HoldingGil holding;  // one of XLA's threads may be the one to drop it
            Py_DECREF(static_cast<PyObject*>(object));
          }};
}

CudaStream cupy_stream() {
  static PyObject* get_current;
  if (!get_current) {
    PyObject* const module = PyDict_GetItem(PyImport_GetModuleDict(), NAME("cupy.cuda"));
    if (module) get_current = optional_attribute(module, NAME("get_current_stream")).release();
    if (!get_current) return no_cuda_stream;
  }
  return as_u64(attribute(call(get_current), NAME("ptr")));
}

// Whether a library is loaded that takes the thread's context for its default device.
bool shares_the_runtime() {
  PyObject* const modules = PyImport_GetModuleDict();
  return PyDict_GetItem(modules, NAME("torch")) || PyDict_GetItem(modules, NAME("cupy"));
}

// The thread may be recording a graph on a stream that this call was not given.
void refuse_other_captures(const gpu::GpuQueue& queue, bool has_joined_pytorchs) {
  const CudaStream pytorchs =
      has_joined_pytorchs ? no_cuda_stream : pytorch::current_stream(queue.context->gpu);
  for (CudaStream other : {pytorchs, cupy_stream()}) {
    if (other > legacy_stream && other != queue.cuda_stream) queue.refuse_capture(other);
  }
}

void check_size(const Array& fresh) {
  Count bytes = std::max<i64>(fresh.itemsize, 0);
  for (i64 length : fresh.shape) {
    if ((bytes *= std::max<i64>(length, 1)) >> 63) {
      fail(Error::value, "size ", fresh.shape, " is too large: an array must be under 2**63 bytes");
    }
  }
}

[[noreturn]] void refuse_size(const Array& fresh, const std::string& why) {
  fail(Error::memory, "no room for a result of size ", fresh.shape, ": ", why);
}

template <class Allocate> void naming_the_size(const Array& fresh, Allocate allocate) {
  try {
    allocate();
  } catch (const Error& error) {
    error.kind == Error::memory ? refuse_size(fresh, error.message) : throw;
  } catch (const PythonError&) {
    if (!PyErr_ExceptionMatches(PyExc_MemoryError)) throw;
    refuse_size(fresh, take_error_message());
  }
}

// False if the library has no such array.
bool make_like(const Placement& placement, Device device, Array& fresh) {
  if (placement.makes_tensors && device.on_gpu && pytorch::make_plain_tensor(device.gpu, fresh)) {
    return true;
  }
  PyObject* const dtype =
      fresh.element == opaque ? fresh.dtype.get() : item(hooks.dtypes, int(fresh.element));
  Ref made;
  naming_the_size(fresh, [&] {
    made = call(placement.make, fresh.shape, dtype, device.on_gpu ? to_python(device.gpu) : none());
  });
  if (made == Py_None) return false;
  read_array("the result", made, false, fresh);
  fresh.owner = made;
  return true;
}

}  // namespace

Placement::Placement(PyObject* object) : object_(Ref::share(object)) {
  const Ref device = attribute(object, NAME("device"));
  given_ = as_device(device);
  defaults_ = item(device, 0) == Py_None ? attribute(object, NAME("defaults")).get() : nullptr;
  make = attribute(object, NAME("make"));
  allocator = attribute(object, NAME("allocator"));
  makes_tensors = checked(
      PyObject_RichCompareBool(attribute(object, NAME("like")), NAME("torch"), Py_EQ));
}

Device Placement::resolved() const {
  if (!defaults_) return given_;
  const char* const variable = std::getenv("HASHRAND_DEVICE");
  const Ref setting = variable ? own(PyUnicode_DecodeFSDefault(variable)) : none();
  if (PyObject* const known = PyDict_GetItem(defaults_, setting)) return as_device(known);
  return as_device(call(attribute(object_, NAME("default_for")), setting));
}

void start_gpu() {
  if (!gpu::has_started()) call(hooks.start_gpu);
  gpu::start();
}

Call::Call(const Placement& placement, PyObject* stream, const Array* home,
           const Array* const* inputs, int input_count, Array* fresh, bool may_replay,
           const Array* states) {
  if (states && home && home->on_gpu != states->on_gpu) {
    fail(Error::value, "the generators' states are on the ", states->on_gpu ? "GPU" : "CPU",
         ", but out is on the ", home->on_gpu ? "GPU" : "CPU");
  }
  if (!home) home = states;
  const Embedder& embedder = states ? under_states : python;
  const Device device = home ? Device{home->on_gpu, placement.given().gpu} : placement.resolved();
  if (!device.on_gpu) {
    if (stream != Py_None) fail(Error::value, "stream must be None when the result is on the CPU");
    if (std::any_of(inputs, inputs + input_count,
                    [](const Array* input) { return input->on_gpu; })) {
      fail(Error::value, "an argument is on a GPU, but the result is on the CPU: move one of them");
    }
    host_.emplace(embedder, cpu::thread_setting());
    if (!fresh) return;
    check_size(*fresh);
    if (placement.make != Py_None && make_like(placement, device, *fresh)) return;
    naming_the_size(*fresh, [&] { allocate_on_host(*fresh); });
    return;
  }

  start_gpu();
  CudaStream cuda_stream =
      stream == Py_None ? no_cuda_stream : as_u64(call(hooks.stream_handle, stream));
  gpu::Home place = {device.gpu};
  const auto settle_at = [&](const Array& array) {
    if (!array.count()) return;
    place = gpu::locate("the array", array.address);
    if (device.gpu == gpu::any_gpu || device.gpu == place.gpu) return;
    fail(Error::value, "the array is on cuda:", place.gpu, ", not cuda:", device.gpu);
  };
  if (home) settle_at(*home);
  if (fresh) check_size(*fresh);
  // A library's new array is then filled as `out` would be.
  const bool is_made =
      fresh && placement.make != Py_None && make_like(placement, {true, place.gpu}, *fresh);
  if (is_made && (!home || home == states)) settle_at(*(home = fresh));

  PyObject* stream_owner = cuda_stream ? stream : nullptr;
  if (!cuda_stream && home && home->cuda_stream) {
    cuda_stream = home->cuda_stream, stream_owner = home->stream_owner;
  }
  // A program of PyCUDA's alone goes on to work in the context of its first array.
  const bool may_stay = place.gpu > 0 && fresh && !shares_the_runtime();
  gpu_.emplace(embedder, place, may_stay, cuda_stream ? cuda_stream : legacy_stream, may_replay);
  if (!gpu_->is_captured) refuse_other_captures(*gpu_, home && home->tensor);
  if (home) join(*home, true);
  if (states && states != home) join(*states, false);
  if (is_made && home != fresh) join(*fresh, false);
  for (int i = 0; i < input_count; ++i) {
    if (inputs[i]->on_gpu) join(*inputs[i], false);
  }
  if (fresh && !is_made) {
    naming_the_size(*fresh, [&] { allocate_on_gpu(placement, stream_owner, *fresh); });
  }
}

gpu::GpuQueue& Call::gpu() {
  if (!gpu_) fail(Error::type, "that needs a queue on a GPU");
  return *gpu_;
}

cpu::HostQueue& Call::host() {
  if (!host_) fail(Error::type, "that needs a queue on the CPU");
  return *host_;
}

void Call::join(const Array& array, bool is_located) {
  gpu_->join(array, is_located);
  if (!array.must_be_held) return;
  gpu_->refuse_in_graph("keep an array that came by DLPack", "use PyTorch's or CuPy's");
  gpu_->hold(keeping(array.owner));
}

void Call::allocate_on_gpu(const Placement& placement, PyObject* stream_owner, Array& fresh) {
  gpu::GpuQueue& queue = *gpu_;
  queue.refuse_in_graph("allocate a GPUArray", "pass out=, or use like=");
  const u64 count = fresh.count(), bytes = count * fresh.itemsize;
  // A result cannot name a stream that may be destroyed, or that means another in each thread.
  const bool names_stream = stream_owner && queue.cuda_stream != per_thread_stream;
  if (!names_stream && queue.cuda_stream != legacy_stream) queue.precede(legacy_stream);

  Ref memory;
  if (bytes && placement.allocator == Py_None) {
    memory = Boxed<gpu::Block>::make(queue.allocate(bytes));
    gpu::Block& block = Boxed<gpu::Block>::of(memory);
    if (!names_stream) block.user = gpu::legacy_user;
    fresh.address = block.address;
  }
  fresh.on_gpu = true;
  fresh.strides = c_strides(fresh.shape, fresh.itemsize);
  fresh.owner = call(hooks.new_gpu_array, fresh.shape, count,
                     fresh.dtype ? fresh.dtype.get() : numpy_dtype(fresh.element), memory,
                     names_stream ? queue.cuda_stream : legacy_stream, stream_owner,
                     queue.context.is_borrowed() ? none() : to_python(queue.context->id));
  if (placement.allocator == Py_None) return;

  queue.context->ordering.drop_finished();
  fresh.address = as_u64(call(hooks.allocate_with, fresh.owner, placement.allocator));
  if (queue.cuda_stream == legacy_stream) return;
  queue.context->ordering.wait(queue.cuda_stream, legacy_stream);  // PyCUDA's pool assumes that one
  queue.hold(keeping(fresh.owner));
}

}  // namespace native::bind
