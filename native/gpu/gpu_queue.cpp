#include "gpu_queue.h"

#include <chrono>
#include <thread>

#include "cpu/host_queue.h"
#include "strided.h"

namespace native::gpu {
namespace {

// Copies the elements in C order, and each once if the view repeats it.
char* pack(const View& view, int axis, const char* from, char* to) {
  const u64 size = view.itemsize;
  if (axis == view.shape.size()) return static_cast<char*>(std::memcpy(to, from, size)) + size;
  const i64 stride = view.strides[axis], length = stride ? view.shape[axis] : 1;
  if (axis + 1 == view.shape.size() && stride == view.itemsize) {
    return static_cast<char*>(std::memcpy(to, from, length * size)) + length * size;
  }
  for (i64 i = 0; i < length; ++i) to = pack(view, axis + 1, from + i * stride, to);
  return to;
}

}  // namespace

GpuQueue::GpuQueue(const Embedder& embedder, Home home, bool may_stay, CudaStream cuda_stream,
                   bool may_replay)
    : Queue(true, embedder), context(home, may_stay), cuda_stream(cuda_stream),
      is_captured(is_capturing(cuda_stream)), may_replay_(may_replay) {
  if (is_captured && (!may_replay || cuda_stream == legacy_stream)) refuse_capture(cuda_stream);
  if (cuda_stream <= per_thread_stream) return;
  Handle owner;
  check(cu.StreamGetCtx(cuda_stream, &owner));
  if (owner != context->handle) {
    fail(Error::value, "stream belongs to another GPU or CUDA context than the result");
  }
}

GpuQueue::~GpuQueue() {
  try {
    close();
  } catch (const Error&) {
    // The call has failed already, and says why.
  }
}

void GpuQueue::refuse_capture(CudaStream other) const {
  if (!is_capturing(other)) return;
  if (may_replay_) {
    fail(Error::device, "a CUDA graph is being captured on another stream than this call's: pass "
                        "that library's array as out=, or use like= or stream=");
  }
  fail(Error::device, "a draw cannot be captured in a CUDA graph: each replay would repeat its "
                      "values. A GeneratorArray's draw can");
}

void GpuQueue::refuse_in_graph(const char* deed, const char* cure) const {
  if (is_captured) fail(Error::device, "a CUDA graph cannot ", deed, ": ", cure);
}

Block GpuQueue::allocate(u64 bytes) {
  if (!is_captured) return context->pool.allocate(bytes, cuda_stream, embedder);
  Block block;  // the pool would lend it again while the graph still uses it
  check(cu.MemAllocAsync(&block.address, std::max<u64>(bytes, 1), cuda_stream));
  of_graph_.push_back(block.address);
  return block;
}

void GpuQueue::join(const View& array, bool is_located) {
  if (array.element != opaque && !array.is_aligned(array.itemsize)) {
    fail(Error::value, "a GPU array is not aligned to the size of its elements");
  }
  if (!is_located && array.count()) {
    const Home home = locate("an argument", array.address);
    if (home.gpu != context->gpu || (home.context && home.context != context->handle)) {
      fail(Error::value, "an argument is on another GPU or CUDA context than the result");
    }
  }
  if (is_captured) {  // it can wait only for a stream of the same capture
    if (array.cuda_stream > legacy_stream && is_capturing(array.cuda_stream)) {
      follow(array.cuda_stream);
    }
    return;
  }
  context->ordering.drop_finished();
  if (array.cuda_stream) follow(array.cuda_stream);
  if (array.on_legacy_too && cuda_stream != legacy_stream && !is_blocking(cuda_stream)) {
    follow(legacy_stream);
  }
}

void GpuQueue::follow(CudaStream other) {
  if (other == cuda_stream) return;
  if (!is_captured) refuse_capture(other);
  context->ordering.wait(cuda_stream, other);
  precede(other);
}

void GpuQueue::precede(CudaStream other) {
  if (!std::count(followers_.begin(), followers_.end(), other)) followers_.push_back(other);
}

void GpuQueue::close() {
  for (u64 address : std::exchange(of_graph_, {})) check(cu.MemFreeAsync(address, cuda_stream));
  for (CudaStream other : std::exchange(followers_, {})) context->ordering.wait(other, cuda_stream);
  if (!held_.empty()) context->ordering.hold(std::exchange(held_, {}), cuda_stream);
}

void GpuQueue::launch(const Kernel& kernel, u64 blocks, u32 threads, const void* argument) {
  const Handle function = context->function(kernel, embedder);
  const Unlocked unlocked(embedder);  // a full queue makes a launch wait
  gpu::launch(function, blocks, threads, argument, cuda_stream);
}

void GpuQueue::synchronize() {
  const BesideCaptures beside_captures;
  cpu::Attentive pause(embedder);
  for (; is_slow_ && cu.StreamQuery(cuda_stream) == not_ready; pause()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  check(cu.StreamSynchronize(cuda_stream));
}

u64 GpuQueue::scratch(u64 bytes) { return scratch_.emplace_back(allocate(bytes)).address; }

u64 GpuQueue::counters(u64 bytes, u64 more_bytes) {
  const u64 all = bytes + more_bytes;
  const Block& block = scratch_.emplace_back(
      is_captured ? allocate(all) : context->counters.allocate(all, cuda_stream, embedder));
  if (block.is_new) zero(block.address, bytes);
  return block.address;
}

const View& GpuQueue::resident(const View& view) {
  if (view.on_gpu || !view.count()) return view;
  refuse_in_graph("read an array on the host", "move it to the GPU before the capture");
  View& copy = uploads_.emplace_front(view);
  u64 bytes = view.itemsize;
  for (int axis = view.shape.size(); axis--;) {
    if (!view.strides[axis]) continue;
    copy.strides[axis] = bytes;
    bytes *= view.shape[axis];
  }
  // Always through a copy: the driver would read pinned memory after the call has returned.
  const cpu::HostMemory packed = cpu::allocate(bytes);
  copy.address = scratch(bytes);
  copy.on_gpu = true;
  const BesideCaptures beside_captures;
  const Unlocked unlocked(embedder);
  pack(view, 0, reinterpret_cast<const char*>(view.address), static_cast<char*>(packed.get()));
  check(cu.MemcpyHtoDAsync(copy.address, packed.get(), bytes, cuda_stream));
  return copy;
}

void GpuQueue::download(void* to, u64 from, u64 bytes) {
  refuse_in_graph("wait for a check", "pass check=False");
  if (is_slow_) synchronize();
  const BesideCaptures beside_captures;
  const Unlocked unlocked(embedder);
  check(cu.MemcpyDtoHAsync(to, from, bytes, cuda_stream));
  check(cu.StreamSynchronize(cuda_stream));
}

void GpuQueue::fill(const Request& request, const Origin& origin) {
  fill(request, origin, Pointers(request));
}

void GpuQueue::fill(const Request& request, const Origin& origin, const Pointers& pointers) {
  Plan plan(request, Plan::to_fill, Plan::memory_order);
  if (fill_strided(*this, plan, origin, pointers)) return;
  choose_kernel(plan, origin, pointers, *context, embedder);
  const Unlocked unlocked(embedder);
  run(plan, origin, pointers, cuda_stream);
}

}  // namespace native::gpu
