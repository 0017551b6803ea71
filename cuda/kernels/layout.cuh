// Finds an element of a walk and its parameters, with whatever is known at compile time.
#pragma once

#include "../hashrand/walk.h"

namespace hashrand {

template <int Count> struct Element {
  Place place;
  Parameter parameters[Count + 1];
};

// `Axes`, `IndexBytes` and `MayGather` are for Walk::place. `Storages` has each parameter's
// Storage, negated for a constant; without it, every element looks them up.
template <int Axes, int IndexBytes, int IsChecked, int MayGather, int... Storages> struct Layout {
  using Index = Choose<IndexBytes == 4, u32, u64>;
  static constexpr bool is_one_run = Axes > 0, knows_parameters = sizeof...(Storages) > 0;
  static constexpr bool is_checked = IsChecked;

  template <int Count>
  static __device__ __forceinline__ Element<Count> element(const Walk& walk, u64 index) {
    constexpr int storages[max_parameters] = {Storages...};
    Element<Count> found = {walk.place<Count, Axes, Index, MayGather>(index)};
    HASHRAND_UNROLL
    for (int p = 0; p < Count; ++p) {
      const Operand& operand = walk.parameters[p];
      const i64 offset = found.place.parameters[p];
      found.parameters[p] = !knows_parameters ? operand.load(offset)
                            : storages[p] < 0 ? operand.constant(Storage(-storages[p]))
                                              : operand.element(offset, Storage(storages[p]));
    }
    return found;
  }
};

}  // namespace hashrand
