// A row whose parameters' dtypes are known at compile time, for kernels that are slow to compile.
#pragma once

#include "../hashrand/row.h"

namespace hashrand {

// `Storages` has each parameter's Storage, negated for a constant.
template <int... Storages> struct TypedRow : Row {
  HASHRAND_FN TypedRow(const RowWalk& rows, u64 index) : Row(rows, index) {}
};

template <class T, int P, int... Storages>
HASHRAND_FN T read_at(const TypedRow<Storages...>& row, u64 column) {
  constexpr int storages[] = {Storages...};
  const RowInput input = row.parameter(P);
  if constexpr (storages[P] < 0) {
    return input.operand.constant(Storage(-storages[P])).template as<T>();
  } else {
    return input.known<T>(column, Storage(storages[P]));
  }
}

template <class T, int P, int... Storages>
HASHRAND_FN T read_once(const TypedRow<Storages...>& row, u64 column = 0) {
  return read_at<T, P>(row, column);
}

template <class T, int Count> struct Columns { T item[Count]; };

// Item k is column first + k * step, or 0 from `end` on. All the loads are in flight at once.
template <class T, int P, int Count, class AnyRow>
HASHRAND_FN Columns<T, Count> read_columns(const AnyRow& row, u64 first, u32 step, u64 end) {
  const u32 span = first < end ? u32(lesser(end - first, u64(Count * step))) : 0;
  Columns<T, Count> values;
  HASHRAND_UNROLL
  for (u32 k = 0; k < Count; ++k) {
    values.item[k] = k * step < span ? read_at<T, P>(row, first + k * step) : 0;
  }
  return values;
}

}  // namespace hashrand
