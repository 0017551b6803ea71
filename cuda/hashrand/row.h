// Samplers of rows, whose values depend on each other. Row r of k values owns k positions.
//
// Such a sampler derives from PerRow and has
//   Value                                  its result type
//   parameter_count
//   static fault(row)                      what is wrong with the row's parameters, or nullptr
//   static fill(row, stream, out)          writes out[row.begin] to out[row.end - 1]
//   piece                                  optional: the most columns in one call; 0 for them all
//   tiling                                 optional: a GPU kernel of its own for some lengths
#pragma once

#include "sampler.h"
#include "walk.h"

// Lists a sampler of rows, as HASHRAND_SAMPLER lists the others.
#ifndef HASHRAND_ROW_SAMPLER
#define HASHRAND_ROW_SAMPLER(Type)
#endif

namespace hashrand {

// The kernel of that name in kernels/ takes rows from `shortest` to `longest`. Longer rows may go
// to kernels/fill_long_rows.cuh, which must then know the sampler.
struct Tiling {
  const char* kernel;
  u64 shortest, longest;
};

struct PerRow {
  static constexpr u64 piece = 0;
  static constexpr Tiling tiling = {nullptr, 1, 0};
};

// A walk over the first column, and the steps in bytes from one column to the next.
struct RowWalk {
  Walk walk;
  u64 length;
  i64 out_step;
  i64 steps[max_parameters];
};

// One row of one parameter. A parameter that is not a vector is the same in every column.
struct RowInput {
  const Operand& operand;
  i64 offset, step;

  template <class T> HASHRAND_FN T at(u64 column) const {
#if defined(__CUDA_ARCH__)
    if (has_usual<T>(true)) return known<T>(column, usual<T>(true));
    if (has_usual<T>(false)) return known<T>(column, usual<T>(false));
    return unusual<T>(column);
#else
    return operand.load(offset + i64(column) * step).template as<T>();
#endif
  }

  template <class T> HASHRAND_FN T known(u64 column, Storage storage) const {
    return operand.element(offset + i64(column) * step, storage).template as<T>();
  }

  // For what a row reads once. A load has a branch for each dtype, and is slow to compile.
  template <class T> HASHRAND_FN T once(u64 column = 0) const {
    if (operand.is_constant) return operand.constant(operand.storage).template as<T>();
    return load_out_of_line(operand, offset + i64(column) * step).template as<T>();
  }

 private:
  // The two dtypes that most often hold a T.
  template <class T> static HASHRAND_FN Storage usual(bool is_narrow) {
    if (is_same<T, F64>) return is_narrow ? Storage::float32 : Storage::float64;
    return is_narrow ? Storage::int32 : Storage::int64;
  }
  template <class T> HASHRAND_FN bool has_usual(bool is_narrow) const {
    return !operand.is_constant && operand.storage == usual<T>(is_narrow);
  }

  // For a row of another dtype, with nothing but a call at each use.
  template <class T> HASHRAND_FN T unusual(u64 column) const {
    return value_out_of_line<T>(operand, offset, step, column);
  }

  template <class T>
  static HASHRAND_COLD T value_out_of_line(const Operand& operand, i64 offset, i64 step,
                                           u64 column) {
    return RowInput{operand, offset, step}.once<T>(column);
  }
  static HASHRAND_COLD Parameter load_out_of_line(const Operand& operand, i64 offset) {
    return operand.element(offset, operand.storage);
  }
};

template <class Out> struct RowOutput {
  u64 address;
  i64 step;

  HASHRAND_FN Out& operator[](u64 column) const {
    return *reinterpret_cast<Out*>(address + column * step);
  }
};

// Where some columns, from `begin` on, wait to be stored.
template <class Out> struct Draft {
  Out* values;
  u64 begin;

  HASHRAND_FN Out& operator[](u64 column) const { return values[column - begin]; }
};

struct Row {
  const RowWalk& rows;
  Place place;
  u64 length, begin, end;

  HASHRAND_FN Row(const RowWalk& rows, u64 index)
      : rows(rows),
        place(rows.walk.place<max_parameters>(index)),
        length(rows.length),
        begin(0),
        end(length) {}

  HASHRAND_FN RowInput parameter(int p) const {
    return {rows.walk.parameters[p], place.parameters[p], rows.steps[p]};
  }
  template <class AnyStream> HASHRAND_FN auto source(const AnyStream& stream, u64 column) const {
    return private_words(stream, place.position + column);
  }
};

// Parameter P of a row. kernels/typed_row.cuh has them for a row whose dtypes are known.
template <class T, int P> HASHRAND_FN T read_at(const Row& row, u64 column) {
  return row.parameter(P).at<T>(column);
}
template <class T, int P> HASHRAND_FN T read_once(const Row& row, u64 column = 0) {
  return row.parameter(P).once<T>(column);
}

template <class S, class AnyRow, class... Part>
HASHRAND_FN bool is_faulty(const AnyRow& row, Part... part) {
  return !row.rows.walk.is_checked && S::fault(row, part...);
}

template <class S> HASHRAND_FN u64 pieces_per_row(const RowWalk& rows) {
  if constexpr (S::piece == 0) {
    return 1;
  } else {
    return (rows.length + S::piece - 1) / S::piece;
  }
}

template <class S, class Out, class AnyStream>
HASHRAND_FN void fill_row(Row row, u64 piece, const AnyStream& stream) {
  const RowWalk& rows = row.rows;
  if constexpr (S::piece != 0) {
    row.begin = piece * S::piece;
    row.end = lesser(row.begin + S::piece, row.length);
  }
  const RowOutput<Out> out = {rows.walk.out.data + row.place.out, rows.out_step};
  if (!is_faulty<S>(row)) return S::fill(row, stream, out);
  for (u64 column = row.begin; column < row.end; ++column) out[column] = invalid<Out>();
}

}  // namespace hashrand
