// A sampler's table in shared memory.
#pragma once

#include "../hashrand/math/formats.h"
#include "../hashrand/math/table.h"

namespace hashrand {

template <class Table>
inline constexpr bool has_cubics = Table::size && is_same<typename Table::Row, Cubic>;

// The eight lanes that load together read different copies, which lie in different banks.
inline constexpr int shared_row_shift = 7;
inline constexpr u32 row_copies = (1 << shared_row_shift) / sizeof(Cubic);

// Stores row_of(i) for each i, and returns once the whole thread block can read them.
template <class Row, u32 Size, class RowOf>
__device__ __forceinline__ void store_rows(Row (&shared)[Size][row_copies], u32 count,
                                           RowOf row_of) {
  for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
    const Row row = row_of(i);
    HASHRAND_UNROLL
    for (u32 copy = 0; copy < row_copies; ++copy) shared[Size - count + i][i % 8 ^ copy] = row;
  }
  __syncthreads();
}

template <class Table, bool HasCubics = has_cubics<Table>> struct SharedLookup {
  using Row = typename Table::Row;
  const char* rows;
  u32 lane_offset;

  static __device__ __forceinline__ SharedLookup load() {
    if constexpr (Table::size == 0) {
      return {};
    } else {
      __shared__ Row shared[Table::size][row_copies];
      store_rows(shared, Table::size, [](u32 i) { return Table::rows()[i]; });
      return {reinterpret_cast<const char*>(shared), threadIdx.x % row_copies * u32(sizeof(Row))};
    }
  }

  template <int Shift> __device__ __forceinline__ Row row(u32 word) const {
    const u32 offset = word >> (Shift - shared_row_shift) & (Table::size - 1) << shared_row_shift;
    return *reinterpret_cast<const Row*>(rows + (offset | lane_offset));
  }
};

// Cubics are kept in ascending order, and scaled exactly for an argument that fills its word. One
// that is too small, which is what makes an input rare, finds a row of NaN below them. So a row's
// address needs no mask, and the result shows whether it is rare.
template <class Table> struct SharedLookup<Table, true> {
  static constexpr u32 spare_bits = 32 - Table::width, first_piece = (127 + 16) * 16;
  static_assert(spare_bits <= 1);
  u32 base;

  static __device__ __forceinline__ SharedLookup load() {
    __shared__ Cubic shared[1 + Table::size][row_copies];
    const u32 copy = threadIdx.x % row_copies;
    if (threadIdx.x < row_copies) shared[0][copy] = {invalid<float>()};
    store_rows(shared, Table::size, [](u32 i) {
      constexpr float unit = 1.0f / (1 << spare_bits);
      const Cubic row = Table::rows()[(first_piece - 16 * spare_bits + i) % Table::size];
      return Cubic{row.c0, row.c1 * unit, row.c2 * (unit * unit), row.c3 * (unit * unit * unit)};
    });
    // A piece's last float has ones below the bits that number it.
    u32 base = __cvta_generic_to_shared(&shared[0][copy]) - ((first_piece << shared_row_shift) - 1);
    asm volatile("" : "+r"(base) : : "memory");  // keeps it one term, and loads after the barrier
    return {base};
  }

  __device__ __forceinline__ F32 at(u32 word) const {
    // From C++, the compiler rewrites each asm's steps into one more instruction.
    if constexpr (spare_bits) asm("add.u32 %0, %0, %0;" : "+r"(word));
    // The same as to truncate, but that would take the integer units from the hash.
    const F32 x = __uint2float_rd(max(word, 0xffffu));
    Cubic piece;
    asm("{ .reg .u32 row; shr.u32 row, %5, %6; add.u32 row, row, %4;"
        "  ld.shared.v4.f32 {%0, %1, %2, %3}, [row]; }"
        : "=f"(piece.c0), "=f"(piece.c1), "=f"(piece.c2), "=f"(piece.c3)
        : "r"(base), "r"(end_of_piece(x).bits()), "n"(piece_shift - shared_row_shift));
    return cubic_at(x, piece);
  }
};

template <class Table>
__device__ __forceinline__ F32 piecewise_cubic(u32 word, const SharedLookup<Table>& lookup) {
  return lookup.at(word);
}

// Of four of its results, in two instructions.
__device__ __forceinline__ bool any_nan(const F32 (&results)[4]) {
  u32 found;
  asm("set.nan.u32.f32 %0, %1, %2;"
      : "=r"(found)
      : "f"(fma(results[0], results[1], results[2]).raw), "f"(results[3].raw));
  return found;
}

}  // namespace hashrand
