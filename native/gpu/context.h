// What hashrand keeps for each CUDA context, and which context a call uses.
#pragma once

#include "contest.h"
#include "kernels.h"
#include "pool.h"

namespace native::gpu {

inline constexpr int any_gpu = -1;

class Context {
 public:
  const Handle handle;
  const u64 id;  // unlike the handle, it is never used again
  const int gpu, architecture, processors, shared_bytes;  // the last is for a thread block
  const double memory_speed;  // in bytes a second, at most
  Ordering ordering;
  Stopwatches stopwatches;
  Pool pool, counters;  // see GpuQueue::counters

  // It must be current.
  Context(Handle handle, u64 id, int gpu);

  bool is_primary() const;

  // Compiled and loaded at its first use.
  Handle function(const Kernel& kernel, const Embedder& embedder);
  Handle loaded(const Kernel& kernel);  // or null

  // For kernels that one call needs, which then compile side by side. The slowest should be first.
  void load(const std::vector<Kernel>& kernels, const Embedder& embedder);
  void load(std::initializer_list<Kernel> kernels, const Embedder& embedder);

  // A verdict is clear when it is taken, and must be when it is given back.
  hashrand::Verdict take_verdict(const Embedder& embedder, CudaStream cuda_stream);
  void give_back(const hashrand::Verdict& verdict);

 private:
  std::mutex lock_;
  std::unordered_map<Kernel, Handle, Kernel::Hash> functions_;
  std::vector<hashrand::Verdict> verdicts_;
};

// The thread's, or null.
Context* current_context();

// A pointer's GPU, and its context or null if it belongs to none.
struct Home {
  int gpu = any_gpu;
  Handle context = nullptr;
};
Home locate(const char* name, u64 address);
Home home_of(CudaStream cuda_stream);

// Makes a context current while it lives: `home`'s, else the thread's if that is on the GPU asked
// for, else the primary one. A thread that had none keeps GPU 0's, as it would with CUDA's runtime.
// It keeps another only if it `may_stay`: that would be the default device of PyTorch and CuPy.
class Entered {
 public:
  explicit Entered(Home home, bool may_stay = false);
  Entered(const Entered&) = delete;
  ~Entered();

  Context* operator->() const { return context_; }
  Context& operator*() const { return *context_; }
  bool is_borrowed() const { return is_borrowed_; }

 private:
  Context* context_;
  bool is_borrowed_ = false;
};

// Empties the pools of the current context and of the primary ones, and returns their size.
u64 release_memory(const Embedder& embedder);

}  // namespace native::gpu
