#include "picks.h"

#include <cstring>
#include <mutex>
#include <numeric>

#include "catalogue.h"
#include "hashrand/shuffle/race.h"
#include "hashrand/shuffle/swap_target.h"

namespace native::cpu {
namespace {

using hashrand::Arrival;
using hashrand::Course;
using hashrand::F64;
using hashrand::Parts;
using hashrand::Tally;

constexpr u64 grain = 1 << 16;
constexpr u64 tile = 256;  // so many accesses at random are begun before the first is needed
constexpr u64 small_race = 128;

// Calls visit(i, weight) for each i in [begin, end).
template <class Visit>
void for_each_weight(const hashrand::Weights weights, u64 begin, u64 end, Visit visit) {
  if (weights.storage == Storage::float64) {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, Storage::float64));
  } else if (weights.storage == Storage::float32) {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, Storage::float32));
  } else {
    for (u64 i = begin; i < end; ++i) visit(i, weights.at(i, weights.storage));
  }
}

template <class Work> void for_each_part(HostQueue& queue, const Parts& parts, Work work) {
  queue.workers_for(parts.items).share(parts.count, 32, [&](u64 begin, u64 end) {
    for (u64 part = begin; part < end; ++part) work(part);
  });
}

// Fills 8-byte values from the origin on.
void fill(HostQueue& queue, Request& request, const Origin& origin, u64* values, u64 count) {
  const View out(u64(values), {i64(count)}, request.dtype, false);
  request.shape = out.shape;
  request.out = &out;
  prepare(request);
  queue.fill(request, origin);
}

// Takes turns in order, on this thread, and answers signals between them.
template <class Work> void in_order(HostQueue& queue, u64 count, Work work) {
  const Workers alone = {queue.embedder, std::min<u64>(queue.workers_for(count).threads, 1)};
  alone.share(count, grain, work);
}

// A stream that has hashed the words of a tile of swaps in one run.
struct TileStream {
  const int engine;
  const hashrand::Key key;
  u32 domain;
  u64 first;
  alignas(64) hashrand::Block blocks[tile / 2];

  explicit TileStream(const Origin& origin) : engine(origin.engine), key(origin.address().key) {}

  void hash(u64 swap, u64 count, u64 population) {
    const bool is_narrow = hashrand::Integers(swap, population - swap).is_narrow();
    domain = is_narrow ? hashrand::NarrowIntegers::domain : hashrand::WideIntegers::domain;
    const u64 per_block = is_narrow ? 4 : 2;
    first = swap / per_block;
    isa().samplers.hash(engine, &key, first, domain, u32((count - 1) / per_block + 1), blocks);
  }

  struct Handle {
    const TileStream* stream;

    hashrand::Block block(u64 n, u32 domain) const {
      if (domain == stream->domain) return stream->blocks[n - stream->first];
      return hash_one(stream->engine, stream->key, n, domain);
    }
  };
};

// Calls swap(i, target) for each swap in order, some time after it has fetched memory_of(target).
template <class MemoryOf, class Swap>
void for_each_swap(HostQueue& queue, const Picks& picks, const Origin& origin, MemoryOf memory_of,
                   Swap swap) {
  in_order(queue, picks.count, [&, population = picks.population](u64 begin, u64 end) {
    TileStream stream(origin);
    const TileStream::Handle handle = {&stream};
    u64 targets[tile];
    for (; begin < end; begin += tile) {
      const u64 count = std::min(tile, end - begin);
      stream.hash(begin, count, population);
      for (u64 i = 0; i < count; ++i) {
        targets[i] = hashrand::swap_target(handle, handle, begin + i, population);
        __builtin_prefetch(memory_of(targets[i]));
      }
      for (u64 i = 0; i < count; ++i) swap(begin + i, targets[i]);
    }
  });
}

void swap_in_array(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  u32* const items = scratch_for<u32>(queue, picks.population);
  queue.workers_for(picks.population).share(picks.population, 16 * grain, [&](u64 begin, u64 end) {
    std::iota(items + begin, items + end, u32(begin));
  });
  for_each_swap(queue, picks, origin, [=](u64 target) { return items + target; },
                [=](u64 i, u64 target) { out[i] = std::exchange(items[target], items[i]); });
}

// The first places are in `out`. Those of the others that a swap has changed are in a hash table.
template <class Word>
void swap_in_table(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  struct Entry { Word place, item; };  // place 0 is never here
  const auto entries_for = [](u64 swaps) { return 24 * swaps / sizeof(Entry); };
  const u64 count = picks.count, size = entries_for(count);
  Entry* const table = scratch_for<Entry>(queue, size);
  queue.workers_for(count).share(count, grain, [&](u64 begin, u64 end) {
    std::iota(out + begin, out + end, begin);
    std::fill(table + entries_for(begin), table + entries_for(end), Entry{});
  });
  const auto home_of = [=](u64 place) {
    return table + hashrand::multiply_high(place * 0x9E3779B97F4A7C15, size);
  };
  for_each_swap(queue, picks, origin, home_of, [=](u64 i, u64 target) {
    if (target < count) return std::swap(out[i], out[target]);
    Entry* entry = home_of(target);
    while (entry->place && entry->place != target) entry = ++entry == table + size ? table : entry;
    const u64 item = entry->place ? entry->item : target;
    *entry = {Word(target), Word(std::exchange(out[i], item))};
  });
}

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

}  // namespace

void sum_weights(HostQueue& queue, const Picks& picks) {
  const Parts parts(picks.population);
  for_each_part(queue, parts, [&](u64 part) {
    Tally total = {};
    for_each_weight(picks.weights, parts.begin(part), parts.end(part),
                    [&](u64, F64 weight) { total = total + Tally::of(weight); });
    picks.tallies[part] = total;
  });
}

void pick_by_shares(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  const hashrand::Shares shares = new_shares(queue, picks);
  const Parts parts(picks.population);
  u64 total = 0, before[Parts::most];
  for (u64 part = 0; part < parts.count; ++part) {
    total = Tally::add(before[part] = total, picks.tallies[part].sum);
  }
  if (!total) return std::fill(out, out + picks.count, picks.population - 1);
  for_each_part(queue, parts, [&](u64 part) {
    u64 sum = before[part];
    for_each_weight(picks.weights, parts.begin(part), parts.end(part), [&](u64 i, F64 weight) {
      shares.cumulative[i] = sum = Tally::add(sum, Tally::share_of(weight));
    });
  });
  const auto for_each = [&](u64 count, auto visit) {
    queue.workers_for(4 * count).share(count, grain / 4, [=](u64 begin, u64 end) {
      for (u64 i = begin; i < end; ++i) visit(i);
    });
  };
  if (shares.cells) for_each(shares.cells + 1, [=](u64 cell) { shares.find_start(cell); });

  static const Sampler &narrow = sampler_named("NarrowIntegers"),
                       &wide = sampler_named("WideIntegers");
  Request points;
  points.sampler = hashrand::Integers(0, total).is_narrow() ? &narrow : &wide;
  points.dtype = Storage::uint64;
  const Argument bounds[] = {u64(0), total, u64(false), u64(0), ~u64(0)};
  std::copy(std::begin(bounds), std::end(bounds), points.parameters);
  fill(queue, points, origin, out, picks.count);
  for_each(picks.count, [=](u64 i) { out[i] = shares.holder_of(out[i]); });
}

void pick_by_swaps(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  if (picks.population > u64(1) << 32) return swap_in_table<u64>(queue, picks, origin, out);
  const bool is_dense = picks.population / 6 < picks.count;
  (is_dense ? swap_in_array : swap_in_table<u32>)(queue, picks, origin, out);
}

void pick_by_race(HostQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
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
