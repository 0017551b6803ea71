// Fills a transposed layout with one short side, in whole sectors. A thread block moves a tile
// along the other side, hashing it into one of two buffers. What a tile's last blocks have beyond
// it waits in registers for the next one, so a band hashes no block twice.
#pragma once

#include "band_outlets.cuh"
#include "layout.cuh"
#include "mend.cuh"

namespace hashrand {

template <class Engine, class S, class Out, int Slots, int HasAllRows, class L> struct BandFill {
  using Bits = BitsOf<Out>;
  static constexpr u32 size = GroupsOf<S, Out>::size, per_block = values_per_block<S>;
  static_assert(Slots * per_block <= 32);
  using Outlet =
      Choose<HasAllRows, CopyingOutlet<Out>, StoringOutlet<Out, size, Slots * per_block / size>>;

  const CutFill<Bands, S>& fill;
  const Bands& bands = fill.cut;
  const Mender<Engine, S, Out, L> mender = {fill.walk, fill.sampler};
  const u32 plane = blockIdx.x / bands.of_plane;
  const u64 passed = u64(blockIdx.x % bands.of_plane) * bands.length;
  const u64 first = plane * bands.plane + passed * (HasAllRows ? bands.rows : 1);
  const Band<Out, HasAllRows> band = {bands, fill.walk.out.data + mender.place(first).out, passed};
  // The shuffle shows the compiler that it is uniform.
  const u32 laps =
      from_lane(bands.laps - (first + (bands.laps - 1) * bands.lap >= fill.walk.count), 0);

  // A tile's hashes go through its lines, and then on to their next blocks. Slots count them from
  // the end, so that only a thread's first has values beyond the tile.
  struct Slot { u32 block, line; i32 along, number; };  // a spare one has a negative number
  __device__ __forceinline__ Slot slot(u32 thread, u32 k) const {
    const i32 number = bands.hashes - 1 - thread - k * blockDim.x;
    const u32 own = max(number, 0), block = HasAllRows ? bands.by_rows.quotient(own) : own;
    const u32 line = HasAllRows ? own - block * u32(bands.rows) : 0;
    const u64 position = mender.place(first + line).position;
    return {u32(position / per_block) + block, line,
            i32(block * per_block - u32(position) % per_block), number};
  }

  // Lists the tiles in which this thread met a rare input, and returns the list's end.
  __device__ __forceinline__ u8* store_common(Bits* cells, u8* rare_tiles) const {
    const auto lookup = SharedLookup<typename S::Table>::load();
    const StreamView<Engine> stream = {&fill.walk.address.key};
    Outlet outlet(band, cells);
    // Half the lanes take a block's halves in the other order, which spreads them over more banks.
    const bool swaps = HasAllRows && sizeof(Out) == 4 && threadIdx.x & 2;
    constexpr u32 half = per_block / 2;
    u32 blocks[Slots], targets[Slots][per_block], late = 0;  // a bit for each value of slot 0
    HASHRAND_UNROLL
    for (u32 k = 0; k < Slots; ++k) {
      const Slot own = slot(threadIdx.x, k);
      blocks[k] = own.block;
      HASHRAND_UNROLL
      for (u32 v = 0; v < per_block; ++v) {
        const auto [run, element] = band.spot(own.line, own.along + (swaps ? v ^ half : v));
        const u32 within = element - band.run_start(run);
        const bool is_late = k == 0 && within >= bands.run_length;
        late |= u32(is_late) << v;
        const u32 offset = (run - is_late) * bands.run_length + within;
        const u32 spare = bands.hashes * per_block + ~own.number;
        const u32 cell = outlet.cell(own.number < 0 ? spare : offset);
        targets[k][v] = __cvta_generic_to_shared(cells + cell);
        asm volatile("" : "+r"(targets[k][v]), "+r"(late));  // or each round would work them out
      }
    }
    const bool has_last_slot =
        !HasAllRows || __any_sync(~0u, slot(threadIdx.x, Slots - 1).number >= 0);

    Bits held[per_block] = {};
    u32 buffer = 0;
    HASHRAND_NO_UNROLL
    for (u32 lap = 0; lap < laps; ++lap) {
      u64 out = band.start + band.run_start(0) * sizeof(Out) + lap * bands.lap_bytes;
      u32 moved = lap * bands.lap_blocks, round = 0;
      HASHRAND_NO_UNROLL
      do {
        outlet.before_tile();
        bool is_rare = false;
        HASHRAND_UNROLL
        for (u32 k = 0; k < Slots && (k + 1 < Slots || has_last_slot); ++k) {
          Out values[per_block];
          const Block block = stream.block(join(blocks[k] + moved, bands.block_high), S::domain);
          is_rare |= common_values(fill.sampler, block, 0, lookup, values);
          HASHRAND_UNROLL
          for (u32 v = 0; v < per_block; ++v) {
            const Bits bits =
                choose(swaps, bit_cast<Bits>(values[v ^ half]), bit_cast<Bits>(values[v]));
            *static_cast<Bits*>(__cvta_shared_to_generic(targets[k][v] + buffer)) =
                k == 0 && late >> v & 1 ? held[v] : bits;
            if (k == 0) held[v] = bits;
          }
        }
        if (is_rare) *rare_tiles++ = u8(lap * bands.rounds + round);
        outlet.after_tile(buffer, out, round);
        out += bands.run_length * sizeof(Out), moved += bands.block_step;
        buffer ^= bands.buffer_bytes;
      } while (++round < bands.rounds);
    }
    outlet.finish();
    return rare_tiles;
  }

  // A warp mends a thread's part of a tile together, with a lane for each value.
  __device__ __forceinline__ void mend_tiles(const u8* begin, const u8* end) const {
    for (u32 lanes; (lanes = __ballot_sync(~0u, end != begin));) {
      const u32 lane = threadIdx.x % 32, owner = __ffs(lanes) - 1;
      const u32 tile = from_lane(lane == owner ? *--end : 0, owner);
      const Slot own = slot(threadIdx.x - lane + owner, lane / per_block);
      const u64 moved = tile / bands.rounds * bands.lap + tile % bands.rounds * bands.run_length;
      const i64 element = band.spot(own.line, own.along + lane % per_block).element;
      if (own.number >= 0) mender.fill(first + moved + element);
    }
  }

  // No whole sector has a stretch's first few elements, or its last.
  __device__ __forceinline__ void mend_ends() const {
    const u32 per_sector = band.per_sector, runs = HasAllRows ? 1 : bands.runs;
    const bool is_last = passed + bands.length >= bands.way;
    HASHRAND_NO_UNROLL
    for (u32 i = threadIdx.x; i < laps * runs * per_sector; i += blockDim.x) {
      const u32 lap = i / per_sector / runs;
      const auto own = band.stretch(i / per_sector - lap * runs);
      const i64 head = own.begin + i % per_sector, tail = own.own_end + i % per_sector;
      const bool has_head = !passed && head < own.own_begin, has_tail = is_last && tail < own.end;
      mender.fill(first + lap * bands.lap + (has_head ? head : tail), tail - head,
                  has_head + has_tail);
    }
  }
};

template <class Engine, class S, class Out, int Slots, int HasAllRows, int... Known>
__global__ void __launch_bounds__(Bands::most_threads, 2)
    fill_bands(const __grid_constant__ CutFill<Bands, S> fill) {
  extern __shared__ uint4 vectors[];
  const BandFill<Engine, S, Out, Slots, HasAllRows, Layout<Known...>> own = {fill};
  u8 rare_tiles[Bands::most_tiles];
  const u8* const rare_end = own.store_common(reinterpret_cast<BitsOf<Out>*>(vectors), rare_tiles);
  __syncthreads();  // what follows overwrites the other warps' stores too
  own.mend_tiles(rare_tiles, rare_end);
  own.mend_ends();
}

}  // namespace hashrand
