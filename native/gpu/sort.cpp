// Plans and launches the sorts of cuda/kernels/sort_short.cuh and sort_long.cuh.
#include <cmath>

#include "core/tuning.h"
#include "gpu_queue.h"

namespace native::gpu {
namespace {

using hashrand::sort_capacity;
using hashrand::sort_threads;

constexpr u64 leaf_mean = 4096;  // eight standard deviations below the capacity
constexpr u64 tile_bytes = 64 * sort_threads;

u64 root_of(u64 number) { return u64(std::sqrt(double(number))); }

struct Buckets {
  u64 rounds, upper_ways, lower_ways = 1, upper_capacity = 0;

  Buckets(u64 length, u64 max_ways) : rounds(ceiling(length, leaf_mean * max_ways * max_ways)) {
    const u64 leaves = upper_ways = ceiling(length, leaf_mean * rounds);
    if (leaves <= max_ways && rounds == 1) return;
    upper_ways = root_of(leaves - 1) + 1;
    lower_ways = std::max<u64>(2, ceiling(leaves, upper_ways));
    const u64 mean = ceiling(length, rounds * upper_ways);
    upper_capacity = round_up(mean + 8 * root_of(mean) + 8, 32);
  }
};

}  // namespace

void GpuQueue::argsort(const Lines& lines, u64 out, int itemsize) {
  if (lines.length > sort_capacity) return sort_long(lines, out, itemsize);
  sort_values(lines, out, itemsize, 0);
}

void GpuQueue::sort_values(const Lines& lines, u64 out, int itemsize, u64 values) {
  const hashrand::ShortSort<char> sort = {lines.packed(), reinterpret_cast<char*>(out),
                                          reinterpret_cast<char*>(values)};
  launch(kernels::sort_short(lines.origin.engine, itemsize, lines.inner == 1).from(lines.origin),
         ceiling(sort.lines.count, sort_capacity / lines.length), sort_threads, &sort);
}

void GpuQueue::sort_long(const Lines& lines, u64 out, int out_size) {
  const auto [rounds, upper_ways, lower_ways, upper_capacity] =
      Buckets(lines.length, tuning.max_ways);
  const int item_size = lines.length <= tuning.max_narrow_length ? 4 : 8;
  const auto steps = kernels::sort_long(lines.origin.engine, item_size, out_size, lines.inner == 1);
  const auto own = [&](const Kernel& kernel) { return kernel.from(lines.origin); };
  context->load({own(steps.sort_leaves), own(steps.deal_first), own(steps.sort_after_overflow),
                 own(lower_ways > 1 ? steps.deal_again : steps.deal_first)},
                embedder);
  const u64 count = lines.outer * lines.inner, tile = tile_bytes / item_size;
  const u64 most_leaves = tuning.max_ways * tuning.max_ways;
  const u64 batch = std::clamp<u64>(most_leaves / (upper_ways * lower_ways), 1, count);
  const u64 buckets = batch * upper_ways, leaves = buckets * lower_ways;

  // One block holds the overflow flag and the counts, then both sets of buckets.
  const u64 count_bytes = round_up(4 * (1 + rounds * (buckets + leaves)), 256);
  const u64 upper_bytes = buckets * upper_capacity * item_size + tile_bytes;
  const u64 leaf_bytes = leaves * sort_capacity * item_size + tile_bytes;
  const Block block = allocate(count_bytes + upper_bytes + leaf_bytes);

  Unset<hashrand::LongSort<char, char>> sort;
  sort->lines = lines.packed();
  sort->out = reinterpret_cast<char*>(out);
  sort->overflowed = reinterpret_cast<u32*>(block.address);
  sort->upper_counts = sort->overflowed + 1;
  sort->upper_buckets = reinterpret_cast<char*>(block.address + count_bytes);
  sort->leaves = sort->upper_buckets + upper_bytes;
  sort->rounds = u32(rounds);
  sort->upper_ways = u32(upper_ways);
  sort->lower_ways = u32(lower_ways);
  sort->upper_capacity = u32(upper_capacity);

  const auto launch = [&](const Kernel& kernel, u64 blocks, u32 threads) {
    this->launch(own(kernel), blocks, threads, &sort);
  };
  for (sort->first_line = 0; sort->first_line < count; sort->first_line += batch) {
    const u64 here = std::min(batch, count - sort->first_line);
    zero(block.address, count_bytes);
    for (sort->round = 0; sort->round < rounds; ++sort->round) {
      sort->leaf_counts = sort->upper_counts + rounds * buckets + sort->round * leaves;
      sort->tiles = u32(ceiling(lines.length, tile));
      launch(steps.deal_first, here * sort->tiles, sort_threads);
      sort->tiles = u32(ceiling(upper_capacity, tile));
      if (lower_ways > 1) {
        launch(steps.deal_again, here * upper_ways * sort->tiles, sort_threads);
      }
      launch(steps.sort_leaves, here * upper_ways * lower_ways, sort_threads);
    }
    launch(steps.sort_after_overflow, here, 1024);
  }
}

}  // namespace native::gpu
