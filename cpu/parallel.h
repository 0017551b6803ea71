// Runs work on several threads with the GIL released, in the default floating-point mode.
#pragma once

#include "binding.h"

#include <atomic>
#include <cfenv>
#include <chrono>
#include <thread>
#include <vector>

namespace native {

// Other libraries leave threads flushing denormals or rounding upward.
class DefaultFloatMode {
#if defined(__x86_64__)
 public:
  DefaultFloatMode() { __builtin_ia32_ldmxcsr(0x1f80); }
  ~DefaultFloatMode() { __builtin_ia32_ldmxcsr(saved_); }

 private:
  unsigned saved_ = __builtin_ia32_stmxcsr();
#else
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

// Calls work(begin, end) on pieces of [0, count), each `grain` long. Threads start with the call
// and end with it, so a fork finds none. Returns false, with a Python error set, if a signal
// handler raised or `work` ran out of memory.
template <class Work> bool parallel_for(u64 count, u64 grain, u64 threads, Work work) {
  using Clock = std::chrono::steady_clock;
  const u64 pieces = count / grain + (count % grain != 0);
  std::atomic<u64> next{0};
  std::atomic<bool> out_of_memory{false};
  auto run_piece = [&] {
    const u64 piece = next++;
    if (piece >= pieces) return false;
    DefaultFloatMode mode;
    try {
      work(piece * grain, piece + 1 == pieces ? count : (piece + 1) * grain);
    } catch (const std::bad_alloc&) {
      out_of_memory = true;
      next = pieces;
    }
    return true;
  };

  bool interrupted = false;
  PyThreadState* python = PyEval_SaveThread();
  std::vector<std::thread> helpers;
  try {
    while (helpers.size() + 1 < threads && helpers.size() + 1 < pieces) {
      helpers.emplace_back([&] { while (run_piece()) {} });
    }
  } catch (const std::exception&) {
    // The threads that did start do the work.
  }
  for (auto checked = Clock::now(); run_piece();) {
    if (pieces == 1 || Clock::now() - checked < std::chrono::milliseconds(100)) continue;
    PyEval_RestoreThread(python);
    interrupted = PyErr_CheckSignals() < 0;
    python = PyEval_SaveThread();
    if (interrupted) next = pieces;
    checked = Clock::now();
  }
  for (std::thread& helper : helpers) helper.join();
  PyEval_RestoreThread(python);
  if (out_of_memory && !interrupted) PyErr_NoMemory();
  return !interrupted && !out_of_memory;
}

}  // namespace native
