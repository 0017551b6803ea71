// Runs work on several threads, in the default floating-point mode.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <vector>

#include "core/embedder.h"
#include "core/float_mode.h"
#include "hashrand/config.h"
#include "isa.h"

namespace native::cpu {

using hashrand::DefaultFloatMode;

// Lets other threads run while it lives, and answers signals ten times a second if it is called.
class Attentive : public Pause {
 public:
  explicit Attentive(const Embedder& embedder) : unlocked_(embedder) {}

  void operator()() override {
    if (Clock::now() - checked_ < std::chrono::milliseconds(100)) return;
    unlocked_.check_signals();
    checked_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Unlocked unlocked_;
  Clock::time_point checked_ = Clock::now();
};

struct Workers {
  const Embedder& embedder;
  u64 threads;  // 0 for work so brief that no other thread need run meanwhile

  // Calls work(begin, end) on pieces of [0, count), each `grain` long. Threads start with the call
  // and end with it, so a fork finds none.
  template <class Work> void share(u64 count, u64 grain, Work work) const {
    if (threads || count > grain) return share_widely(count, grain, work);
    DefaultFloatMode mode;
    if (count) work(0, count);
  }

 private:
  template <class Work> HASHRAND_COLD void share_widely(u64 count, u64 grain, Work work) const {
    const u64 pieces = count / grain + (count % grain != 0);
    std::atomic<u64> next{0};
    std::atomic_flag has_failed = ATOMIC_FLAG_INIT;
    std::exception_ptr failure;
    const auto run_pieces = [&](Pause* pause) {
      try {
        for (u64 piece; (piece = next++) < pieces;) {
          if (pause) (*pause)();
          DefaultFloatMode mode;
          work(piece * grain, piece + 1 == pieces ? count : (piece + 1) * grain);
        }
      } catch (...) {
        next = pieces;
        if (!has_failed.test_and_set()) failure = std::current_exception();
      }
    };

    Attentive pause(embedder);
    std::vector<std::thread> helpers;
    try {
      while (helpers.size() + 1 < std::min(threads, pieces)) {
        helpers.emplace_back(run_pieces, nullptr);
      }
    } catch (const std::exception&) {
      // The threads that did start do the work.
    }
    run_pieces(&pause);
    for (std::thread& helper : helpers) helper.join();
    if (failure) std::rethrow_exception(failure);
  }
};

}  // namespace native::cpu
