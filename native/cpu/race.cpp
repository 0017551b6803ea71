// `choice` by weights without replacement, as hashrand/shuffle/race.h defines it.
#include "hashrand/shuffle/race.h"

#include <mutex>
#include <numeric>

#include "hashrand/samplers/continuous.h"
#include "pick_loops.h"

namespace native::cpu {
namespace {

using namespace picking;
using hashrand::Arrival;
using hashrand::Course;
using hashrand::F64;

constexpr u64 small_race = 128;
constexpr u64 sparse_race = 256;  // items for each pick

// Turns exponentials into times.
void time_arrivals(const Picks& picks, u64* times, u64 begin, u64 end) {
  for_each_weight(picks.weights, begin, end, [=](u64 i, F64 weight) {
    times[i] = Arrival::time_of(F64::from_bits(times[i]), weight);
  });
}

void run_small_race(const Picks& picks, u64* times, u64* out) {
  const DefaultFloatMode mode;
  Arrival arrivals[small_race];
  time_arrivals(picks, times, 0, picks.population);
  for (u64 i = 0; i < picks.population; ++i) arrivals[i] = {times[i], i};
  std::partial_sort(arrivals, arrivals + picks.count, arrivals + picks.population);
  for (u64 i = 0; i < picks.count; ++i) out[i] = arrivals[i].index;
}

class Race {
 public:
  Race(HostQueue& queue, const Picks& picks, u64* times)
      : queue_(queue), picks_(picks), course_(picks.population), times_(times) {}

  void run(u64* out) {
    count_by_bin();
    const u64 candidates = standings_.candidates;
    u64* const starts = scratch_for<u64>(queue_, candidates);
    Arrival* const arrivals = scratch_for<Arrival>(queue_, candidates);
    std::fill_n(starts, candidates, 0);
    for_each_tile(starts, [=](Arrival*, u64* slots, u64 count) {
      for (u64 i = 0; i < count; ++i) ++starts[slots[i]];
    });
    std::exclusive_scan(starts, starts + candidates, starts, u64(0));
    for_each_tile(starts, [=](Arrival* found, u64* slots, u64 count) {
      for (u64 i = 0; i < count; ++i) {
        slots[i] = starts[slots[i]]++;
        __builtin_prefetch(arrivals + slots[i]);
      }
      for (u64 i = 0; i < count; ++i) arrivals[slots[i]] = found[i];
    });
    in_order(queue_, candidates, [=](u64 begin, u64 end) {
      for (u64 i = begin; i < end; ++i) {
        const Arrival own = arrivals[i];
        Arrival* place = arrivals + i;
        for (; place > arrivals && own < place[-1]; --place) place[0] = place[-1];
        *place = own;
      }
    });
    for (u64 i = 0; i < picks_.count; ++i) out[i] = arrivals[i].index;
  }

 private:
  // Calls visit(arrivals, count) with those of each tile that may be in a bin up to `last_bin`.
  template <class Visit> void sift(u64 begin, u64 end, u64 last_bin, Visit visit) const {
    const u64 latest = Course::latest_time(last_bin);
    Arrival found[tile];
    for (; begin < end; begin += tile) {
      u64 indices[tile], count = 0;
      for (u64 i = begin; i < std::min(end, begin + tile); ++i) {
        indices[count] = i;
        count += times_[i] <= latest;
      }
      for (u64 i = 0; i < count; ++i) found[i] = {times_[indices[i]], indices[i]};
      visit(found, count);
    }
  }

  // The counts so far bound the last bin, so later pieces need not count past it.
  void count_by_bin() {
    std::mutex lock;
    std::atomic<u64> last_bin{Course::bins - 1};
    u64* const counts = standings_.before;
    queue_.workers_for(picks_.population).share(picks_.population, grain, [&](u64 begin, u64 end) {
      u32 own[Course::bins] = {};
      time_arrivals(picks_, times_, begin, end);
      sift(begin, end, last_bin, [&](const Arrival* found, u64 count) {
        for (u64 i = 0; i < count; ++i) ++own[Course::bin_of(course_.place_of(found[i]))];
      });
      const std::lock_guard guard(lock);
      for (u64 bin = 0, sum = 0; bin <= last_bin; ++bin) {
        if ((sum += counts[bin] += own[bin]) >= picks_.count) last_bin = bin;
      }
    });
    standings_.last_bin = last_bin;
    std::exclusive_scan(counts, counts + last_bin + 2, counts, u64(0));
    standings_.candidates = counts[last_bin + 1];
  }

  // Calls visit(candidates, their rough ranks, count), having fetched `slots` at those ranks.
  template <class Visit> void for_each_tile(const u64* slots, Visit visit) {
    in_order(queue_, picks_.population, [&](u64 begin, u64 end) {
      sift(begin, end, standings_.last_bin, [&](Arrival* found, u64 count) {
        u64 ranks[tile], kept = 0;
        for (u64 i = 0; i < count; ++i) {
          const u64 place = course_.place_of(found[i]);
          if (Course::bin_of(place) > standings_.last_bin) continue;
          __builtin_prefetch(slots + (ranks[kept] = standings_.rough_rank(place)));
          found[kept++] = found[i];
        }
        visit(found, ranks, kept);
      });
    });
  }

  HostQueue& queue_;
  const Picks& picks_;
  const Course course_;
  u64* const times_;
  hashrand::Standings standings_ = {};
};

// The first `count` of the arrivals that any thread reports.
class Leaders {
 public:
  Leaders(HostQueue& queue, u64 count)
      : count_(count), kept_(scratch_for<Arrival>(queue, 2 * count)) {}

  // Returns an arrival after which none need be reported.
  Arrival add(const Arrival* found, u64 count) {
    const std::lock_guard guard(lock_);
    for (u64 i = 0; i < count; ++i) {
      if (found[i] < last_) kept_[size_++] = found[i];
      if (size_ < 2 * count_) continue;
      std::nth_element(kept_, kept_ + count_ - 1, kept_ + size_);
      last_ = kept_[count_ - 1], size_ = count_;
    }
    return last_;
  }

  void write(u64* out) {
    std::sort(kept_, kept_ + size_);
    for (u64 i = 0; i < count_; ++i) out[i] = kept_[i].index;
  }

 private:
  const u64 count_;
  Arrival* const kept_;
  u64 size_ = 0;
  Arrival last_ = {Arrival::never, ~u64(0)};
  std::mutex lock_;
};

// Finds most items late without their logarithms, since -log(u) is at least 1 - u.
class Deadline {
 public:
  // The margin is far above any rounding. `never` gives NaN, for which nothing is late.
  explicit Deadline(u64 time)
      : scale_(F64::from_bits(std::max(time, Course::binade)) *
               (0x1.01p31 / Arrival::time_scale)) {}

  bool is_surely_missed(u64 word, F64 weight) const {
    return hashrand::to<F64>(hashrand::i32(~word >> 33)) > scale_ * weight;
  }

 private:
  F64 scale_;
};

void run_sparse_race(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  using Exponential = hashrand::Exponential<double>;
  Leaders leaders(queue, picks.count);
  queue.workers_for(picks.population).share(picks.population, grain, [&](u64 begin, u64 end) {
    const Exponential law(1);
    TileStream stream(origin);
    const u64* const words = reinterpret_cast<const u64*>(stream.blocks);
    Arrival found[tile], last = leaders.add(nullptr, 0);
    for (; begin < end; begin += tile) {
      const u64 length = std::min(tile, end - begin);
      stream.hash<Exponential>(begin, length);
      const Deadline deadline(last.time);
      u64 count = 0;
      for_each_weight(picks.weights, begin, begin + length, [&](u64 i, F64 weight) {
        if (deadline.is_surely_missed(words[i - begin], weight)) return;
        const F64 wait = weight > 0 ? value_at(law, TileStream::Handle{&stream}, i) : 0;
        found[count] = {Arrival::time_of(wait, weight), i};
        count += found[count] < last;
      });
      if (count) last = leaders.add(found, count);
    }
  });
  leaders.write(out);
}

}  // namespace

void pick_by_race(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  if (picks.count && picks.population / sparse_race >= picks.count + 16) {
    return run_sparse_race(queue, picks, origin, out);
  }
  static const Sampler& exponential = sampler_named("Exponential<double>");
  u64* const times = scratch_for<u64>(queue, picks.population);
  Request request;
  request.sampler = &exponential;
  request.dtype = Storage::float64;
  request.parameters[0] = 1.0;
  fill(queue, request, origin, times, picks.population);
  if (picks.population <= small_race) return run_small_race(picks, times, out);
  Race(queue, picks, times).run(out);
}

}  // namespace native::cpu
