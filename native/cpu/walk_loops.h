// Fills or checks a walk, a tile at a time.
#pragma once

#include "state_loops.h"

namespace hashrand {

// A tile's lines span two cache lines of the result. The padding spreads them over the cache.
inline constexpr u32 bytes_across = 128, line_pitch = Batch::most_varying + 16;

template <class Value, class Out>
void scatter(const void* memory, const Tile& tile, const Tiles& tiles, char* out) {
  const Value* const values = static_cast<const Value*>(memory);
  const auto put = [](char* place, Value value) HASHRAND_LAMBDA {
    const Out narrowed = narrow<Out>(value);
    __builtin_memcpy(place, &narrowed, sizeof narrowed);
  };
  const Spacing spacing = tiles.spacing(of_out);
  const i64 count = tile.count, lines = tile.lines, across = tiles.line_step(of_out);
  if (lines > 1) {
    spacing.each(count, [&](u64 i, i64 offset) HASHRAND_LAMBDA {
      char* const first = out + offset;
      __builtin_prefetch(first + 8 * spacing.step, 1);
      __builtin_prefetch(first + 8 * spacing.step + (lines - 1) * across, 1);
      for (i64 line = 0; line < lines; ++line) {
        put(first + line * across, values[line * line_pitch + i]);
      }
    });
  } else if (spacing.is(sizeof(Out))) {
    for (i64 i = 0; i < count; ++i) put(out + i * sizeof(Out), values[i]);  // this one vectorises
  } else {
    spacing.each(count, [&](u64 i, i64 offset) HASHRAND_LAMBDA { put(out + offset, values[i]); });
  }
}

template <class Value> auto scatter_for(Storage storage) {
  if constexpr (sizeof(Value) < 8) {
    return scatter<Value, Value>;  // only integers are narrowed, and they come in 64 bits
  } else {
    if (storage == Storage::boolean) return scatter<Value, bool>;
    switch (size_of(storage)) {
      case 1: return scatter<Value, u8>;
      case 2: return scatter<Value, u16>;
      case 4: return scatter<Value, u32>;
      default: return scatter<Value, u64>;
    }
  }
}

inline void fill(const native::Fill& job, u64 begin, u64 end) {
  const Walk& walk = *static_cast<const Walk*>(job.walk);
  const int size = static_cast<const Loops*>(job.sampler.loops)->value_size;
  const int arrays = job.prepared ? 0 : job.sampler.parameter_count;
  const Tiles tiles(walk, arrays, job.sampler.form != native::Sampler::per_position,
                    bytes_across >> __builtin_ctz(size));
  const bool same_layout = tiles.spacing(of_out).is(size) && size_of(walk.out.storage) == size &&
                           !tiles.has_lines();
  LineReader reader(walk, tiles);
  BatchFiller fill_batch(job, walk.address.key);
  Batch batch;
  batch.engine = job.engine;
  alignas(64) char values[bytes_across * line_pitch];
  static_assert(sizeof values >= Batch::most * sizeof(u64));

  tiles.each(begin, end, [&](Tile tile) HASHRAND_LAMBDA {
    char* const out = reinterpret_cast<char*>(walk.out.data + tile.start[of_out]);
    const bool is_direct = same_layout && (u64(out) & (size - 1)) == 0;
    batch.count = tile.count;
    for (u32 line = 0;;) {
      reader.read_positions(tile.start, batch);
      reader.read_parameters(tile.start, arrays, batch);
      char* const target = is_direct ? out : values + line * line_pitch * size;
      walk.states.data ? EachFiller(job, fill_batch)(batch, target) : fill_batch(batch, target);
      if (++line == tile.lines) break;
      for (int t = 0; t < of_parameters + arrays; ++t) tile.start[t] += tiles.line_step(t);
    }
    if (is_direct) return true;
    const auto store = size == 8   ? scatter_for<u64>(walk.out.storage)
                       : size == 4 ? scatter_for<u32>(walk.out.storage)
                                   : scatter_for<u16>(walk.out.storage);
    return store(values, tile, tiles, out), true;
  });
}

inline u64 find_fault(const native::Sampler& sampler, const void* packed, u64 begin, u64 end) {
  const Walk& walk = *static_cast<const Walk*>(packed);
  const Loops& loops = *static_cast<const Loops*>(sampler.loops);
  const Tiles tiles(walk, sampler.parameter_count, false, 1);
  LineReader reader(walk, tiles);
  u64 found = walk.count;
  tiles.each(begin, end, [&](const Tile& tile) HASHRAND_LAMBDA {
    Batch batch;
    batch.count = tile.count;
    reader.read_parameters(tile.start, sampler.parameter_count, batch);
    const u32 valid = loops.leading_valid(batch, 0, tile.count);
    if (valid < tile.count) found = tile.index + valid;
    return valid == tile.count;
  });
  return found;
}

}  // namespace hashrand
