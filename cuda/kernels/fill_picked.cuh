// Fills rows by id, if they are whole aligned vectors. Memory both reads and writes, which it does
// best in order, so a thread block takes only a few vectors for each thread.
#pragma once

#include "block_values.cuh"
#include "tile_arguments.h"

namespace hashrand {

// The four words of a stream from `position` on.
template <class AnyStream>
__device__ __forceinline__ Block words_from(AnyStream stream, u64 position, u32 domain) {
  const Block pair[] = {stream.block(position / 4, domain), stream.block(position / 4 + 1, domain)};
  u32 words[5];
  HASHRAND_UNROLL
  for (int i = 0; i < 5; ++i) {
    words[i] = position & 2 ? pair[(i + 2) / 4].word[(i + 2) % 4] : pair[i / 4].word[i % 4];
  }
  Block block;
  HASHRAND_UNROLL
  for (int i = 0; i < 4; ++i) block.word[i] = position & 1 ? words[i + 1] : words[i];
  return block;
}

// `Indices` is the Storage of the ids. Without `HasLeads`, every row starts a block.
template <class Engine, class S, class Out, int Indices, int HasLeads>
__global__ void __launch_bounds__(Picked::threads, 6)
    fill_picked(const __grid_constant__ CutFill<Picked, S> fill) {
  constexpr u32 per_block = values_per_block<S>, slots = Picked::slots;
  static_assert(!HasLeads || per_block == 4);
  const Walk& walk = fill.walk;
  const Gather& gather = walk.gather;
  const Picked& picked = fill.cut;
  const StreamView<Engine> stream = {&walk.address.key};

  // A spare slot repeats the last vector.
  struct Slot { u32 row, column; };
  const auto slot = [&](u32 k) {
    const u32 number = min((blockIdx.x * slots + k) * Picked::threads + threadIdx.x, picked.last);
    const u32 row = picked.per_row == 1 ? number : picked.by_row.quotient(number);
    return Slot{row, (number - row * picked.per_row) * per_block};
  };
  const auto id_of = [&](Slot own) {
    return gather.indices.element(own.row * gather.indices.strides[0], Storage(Indices)).bits;
  };
  const auto position_of = [&](Slot own, u64 id) {
    const u64 start = Gather::position_of(id, gather.rows, gather.positions_per_row);
    return walk.address.position + start + own.column;
  };
  const auto out_of = [&](Slot own) {
    return reinterpret_cast<Out*>(walk.out.data + own.row * walk.out.strides[0]) + own.column;
  };

  u64 ids[slots];
  HASHRAND_UNROLL
  for (u32 k = 0; k < slots; ++k) ids[k] = id_of(slot(k));
  const bool is_refused = walk.gate.is_shut();
  const auto lookup = SharedLookup<typename S::Table>::load();
  if (is_refused) return;

  u32 rare_slots = 0;
  HASHRAND_UNROLL
  for (u32 k = 0; k < slots; ++k) {
    const u64 position = position_of(slot(k), ids[k]);
    const Block block = HasLeads ? words_from(stream, position, S::domain)
                                 : stream.block(position / per_block, S::domain);
    Vector<Out, per_block> values;
    rare_slots |= u32(common_values(fill.sampler, block, 0, lookup, values.item)) << k;
    store_global(u64(out_of(slot(k))), values);
  }

  asm volatile("" : : : "memory");  // what follows overwrites the stores above
  for (; rare_slots; rare_slots &= rare_slots - 1) {
    const Slot own = slot(__ffs(rare_slots) - 1);
    const u64 position = position_of(own, id_of(own));
    HASHRAND_NO_UNROLL
    for (u32 v = 0; v < per_block; ++v) {
      out_of(own)[v] = narrow<Out>(value_at(fill.sampler, stream, position + v));
    }
  }
}

}  // namespace hashrand
