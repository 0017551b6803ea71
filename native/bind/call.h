// One call's queue, chosen from its arguments, and its new result.
#pragma once

#include "array.h"
#include "cpu/host_queue.h"
#include "gpu/gpu_queue.h"
#include "hooks.h"
#include "maybe.h"

namespace native::bind {

struct Device {
  bool on_gpu;
  int gpu;
};

// A Placement of hashrand/_runtime/placement.py: where new arrays go, and whose they are.
class Placement {
 public:
  explicit Placement(PyObject* object);

  PyObject* object() const { return object_; }

  // As it was given, and as it is for a new array now.
  Device given() const { return given_; }
  Device resolved() const;

  // They are None unless they were asked for. The object keeps them alive.
  PyObject *make, *allocator;
  bool makes_tensors;

 private:
  Ref object_;
  PyObject* defaults_;  // null unless the device is left to HASHRAND_DEVICE
  Device given_;
};

// Refuses a GPU that cannot be used, with the cure.
void start_gpu();

class Call {
 public:
  // `home`, an array to be written or shuffled, decides the device by itself. `fresh` is null, or
  // has the shape and dtype of a new array, which becomes its owner.
  // Work that takes no position on the host `may_replay` in a CUDA graph. `states`, those of an
  // array of generators, decide the device too.
  Call(const Placement& placement, PyObject* stream, const Array* home,
       const Array* const* inputs, int input_count, Array* fresh, bool may_replay = false,
       const Array* states = nullptr);

  // On one CPU thread.
  Call() { host_.emplace(python, 1); }

  Queue& queue() { return gpu_ ? static_cast<Queue&>(*gpu_) : *host_; }
  gpu::GpuQueue& gpu();
  cpu::HostQueue& host();

  void close() {
    if (gpu_) gpu_->close();
  }

 private:
  void join(const Array& array, bool is_located);
  void allocate_on_gpu(const Placement& placement, PyObject* stream_owner, Array& fresh);

  Maybe<cpu::HostQueue> host_;
  Maybe<gpu::GpuQueue> gpu_;
};

// Of a Queue that Python has opened.
Call& call_of(PyObject* queue);

}  // namespace native::bind
