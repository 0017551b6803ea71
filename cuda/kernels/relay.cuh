// What fill_bands, fill_rings and fill_boxes share. Most warps of a thread block hash one tile
// after another into shared memory, and the last few copy them out. Those that hash need not keep
// in step, so one thread block with large tiles can keep a processor busy.
#pragma once

#include "bulk_copy.cuh"
#include "laps.cuh"
#include "layout.cuh"
#include "mend.cuh"
#include "near_stream.cuh"
#include "pacer.cuh"

namespace hashrand {

// A barrier in shared memory, with a phase for each tile.
struct TileBarrier {
  u32 address;

  __device__ __forceinline__ void expect(u32 threads) const {
    HASHRAND_BULK("mbarrier.init.shared.b64 [%0], %1;" : : "r"(address), "r"(threads));
  }
  __device__ __forceinline__ void arrive() const {
    HASHRAND_BULK("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(address));
  }
  __device__ __forceinline__ void await(u32 parity) const {
    HASHRAND_BULK("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
                  "  @!p bra again; }"
                  :
                  : "r"(address), "r"(parity));
  }
};

// Passes tiles from the threads that hash to those that copy.
struct Relay {
  TileBarrier hashed, copied, stored;  // the last has one phase, for all tiles
  u32 parity = 1;  // of the last tile's phase

  // It is ready after the thread block's next barrier.
  static __device__ __forceinline__ Relay make(u32 hashers) {
    __shared__ u64 barriers[3];
    // Without the shuffle, each round would work it out again.
    const u32 address = from_lane(u32(__cvta_generic_to_shared(barriers)), 0);
    const u32 size = sizeof(u64), copiers = blockDim.x - hashers;
    const Relay relay = {{address}, {address + size}, {address + 2 * size}};
    if (!threadIdx.x) {
      relay.hashed.expect(hashers), relay.copied.expect(copiers), relay.stored.expect(copiers);
    }
    return relay;
  }

  // After it, the thread may write over the tile before this one. The first wait implies the
  // second, but racecheck follows no order through a third thread.
  __device__ __forceinline__ void hand_over() {
    show_to_copies();
    copied.await(parity), hashed.await(parity);
    hashed.arrive();
    parity ^= 1;
  }

  __device__ __forceinline__ void take() {
    hashed.await(parity ^= 1);
    __syncwarp();
  }

  __device__ __forceinline__ void give_back() const {
    wait_until_read();
    copied.arrive();
  }
};

// These kernels look for few elements, so one instance serves every walk.
using AnyAxes = Layout<0, sizeof(u64), false, false>;

// Odd lengths can put the first values of all blocks in a quarter of the banks. With `Swaps`, half
// of the lanes store the values of each pair the other way round.
template <int Swaps> struct StoreOrder {
  static constexpr bool swaps = Swaps;
  const bool is_swapped = Swaps && kept(Crew::swaps_in(threadIdx.x));

  __device__ __forceinline__ u32 value_at(u32 turn) const { return turn ^ is_swapped; }

  template <class T, u32 Size> __device__ __forceinline__ void apply(T (&values)[Size]) const {
    HASHRAND_UNROLL
    for (u32 v = 0; v < Size; v += 2) {
      const T even = values[v], odd = values[v + 1];
      values[v] = is_swapped ? odd : even, values[v + 1] = is_swapped ? even : odd;
    }
  }
};

// A thread's part in each tile.
template <class AnyStream, class S, class Out, int Slots, int Swaps> struct Hasher {
  static constexpr u32 per_block = values_per_block<S>;

  const S& sampler;
  const AnyStream stream;
  const SharedLookup<typename S::Table> lookup;
  const u32 thread;
  const bool has_last_slot;  // in any lane
  Relay relay;
  RareTiles& rare;
  const StoreOrder<Swaps> order = {};
  u32 blocks[Slots];  // of a lap's first tile, from the lap's own

  // Calls store(slot, values in order). With a loop, each slot would load the round keys again.
  template <class Store>
  __device__ __forceinline__ void hash(const Lap& lap, u32 round, u32 step, Store store) {
    const u32 block = lap.block + round * step;
    bool is_rare = false;
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots && (k + 1 < Slots || has_last_slot); ++k) {
      Vector<Out, per_block> values;
      const Block hashed = stream.block(block + blocks[k]);
      is_rare |= common_values(sampler, hashed, 0, lookup, values.item);
      auto bits = bit_cast<Vector<BitsOf<Out>, per_block>>(values);
      order.apply(bits.item);
      store(k, bits.item);
    }
    rare.note(is_rare, lap.number * 256 + round);
    relay.hand_over();
  }
};

// A warp that copies.
template <class Bits> struct Copier {
  Relay relay;
  Pacer& pacer;
  const u32 warp, lane = threadIdx.x % 32;
  bool has_tile = false;

  // Gives the last tile back, waits for the next, and starts to copy each lane's run of it, which
  // may be empty. What a lane does between two calls thus overlaps the copies.
  __device__ __forceinline__ void take(Copy run) {
    __shared__ Copy lists[Crew::most_copiers / 32][32];
    const u32 head = lesser(-run.cell % vector_bytes, run.bytes);
    const u32 tail = (run.bytes - head) % vector_bytes, end = run.bytes - tail;
    const u32 lanes = __ballot_sync(~0u, head < end);
    if (head < end) lists[warp][rank_among(lanes)] = {run.out + head, run.cell + head, end - head};
    if (has_tile) pacer.hold(), relay.give_back();
    has_tile = true;
    relay.take();
    pacer.count_tile();
    // The compiler's own loop over lanes would wait for each copy's operands.
    if (is_elected()) {
#pragma unroll 4
      for (u32 i = 0; i < __popc(lanes); ++i) {
        const Copy copy = lists[warp][i];
        start_copy(copy.cell, copy.out, copy.bytes);
      }
    }
    commit_copies();
    __syncwarp();
    if (head | tail) {
      store_few<Bits>(run.cell, run.out, head);
      store_few<Bits>(run.cell + end, run.out + end, tail);
    }
  }
};

// A `part` has a mender, lap(band), hash_tiles(hasher, laps), copy_tiles(copier, laps) and
// find(thread, lap, round, slot, mend), which calls mend(block, index_of): see Mender::fill_rare.
template <class Engine, class Out, int Slots, int Swaps, int Straddles, class Cut, class S,
          class Part>
__device__ __forceinline__ void relay_tiles(const CutFill<Cut, S>& fill, const Part& part) {
  const Crew& crew = fill.cut.crew;
  const Relay relay = Relay::make(crew.hashers);
  const LapList laps = LapList::make<values_per_block<S>>(crew, part);
  auto lookup = SharedLookup<typename S::Table>::load();
  if constexpr (has_cubics<typename S::Table>) lookup.base = kept(lookup.base);
  __syncthreads();
  const u32 first = from_lane(threadIdx.x, 0);  // which shows the compiler that it is uniform
  if (first >= crew.hashers) {
    Pacer pacer(threadIdx.x == crew.hashers ? crew.tile_cycles : 0);
    part.copy_tiles(Copier<BitsOf<Out>>{relay, pacer, (first - crew.hashers) / 32}, laps);
    pacer.leave();
    finish_copies();
    return relay.stored.arrive();
  }
  u16 tiles[most_band_tiles];
  RareTiles rare(tiles);
  // They count backwards, so that those with fewer slots share a scheduler with those that copy.
  const u32 last = crew.hashers - 1;
  const bool has_last_slot = last - (first + 31) + (Slots - 1) * crew.hashers < crew.hashes;
  Hasher<NearStream<Engine, S::domain, Straddles>, S, Out, Slots, Swaps> hasher = {
      fill.sampler, {fill.walk.address.key, crew.counters}, lookup, last - threadIdx.x,
      has_last_slot, relay, rare};
  part.hash_tiles(hasher, laps);
  rare.mend<Slots>({crew.hashers}, [&](u32 thread, u32 tile, u32 slot) {
    part.find(last - thread, laps.at(tile >> 8), tile & 0xff, slot, [&](u32 block, auto index_of) {
      const u64 n = join(block, Straddles ? crew.counters.high_of(block) : crew.counters.high);
      part.mender.fill_rare(n, index_of, [&] { relay.stored.await(0); });
    });
  });
}

}  // namespace hashrand
