// The two ways from a band's tiles in shared memory to the result. Each lays its cells out, and has
// a part to play before a tile is hashed, after it, and at the end.
#pragma once

#include "band_places.cuh"
#include "bulk_copy.cuh"

namespace hashrand {

// A tile of all rows lies as it will in memory, and goes there in one copy.
template <class Out> struct CopyingOutlet {
  using Bits = BitsOf<Out>;
  const Bits* cells;
  u32 length;
  i32 begin, end;  // of the band, from its first tile's start
  const bool copies = from_lane(threadIdx.x / 32, 0) + 1 == blockDim.x / 32;  // the least busy warp

  __device__ __forceinline__ CopyingOutlet(const Band<Out, true>& band, const Bits* cells)
      : cells(cells), length(band.bands.run_length) {
    const auto own = band.stretch(0);
    begin = own.own_begin - band.run_start(0), end = own.own_end - band.run_start(0);
    asm volatile("" : "+r"(begin), "+r"(end));  // or each round would work them out again
  }

  __device__ __forceinline__ u32 cell(u32 offset) const { return offset; }

  __device__ __forceinline__ void before_tile() const {}
  __device__ __forceinline__ void after_tile(u32 buffer, u64 out, u32 round) const {
    sync_with_copies(copies);
    if (!copies) return;
    const i32 done = round * length, first = max(begin - done, 0);
    const i32 count = min(end - done, i32(length)) - first;
    if (count <= 0) return;
    copy_aligned(cells + buffer / sizeof(Out) + first, out + first * sizeof(Out), count, {});
  }
  __device__ __forceinline__ void finish() const { finish_copies(); }
};

// A tile of all columns has too many runs for that. Each thread stores `Vectors` of it while it
// hashes the next.
template <class Out, int Size, int Vectors> struct StoringOutlet {
  using Bits = BitsOf<Out>;
  using Values = Vector<Bits, Size>;
  u32 source;
  u32 offsets[Vectors];  // in vectors from the tile's start
  u32 limits[Vectors];   // in quarters of a round, and odd if the first round has the vector too
  struct { u32 buffer; u64 out; u32 mask, quarters; } waiting = {};

  __device__ __forceinline__ StoringOutlet(const Band<Out, false>& band, const Bits* cells) {
    const Bands& bands = band.bands;
    waiting.buffer = bands.buffer_bytes;  // nothing waits yet, but its loads must not meet writes
    const u32 first = (threadIdx.x / 32 * 32 * Vectors + threadIdx.x % 32) * Size;
    source = __cvta_generic_to_shared(cells + cell(first));
    asm volatile("" : "+r"(source));  // or each round would work it out again
    HASHRAND_UNROLL
    for (u32 k = 0; k < Vectors; ++k) {
      const u32 offset = first + 32 * Size * k, run = bands.by_run_length.quotient(offset);
      const i64 element = band.run_start(run) + (offset - run * bands.run_length);
      const auto own = band.stretch(run);
      const i32 room = own.own_end - element;
      const u32 last_round = bands.by_run_length.quotient(u32(room - 1));
      const bool exists = run < bands.runs && room > 0;
      limits[k] = exists ? 4 * last_round + 2 + (element >= own.own_begin) : 0;
      offsets[k] = u32(u64(element - band.run_start(0)) / Size);
      asm volatile("" : "+r"(offsets[k]), "+r"(limits[k]));
    }
  }

  __device__ __forceinline__ u32 cell(u32 offset) const {
    return BandCells{Vectors, Size}.cell(offset);
  }

  __device__ __forceinline__ void before_tile() const {
    // Volatile, or each vector's loads would move into a branch of their own.
    const auto* const own =
        static_cast<const volatile Bits*>(__cvta_shared_to_generic(source + waiting.buffer));
    HASHRAND_UNROLL
    for (u32 k = 0; k < Vectors; ++k) {
      Values values;
      HASHRAND_UNROLL
      for (u32 i = 0; i < Size; ++i) values.item[i] = own[cell(32 * Size * k + i)];
      const u64 out = waiting.out + u64(offsets[k]) * sizeof values;
      if ((limits[k] & waiting.mask) > waiting.quarters) store_global(out, values);
    }
  }
  __device__ __forceinline__ void after_tile(u32 buffer, u64 out, u32 round) {
    __syncthreads();
    waiting = {buffer, out, round ? ~0u : 1, 4 * round};
  }
  __device__ __forceinline__ void finish() const { before_tile(); }
};

}  // namespace hashrand
