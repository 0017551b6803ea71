// The general form of a draw: a strided result, broadcast parameters, and strided or gathered
// positions.
#pragma once

#include "states.h"

namespace hashrand {

inline constexpr int max_axes = 12;

// The dtypes. native/core/dtype.h describes them.
enum class Storage : u32 {
  boolean, int8, uint8, int16, uint16, int32, uint32, int64, uint64,
  float16, bfloat16, float32, float64,
};

HASHRAND_FN int size_of(Storage storage) {
  const int sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
  return sizes[int(storage)];
}

struct Operand {
  u64 data;  // an address, or the value itself for a constant
  Storage storage;
  u32 is_constant;  // then `storage` is int64, uint64 or float64
  i64 strides[max_axes];

  HASHRAND_FN Parameter load(i64 offset) const {
    return is_constant ? constant(storage) : element(offset, storage);
  }

  // `known` is `storage`. A caller that has it at compile time is spared the branches.
  HASHRAND_FN Parameter constant(Storage known) const {
    if (known == Storage::float64) return Parameter::of(F64::from_bits(data));
    return known == Storage::int64 ? Parameter::of(i64(data)) : Parameter::of(data);
  }

  HASHRAND_FN Parameter element(i64 offset, Storage known) const {
    switch (known) {
      case Storage::boolean: return Parameter::of(u64(read<u8>(offset) != 0));
      case Storage::int8: return Parameter::of(i64(read<signed char>(offset)));
      case Storage::uint8: return Parameter::of(u64(read<u8>(offset)));
      case Storage::int16: return Parameter::of(i64(read<short>(offset)));
      case Storage::uint16: return Parameter::of(u64(read<u16>(offset)));
      case Storage::int32: return Parameter::of(i64(read<i32>(offset)));
      case Storage::uint32: return Parameter::of(u64(read<u32>(offset)));
      case Storage::int64: return Parameter::of(read<i64>(offset));
      case Storage::uint64: return Parameter::of(read<u64>(offset));
      case Storage::float16: return Parameter::of(exact(read<Half>(offset)));
      case Storage::bfloat16: return Parameter::of(exact(read<BFloat16>(offset)));
      case Storage::float32: return Parameter::of(exact(read<float>(offset)));
      default: return Parameter::of(F64::from_bits(read<u64>(offset)));
    }
  }

  // Of an array of integers, in two's complement. It compiles much sooner than `load`.
  HASHRAND_FN u64 integer(i64 offset) const {
    const u32 rank = u32(storage) - u32(Storage::int8), unused = 64 - (8 << rank / 2);
    const u64 bits = storage >= Storage::int64   ? read<u64>(offset)
                     : storage >= Storage::int32 ? read<u32>(offset)
                     : storage >= Storage::int16 ? read<u16>(offset)
                                                 : read<u8>(offset);
    return rank % 2 ? bits : u64(i64(bits << unused) >> unused);
  }

 private:
  template <class T> HASHRAND_FN T read(i64 offset) const {
    return *reinterpret_cast<const T*>(data + offset);
  }
};

// Rows picked by an array of checked indices, where a negative one counts from the end.
struct Gather {
  u64 rows;  // 0 if there is no gather
  u64 positions_per_row;
  Operand indices;

  static HASHRAND_FN u64 position_of(u64 index, u64 rows, u64 positions_per_row) {
    return (i64(index) < 0 ? index + rows : index) * positions_per_row;
  }
  HASHRAND_FN u64 first_position(i64 offset) const {
    return position_of(indices.integer(offset), rows, positions_per_row);
  }
};

// Stops a GPU's fill that was queued behind a check, if that has left its ticket at the gate.
struct Gate {
  const u64* refused = nullptr;
  u64 ticket = 0;

  HASHRAND_FN bool is_shut() const { return refused && *refused == ticket; }
};

// Where one element is: its position in the stream, and byte offsets into the operands.
struct Place {
  u64 position;
  i64 out;
  i64 parameters[max_parameters];
};

struct Walk {
  Address address;
  u64 count;
  u64 axes;  // at least 1
  u64 shape[max_axes];
  u64 position_strides[max_axes];  // modulo 2^64
  Operand out;
  Operand parameters[max_parameters];
  Gather gather = {};
  Divisor divisors[max_axes] = {};  // of `shape` but its first, for a GPU, which has no divider
  bool is_checked = false;          // no parameter has a fault
  States states = {};               // if set, they stand for `address`, whose position is 0
  Gate gate = {};

  // Element `index` in C order. `Axes` is 0 or promises that many axes, and if positive that
  // positions are consecutive. An `Index` of u32 promises that the count and strides fit in i32.
  template <int Parameters, int Axes = 0, class Index = u64, bool MayGather = true>
  HASHRAND_FN Place place(Choose<true, Index, Index> index) const {
    using Stride = Choose<is_same<Index, u32>, i32, i64>;
    Place place = {address.position + (Axes > 0 ? index : 0), 0, {}};
    i64 gathered = 0;
#if defined(__CUDA_ARCH__)
#pragma unroll(Axes ? max_axes : 1)  // else an unknown count is unrolled too, and slow to compile
#endif
    for (int axis = (Axes ? greater(Axes, -Axes) : int(axes)) - 1; axis >= 0; --axis) {
#if defined(__CUDA_ARCH__)
      const Index outer = axis == 0 ? 0 : divisors[axis].quotient(index);
#else
      const Index outer = axis == 0 ? 0 : Index(index / shape[axis]);
#endif
      const Stride coordinate = Stride(index - outer * Index(shape[axis]));
      index = outer;
      place.out = step(place.out, coordinate, Stride(out.strides[axis]));
      if (Axes <= 0) {
        place.position = step(place.position, coordinate, Stride(position_strides[axis]));
      }
      gathered = step(gathered, coordinate, Stride(gather.indices.strides[axis]));
      HASHRAND_UNROLL
      for (int p = 0; p < Parameters; ++p) {
        place.parameters[p] =
            step(place.parameters[p], coordinate, Stride(parameters[p].strides[axis]));
      }
    }
    if (Axes <= 0 && MayGather && gather.rows) place.position += gather.first_position(gathered);
    return place;
  }

  // start + count * stride, modulo 2^64.
  template <class Stride> static HASHRAND_FN u64 step(u64 start, Stride count, Stride stride) {
#if defined(__CUDA_ARCH__)
    if constexpr (is_same<Stride, i32>) {  // from C++, it takes four instructions
      asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(start) : "r"(count), "r"(stride));
      return start;
    }
#endif
    return start + u64(i64(count)) * u64(i64(stride));
  }
};

// Narrows an integer to the result's type. Other values have that type already.
template <class Out, class Value> HASHRAND_FN Out narrow(Value value) {
  if constexpr (is_same<Out, bool>) {
    return value & 1;
  } else {
    return Out(value);
  }
}

}  // namespace hashrand
