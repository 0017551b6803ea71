// Plans and launches the kernels of cuda/kernels/pick_*.cuh.
#include "picks.h"

#include "core/tuning.h"
#include "kernels/pick_arguments.h"

namespace native::gpu {
namespace {

using hashrand::Parts;
using hashrand::pick_threads;
using hashrand::Race;

constexpr u64 small_race = 4096;

struct ShareKernels {
  Kernel sum, accumulate, make_guide, pick;

  ShareKernels(int engine, Storage storage)
      : sum(named("sum_weights").with({int(storage)})),
        accumulate(named("accumulate_weights").with({int(storage)})),
        make_guide(named("make_guide")),
        pick(named("pick_shares", engines[engine].cpp)) {}

  static Kernel named(const char* name, const char* type = nullptr) {
    return {name, "pick_shares", nullptr, {type}};
  }
};

Kernel swap_kernel(const char* name, int engine, u64 link_size) {
  return {name, "pick_swaps", nullptr, {engines[engine].cpp, link_size == 4 ? "u32" : "u64"}};
}

Kernel race_kernel(const char* name, const char* argument = nullptr) {
  return {name, "pick_race", nullptr, {argument}};
}

Kernel time_arrivals(int engine, Storage storage) {
  return race_kernel("time_arrivals", engines[engine].cpp).with({int(storage)});
}

// For a kernel that strides over its items, and whose threads have work to do before the first.
u64 lasting_blocks(const GpuQueue& queue, u64 threads) {
  return std::min<u64>(ceiling(threads, pick_threads), 16 * queue.context->processors);
}

}  // namespace

void sum_weights(GpuQueue& queue, const Picks& picks) {
  const Parts parts(picks.population);
  const hashrand::WeightSums sums = {picks.weights, parts, picks.tallies, nullptr};
  queue.launch(ShareKernels(0, picks.weights.storage).sum, parts.count, pick_threads, &sums);
}

void pick_by_shares(GpuQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  const ShareKernels steps(origin.engine, picks.weights.storage);
  const hashrand::Shares shares = new_shares(queue, picks);
  const hashrand::WeightSums sums = {picks.weights, Parts(picks.population), picks.tallies,
                                     shares.cumulative};
  queue.launch(steps.accumulate, sums.parts.count, pick_threads, &sums);
  if (shares.cells) {
    queue.launch(steps.make_guide, striding_blocks(*queue.context, shares.cells + 1), pick_threads,
                 &shares);
  }
  const hashrand::SharePicks picking = {origin.address(), shares, picks.count, out};
  queue.launch(steps.pick, lasting_blocks(queue, picks.count), pick_threads, &picking);
}

void pick_by_swaps(GpuQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  const u64 count = picks.count, link_size = count < tuning.max_narrow_length ? 4 : 8;
  const u64 slots = std::min(picks.population, count + 1);
  const u64 scale = slots < picks.population ? u64((Count(slots) << 64) / picks.population) : 0;
  char* const heads = scratch_for<char>(queue, (slots + count) * link_size);
  hashrand::Swaps<char> swaps = {origin.address().key, picks.population, count, scale, heads,
                                 heads + slots * link_size, out, 0, 0};
  queue.zero(u64(heads), (slots + count) * link_size);
  const auto launch = [&](const char* name, u64 swap_count) {
    const u64 blocks = ceiling(swap_count, hashrand::swaps_per_thread * pick_threads);
    queue.launch(swap_kernel(name, origin.engine, link_size), blocks, pick_threads, &swaps);
  };
  // Each window hashes the targets again, which soon costs more than the cache saves.
  swaps.window = ceiling(slots, std::min<u64>(8, ceiling(slots * link_size, tuning.swap_window)));
  for (; swaps.first_slot < slots; swaps.first_slot += swaps.window) {
    launch("list_swaps", scale ? count : std::min(count, swaps.first_slot + swaps.window));
  }
  launch("trace_swaps", count);
}

void pick_by_race(GpuQueue& queue, const Picks& picks, const Origin& origin, u64* out) {
  const u64 population = picks.population, tiles = ceiling(population, Race::tile);
  Race race = {origin.address().key, picks.weights, population, picks.count,
               hashrand::Course(population), scratch_for<u64>(queue, tiles * Race::tile),
               nullptr, nullptr, nullptr, nullptr, nullptr, out};
  const auto launch = [&](const Kernel& kernel, u64 blocks) {
    queue.launch(kernel, blocks, pick_threads, &race);
  };
  const Kernel timing = time_arrivals(origin.engine, picks.weights.storage);
  const u64 tile_blocks = lasting_blocks(queue, 32 * tiles);
  if (population <= small_race) {
    launch(timing, tile_blocks);
    return launch(race_kernel("rank_all_pairs"), ceiling(32 * population, pick_threads));
  }

  // Only the GPU learns how many candidates there are.
  const u64 slots = Race::slots_for(population);
  const u64 parts = std::min(Parts::most, ceiling(slots, Parts::unit));
  const u64 zeroed = sizeof(hashrand::Standings) / 8 + slots;
  u64* const words = scratch_for<u64>(queue, zeroed + parts + ceiling(tiles, 4));
  race.standings = reinterpret_cast<hashrand::Standings*>(words);
  race.slots = words + zeroed - slots;
  race.slot_sums = words + zeroed;
  race.first_bins = reinterpret_cast<hashrand::u16*>(race.slot_sums + parts);
  race.arrivals = scratch_for<hashrand::Arrival>(queue, population);
  queue.zero(u64(words), 8 * zeroed);
  const Kernel bins = race_kernel("sum_bins"), rank = race_kernel("rank_arrivals");
  const auto deal = [](const char* is_first) { return race_kernel("deal_arrivals", is_first); };
  const auto sum = [](const char* is_first) { return race_kernel("sum_slots", is_first); };
  queue.context->load({timing, bins, deal("true"), sum("true"), sum("false"), deal("false"), rank},
                      queue.embedder);
  launch(timing, tile_blocks);
  launch(bins, 1);
  launch(deal("true"), tile_blocks);
  launch(sum("true"), parts);
  launch(sum("false"), parts);
  launch(deal("false"), tile_blocks);
  const u64 likely = std::min(population, 2 * picks.count + (1 << 15));
  launch(rank, striding_blocks(*queue.context, likely));
}

std::vector<std::vector<Kernel>> kernels::pick_samples() {
  std::vector<Kernel> shares, swaps;
  std::vector<Kernel> race = {race_kernel("rank_all_pairs"), race_kernel("sum_bins"),
                              race_kernel("rank_arrivals")};
  for (const char* first : {"true", "false"}) {
    race.insert(race.end(), {race_kernel("deal_arrivals", first), race_kernel("sum_slots", first)});
  }
  for (int engine = 0; engine < engine_count; ++engine) {
    const Storage storage = engine ? Storage::bfloat16 : Storage::float64;
    const ShareKernels steps(engine, storage);
    shares.insert(shares.end(), {steps.sum, steps.accumulate, steps.pick});
    if (!engine) shares.push_back(steps.make_guide);
    race.push_back(time_arrivals(engine, storage));
    for (const char* name : {"list_swaps", "trace_swaps"}) {
      swaps.push_back(swap_kernel(name, engine, engine ? 8 : 4));
    }
  }
  return {shares, swaps, race};
}

}  // namespace native::gpu
