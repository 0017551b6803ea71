// Finds the quickest of a few launches that do the same work, by timing one in each call that asks
// for that work. No call waits for a time, or does the work twice.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "driver.h"

namespace native::gpu {

// Times the work that goes onto a stream between its two events.
struct Stopwatch {
  Handle start = nullptr, stop = nullptr;
  u64 ticket = 0;
};

// A context has a few, and lends them in turn, so nobody has to give one back.
class Stopwatches {
 public:
  Stopwatch lend();

  // Nothing if the work is not done yet, and infinity if the watch has been lent again.
  std::optional<float> milliseconds(const Stopwatch& watch);

 private:
  std::mutex lock_;
  Stopwatch watches_[512];
  u64 lent_ = 0;
};

// Each entrant is timed once. The quickest few and the favourite, which is entrant 0, then go on to
// a final, and are judged by their medians: other work may disturb one time, and a cut whose tiles
// share sectors is slow in some fills and not in others.
class Contest {
 public:
  struct Turn {
    size_t entrant;
    std::optional<Stopwatch> watch;
  };

  // The count of entrants is final from the second turn on.
  Turn next(Stopwatches& stopwatches, size_t entrants);

  size_t leader() const { return winner_.value_or(0); }

 private:
  static constexpr size_t rivals_in_final = 2, heats = 3;

  void choose_finalists();
  size_t quickest_finalist() const;

  std::vector<Stopwatch> watches_;  // of each timed turn
  std::vector<float> times_;        // of the first few of those
  std::vector<size_t> finalists_;
  std::optional<size_t> winner_;
};

}  // namespace native::gpu
