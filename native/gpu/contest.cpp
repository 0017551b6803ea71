#include "contest.h"

#include <algorithm>
#include <limits>
#include <numeric>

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
  if (turn < entrants) return {turn, watches_.emplace_back(stopwatches.lend())};
  if (finalists_.empty() && times_.size() == turn) choose_finalists();
  if (const size_t done = turn - entrants; done < (heats - 1) * finalists_.size()) {
    return {finalists_[done % finalists_.size()], watches_.emplace_back(stopwatches.lend())};
  }
  if (!winner_ && times_.size() == turn) winner_ = quickest_finalist();
  return {leader(), std::nullopt};
}

void Contest::choose_finalists() {
  finalists_.resize(times_.size());
  std::iota(finalists_.begin(), finalists_.end(), 0);
  const auto is_quicker = [&](size_t one, size_t other) { return times_[one] < times_[other]; };
  std::sort(finalists_.begin() + 1, finalists_.end(), is_quicker);
  finalists_.resize(std::min(finalists_.size(), 1 + rivals_in_final));
}

size_t Contest::quickest_finalist() const {
  const size_t count = finalists_.size(), final = times_.size() - (heats - 1) * count;
  std::vector<float> medians;
  for (size_t k = 0; k < count; ++k) {
    float own[heats] = {times_[finalists_[k]]};
    for (size_t heat = 1; heat < heats; ++heat) own[heat] = times_[final + (heat - 1) * count + k];
    std::sort(own, own + heats);
    medians.push_back(own[heats / 2]);
  }
  return finalists_[std::min_element(medians.begin(), medians.end()) - medians.begin()];
}

}  // namespace native::gpu
