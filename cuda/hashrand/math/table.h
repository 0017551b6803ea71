// Tables have 16-byte rows, one load each. A table is a type with `Row`, `size` and `rows()`.
// Code reads it through a lookup, so a kernel can substitute a copy in shared memory.
#pragma once

#include "real.h"

namespace hashrand {

struct alignas(16) Cubic { float c0, c1, c2, c3; };
struct alignas(16) LogAnchor { double reciprocal, log; };

struct NoTable {
  using Row = Cubic;
  static constexpr int size = 0;
};

template <class Table> struct Lookup {
  // The row that the bits of `word` from `Shift` up select.
  template <int Shift> HASHRAND_FN auto row(U32 word) const {
    return row_at(Table::rows(), word >> Shift & (Table::size - 1));
  }
};

// Each power of two has sixteen pieces.
inline constexpr int piece_shift = 19;
HASHRAND_FN F32 end_of_piece(F32 x) { return F32::from_bits(x.bits() | ((1 << piece_shift) - 1)); }

// Measured from the piece's last float, so a function that vanishes just past it keeps its sign.
template <class Piece> HASHRAND_FN F32 cubic_at(F32 x, const Piece& piece) {
  const F32 t = x - end_of_piece(x);
  return fma(fma(fma(piece.c3, t, piece.c2), t, piece.c1), t, piece.c0);
}

// A function of the word's lowest Table::width bits, of which the upper 16 are not all 0.
template <class Table, class AnyLookup>
HASHRAND_FN F32 piecewise_cubic(U32 word, const AnyLookup& lookup) {
  const F32 x = truncate_to_f32(word & ~0u >> (32 - Table::width));
  return cubic_at(x, lookup.template row<piece_shift>(x.bits()));
}

}  // namespace hashrand
