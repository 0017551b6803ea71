#include "picks.h"

#include <cstring>
#include <numeric>

#include "hashrand/shuffle/swap_target.h"
#include "pick_loops.h"

namespace native::cpu {
namespace {

using namespace picking;
using hashrand::F64;
using hashrand::Parts;
using hashrand::Tally;

template <class Work> void for_each_part(HostQueue& queue, const Parts& parts, Work work) {
  queue.workers_for(parts.items).share(parts.count, 32, [&](u64 begin, u64 end) {
    for (u64 part = begin; part < end; ++part) work(part);
  });
}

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
      const bool is_narrow = hashrand::Integers(begin, population - begin).is_narrow();
      is_narrow ? stream.hash<hashrand::NarrowIntegers>(begin, count)
                : stream.hash<hashrand::WideIntegers>(begin, count);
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

}  // namespace native::cpu
