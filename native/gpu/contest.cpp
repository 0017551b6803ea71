#include "contest.h"

#include <algorithm>
#include <limits>

namespace native::gpu {

Stopwatch Stopwatches::lend() {
  const std::lock_guard guard(lock_);
  Stopwatch& watch = watches_[++lent_ % std::size(watches_)];
  for (Handle* const event : {&watch.start, &watch.stop}) {
    if (!*event) check(cu.EventCreate(event, timed_event));
  }
  watch.ticket = lent_;
  return watch;
}

std::optional<float> Stopwatches::milliseconds(const Stopwatch& watch) {
  constexpr float lost = std::numeric_limits<float>::infinity();
  const std::lock_guard guard(lock_);
  if (lent_ - watch.ticket >= std::size(watches_)) return lost;
  const BesideCaptures beside_captures;
  float time = 0;
  const int status = cu.EventElapsedTime(&time, watch.start, watch.stop);
  if (status == not_ready) return std::nullopt;
  return status ? lost : time;
}

Contest::Turn Contest::next(Stopwatches& stopwatches, size_t entrants) {
  while (times_.size() < watches_.size()) {
    const std::optional<float> time = stopwatches.milliseconds(watches_[times_.size()]);
    if (!time) break;
    times_.push_back(*time);
  }
  const size_t turn = watches_.size();
  if (turn < heats * entrants) return {turn % entrants, watches_.emplace_back(stopwatches.lend())};
  if (!winner_ && times_.size() == turn) winner_ = quickest(entrants);
  return {winner_.value_or(0), std::nullopt};
}

size_t Contest::quickest(size_t entrants) const {
  const auto median = [&](size_t entrant) {
    float own[heats];
    for (size_t heat = 0; heat < heats; ++heat) own[heat] = times_[heat * entrants + entrant];
    std::sort(own, own + heats);
    return own[heats / 2];
  };
  size_t best = 0;
  for (size_t rival = 1; rival < entrants; ++rival) {
    if (median(rival) < median(best)) best = rival;
  }
  return best;
}

}  // namespace native::gpu
