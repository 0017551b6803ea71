// Fills any layout from a per-block sampler with one hash for each block. A thread block hashes a
// tile in the order of its positions, and stores it in the order of memory.
#pragma once

#include "block_values.cuh"
#include "grid.cuh"
#include "tile_places.cuh"

namespace hashrand {

// Values wait in shared memory, a bank's width each at least.
template <class Out> using Cell = Choose<sizeof(Out) == 8, u64, u32>;

// `Indices` is the Storage of a gather's indices, or -1 if there is none. With `IsNear`, nearly
// every tile's counters share their upper word. With `IsRun`, a tile is one run of memory.
template <class Engine, class S, class Out, int Indices, int Slots, int Mode, int IsNear,
          int IsRun>
__global__ void __launch_bounds__(tile_threads, Mode == Tiles::direct || Slots < 4 ? 6 : 5)
    fill_tiles(const __grid_constant__ TiledFill<S> fill) {
  using Places = TilePlaces<values_per_block<S>, Mode>;
  constexpr bool is_direct = Mode == Tiles::direct, is_steady = Places::is_steady;
  constexpr int per_block = values_per_block<S>, threads = tile_threads;
  constexpr int elements = is_direct ? 0 : Slots * per_block;
  extern __shared__ uint4 vectors[];
  Cell<Out>* const cells = reinterpret_cast<Cell<Out>*>(vectors);
  __shared__ Corner corners[most_tile_rounds];

  const Tiles& tiles = fill.tiles;
  const bool is_refused = Indices >= 0 && tiles.gate.is_shut();  // the set-up hides the wait
  const StreamView<Engine> stream = {&tiles.address.key};
  u32 first = u32(u64(tiles.count) * blockIdx.x / gridDim.x), step = 1;
  u32 rounds = u32(u64(tiles.count) * (blockIdx.x + 1) / gridDim.x) - first;
  if (tiles.are_dealt) {
    first = blockIdx.x, step = gridDim.x, rounds = (tiles.count - 1 - first) / step + 1;
  }
  constexpr bool start_alike = is_direct || Indices >= 0;  // in all thread blocks
  const Places places = {
      tiles, u32(start_alike ? tiles.address.position : Places{tiles}.corner(first).position)};
  if (threadIdx.x < rounds) corners[threadIdx.x] = places.corner(first + step * threadIdx.x);

  Presence presence;
  typename Places::Element element[elements + 1];
  HASHRAND_UNROLL
  for (int i = 0; i < elements; ++i) {
    element[i] = places.element(threadIdx.x + i * threads, sizeof(Out));
    presence.add(i, !IsRun || element[i].exists, element[i].edges);
  }
  typename Places::Slot slots[Slots];
  u32 offsets[Slots];  // if near: in blocks from the tile's first if steady, else in positions
  HASHRAND_UNROLL
  for (int k = 0; k < Slots; ++k) {
    const auto& slot = slots[k] = places.slot(threadIdx.x + k * threads);
    presence.add(elements + k, slot.exists, slot.edges);
    offsets[k] = (u32(slot.position) + places.lead(0)) / (is_steady ? per_block : 1);
  }
  const auto lookup = SharedLookup<typename S::Table>::load();
  __syncthreads();
  if (is_refused) return;

  const auto position_of = [&](const Corner& corner, const auto& slot, bool is_present) {
    u64 position = corner.position + slot.position;
    if constexpr (Indices >= 0) {
      const Operand indices = {corner.indices};
      const u64 index = is_present ? indices.element(slot.index, Storage(Indices)).bits : 0;
      position += Gather::position_of(index, tiles.rows, tiles.positions_per_row);
    }
    return position;
  };

  // Rare inputs are mended after the loop, which then keeps its constants in registers.
  u64 rare_rounds = 0;
  u8 rare_slots[most_tile_rounds];
  HASHRAND_NO_UNROLL
  for (u32 round = 0; round < rounds; ++round) {
    const Corner& corner = corners[round];
    const u32 present = is_direct || Indices >= 0 ? presence.in(corner) >> elements : 0;
    const u64 start = corner.position, first_block = start / per_block, own_out = corner.out;
    u64 positions[Slots];
    HASHRAND_UNROLL
    for (int k = 0; k < Slots; ++k) positions[k] = position_of(corner, slots[k], present >> k & 1);
    if (Indices >= 0 && round + 1 < rounds && !corners[round + 1].edges) {
      HASHRAND_UNROLL
      for (int k = 0; k < Slots; ++k) prefetch(corners[round + 1].indices + slots[k].index);
    }

    // A sector that is partly written must be read, and the cache does that slowly by itself.
    if (sizeof(Out) < 4 && !IsRun && tiles.has_gaps && !corner.edges) {
      HASHRAND_UNROLL
      for (int i = 0; i < elements; ++i) prefetch(own_out + u64(element[i].out) * tiles.itemsize);
    }

    const bool is_crossing = IsNear && u32(first_block) > ~tiles.most_blocks;
    bool is_rare[Slots], any_rare = is_crossing;
    HASHRAND_UNROLL
    for (int k = 0; k < Slots; ++k) {
      const u32 near = offsets[k] + (is_steady ? 0 : u32(start) % per_block);
      const u32 low = u32(first_block) + (is_steady ? near : near / per_block);
      const u64 number = IsNear ? join(low, u32(first_block >> 32)) : positions[k] / per_block;
      Vector<Out, per_block> values;
      is_rare[k] =
          common_values(fill.sampler, stream.block(number, S::domain), 0, lookup, values.item);
      any_rare |= is_rare[k];
      if constexpr (is_direct) {
        const u32 offset = slots[k].row_out + slots[k].column * u32(sizeof(Out));
        if (present >> k & 1) store_global(own_out + offset, values);
      } else {
        const u32 lead = is_steady ? 0 : (IsNear ? near : u32(positions[k])) % per_block;
        Cell<Out>* const target = cells + slots[k].cell - lead;
        Vector<Cell<Out>, per_block> kept;
        HASHRAND_UNROLL
        for (int v = 0; v < per_block; ++v) {
          (Mode == Tiles::along ? kept.item : target)[v] = bit_cast<BitsOf<Out>>(values.item[v]);
        }
        if (Mode == Tiles::along) *reinterpret_cast<decltype(kept)*>(target) = kept;
      }
    }
    if (__builtin_expect(any_rare, 0)) {
      u32 bits = is_crossing ? ~0u : 0;
      HASHRAND_UNROLL
      for (int k = 0; k < Slots; ++k) bits |= u32(is_rare[k]) << k;
      rare_slots[round] = u8(bits), rare_rounds |= u64(1) << round;
    }
    if constexpr (!is_direct) {
      __syncthreads();
      u64 out = corner.out + (IsRun ? threadIdx.x * sizeof(Out) : 0);
      asm volatile("" : "+l"(out));  // or each store would work it out again
      const auto store = [&](u32 wanted) {
        HASHRAND_UNROLL
        for (int i = 0; i < elements; ++i) {
          const BitsOf<Out> value = cells[element[i].cell];
          const u64 offset =
              IsRun ? i * threads * sizeof(Out) : u64(element[i].out) * tiles.itemsize;
          if (wanted >> i & 1) store_global(out + offset, value);
        }
      };
      IsRun || corner.edges ? store(presence.in(corner)) : store(~0u);
      __syncthreads();
    }
  }

  asm volatile("" : : : "memory");  // what follows overwrites the stores above
  for (; rare_rounds; rare_rounds &= rare_rounds - 1) {
    const u32 round = __ffsll(rare_rounds) - 1;
    const Corner& corner = corners[round];
    for (u32 bits = rare_slots[round] & presence.in(corner) >> elements; bits; bits &= bits - 1) {
      const auto slot = places.slot(threadIdx.x + (__ffs(bits) - 1) * threads);
      const u64 position = position_of(corner, slot, true);
      for_each_value<per_block>(fill.sampler, stream, position / per_block, [&](int v, auto value) {
        const u64 address = places.address_of(corner, slot, slot.column - position % per_block + v);
        if (address) *reinterpret_cast<Out*>(address) = narrow<Out>(value);
      });
    }
  }
}

}  // namespace hashrand
