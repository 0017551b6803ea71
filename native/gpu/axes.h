// Lists of a walk's axes.
#pragma once

#include "core/plan.h"
#include "kernels/offsets.h"

namespace native::gpu {

// With the fastest first.
struct Axes {
  hashrand::u8 axes[hashrand::max_axes] = {};
  int length = 0;

  // In the order of memory. The set has a bit for each.
  static Axes in(const hashrand::Walk& walk, u32 set) {
    Axes list;
    for (int axis = int(walk.axes); axis--;) {
      if (set >> axis & 1) list.add(axis);
    }
    return list;
  }

  // Those along which positions run on.
  static Axes chain_of(const hashrand::Walk& walk) {
    const u64 *const strides = walk.position_strides, *const end = strides + walk.axes;
    Axes chain;
    for (u64 span = 1; chain.length < int(walk.axes);) {
      const u64* const next = std::find(strides, end, span);
      if (next == end) break;
      chain.add(int(next - strides)), span *= walk.shape[next - strides];
    }
    return chain;
  }

  const hashrand::u8* begin() const { return axes; }
  const hashrand::u8* end() const { return axes + length; }
  void add(int axis) { axes[length++] = hashrand::u8(axis); }

  Axes first(int count) const {
    Axes list = *this;
    return list.length = std::min(count, length), list;
  }

  // The arrays are by axis of the walk.
  template <class T, class Stride>
  hashrand::Offsets<T> offsets(const u64* extents, const Stride* strides) const {
    hashrand::Offsets<T> offsets = {};
    u64 passed = 1, reached = 0;
    for (const int axis : *this) {
      if (extents[axis] == 1 || passed >> 31) continue;
      const T jump = T(strides[axis] - reached);
      if (passed == 1) {
        offsets.stride = jump;
      } else if (jump) {
        const hashrand::Divisor by = divisor(passed);
        offsets.carries[offsets.count++] = {by.short_multiplier(), by.shift, jump};
      }
      passed *= extents[axis], reached = extents[axis] * strides[axis];
    }
    return offsets;
  }
};

}  // namespace native::gpu
