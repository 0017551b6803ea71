// Fills dense rows by id, if each is one aligned vector. Memory both reads and writes, which it
// does best in order, so a thread block takes only a few rows for each thread.
#pragma once

#include "mend.cuh"
#include "tile_arguments.h"

namespace hashrand {

// The four words of a stream from word `Lead` of a block on.
template <int Lead, class AnyStream>
__device__ __forceinline__ Block words_from(AnyStream stream, u64 block, u32 domain) {
  const Block pair[] = {stream.block(block, domain), stream.block(block + 1, domain)};
  Block words;
  HASHRAND_UNROLL
  for (int i = 0; i < 4; ++i) words.word[i] = pair[(Lead + i) / 4].word[(Lead + i) % 4];
  return words;
}

// `Indices` is the Storage of the ids. Every row starts `Lead` positions into a block.
template <class Engine, class S, class Out, int Indices, int Lead>
__global__ void __launch_bounds__(Picked::threads, Lead ? 3 : 5)
    fill_picked(const __grid_constant__ CutFill<Picked, S> fill) {
  constexpr u32 per_block = values_per_block<S>, slots = Picked::slots(Lead);
  static_assert(!Lead || per_block == 4);
  using Row = Vector<Out, per_block>;
  const Walk& walk = fill.walk;
  const Gather& gather = walk.gather;
  const StreamView<Engine> stream = {&walk.address.key};
  Row* const out = reinterpret_cast<Row*>(walk.out.data);

  // A spare slot repeats the last row.
  const auto row_of = [&](u32 k) {
    return min((blockIdx.x * slots + k) * Picked::threads + threadIdx.x, fill.cut.last_row);
  };
  const auto id_of = [&](u32 k) {
    const u64 offset = u64(row_of(k)) * size_of(Storage(Indices));
    return gather.indices.element(offset, Storage(Indices)).bits;
  };
  const auto block_of = [&](u64 id) {
    return fill.cut.first_block + Gather::position_of(id, gather.rows, fill.cut.blocks_per_row);
  };

  u64 ids[slots];
  HASHRAND_UNROLL
  for (u32 k = 0; k < slots; ++k) ids[k] = id_of(k);
  const auto lookup = SharedLookup<typename S::Table>::load();
  if (walk.gate.is_shut()) return;

  u32 rare_slots = 0;
  HASHRAND_UNROLL
  for (u32 k = 0; k < slots; ++k) {
    const Block block = words_from<Lead>(stream, block_of(ids[k]), S::domain);
    Row values;
    if (common_values(fill.sampler, block, 0, lookup, values.item)) rare_slots |= 1 << k;
    store_global(u64(out + row_of(k)), values);
  }

  asm volatile("" : : : "memory");  // what follows overwrites the stores above
  const Mender<Engine, S, Out, void> mender = {walk, fill.sampler};
  for (; rare_slots; rare_slots &= rare_slots - 1) {
    const u32 k = __ffs(rare_slots) - 1;
    const u64 position = block_of(id_of(k)) * per_block + Lead;
    HASHRAND_NO_UNROLL
    for (u32 v = 0; v < per_block; ++v) mender.store(u64(&out[row_of(k)].item[v]), position + v);
  }
}

}  // namespace hashrand
