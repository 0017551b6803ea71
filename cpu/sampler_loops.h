// The loops that are compiled for each sampler. They fill one tile, which stays in the L1 cache.
#pragma once

#include "engines.h"
#include "hashrand/parameter.h"
#include "hashrand/sampler.h"

namespace hashrand {

inline constexpr u32 tile = 1024;

// Values at `count` positions, `step` apart.
struct Span {
  StreamHandle stream;
  u64 position, step;
  u32 count;
};

struct Loops {
  int value_size;
  void (*constant)(const void* prepared, const Span&, void* out);
  void (*varying)(const Parameter (*parameters)[max_parameters], const Span&, void* out);
  const char* (*fault)(const Parameter*);
};

// Compilers do not vectorise a table lookup. So a sampler runs once with a lookup that only notes
// the row it wants, which leaves little of it; the rows are copied; and it runs again on the
// copies.
template <class Table> struct NotingLookup {
  u32* number;

  template <int Shift> HASHRAND_FN typename Table::Row row(u32 word) const {
    *number = word >> Shift & (Table::size - 1);
    return {};
  }
};

template <class Table> struct CopiedLookup {
  const typename Table::Row* copy;

  template <int Shift> HASHRAND_FN typename Table::Row row(u32) const { return *copy; }
};

template <class S> struct LoopsOf {
  using Value = typename S::Value;

  static const char* prepare(const void* parameters, void* prepared) {
    if (const char* found = fault(static_cast<const Parameter*>(parameters))) return found;
    const S sampler = build<S>(static_cast<const Parameter*>(parameters));
    __builtin_memcpy(prepared, &sampler, sizeof sampler);
    return nullptr;
  }

  static HASHRAND_COLD const char* fault(const Parameter* parameters) {
    return fault_of<S>(parameters);
  }

  // Out of line, so that a sampler's code is compiled once.
  static HASHRAND_COLD Value one(const S& sampler, StreamHandle stream, u64 position) {
    return value_at(sampler, stream, position);
  }

  static void constant(const void* prepared, const Span& span, void* memory) {
    const S& sampler = *static_cast<const S*>(prepared);
    Value* out = static_cast<Value*>(memory);
    u32 done = 0;
    if constexpr (is_per_block<S>) {
      if (span.step == 1 && span.count > 1) {
        if (span.position % S::values_per_input)
          out[done++] = one(sampler, span.stream, span.position);
        const u32 inputs = (span.count - done) / S::values_per_input;
        transform_run(sampler, span.stream, span.position + done, inputs, out + done);
        done += inputs * S::values_per_input;
      }
    }
    for (; done < span.count; ++done) {
      out[done] = one(sampler, span.stream, span.position + done * span.step);
    }
  }

  static void varying(const Parameter (*parameters)[max_parameters], const Span& span, void* out) {
    for (u32 i = 0; i < span.count; ++i) {
      static_cast<Value*>(out)[i] = fault(parameters[i]) ? invalid<Value>()
                                                         : one(build<S>(parameters[i]), span.stream,
                                                               span.position + i * span.step);
    }
  }

  // The main loop has no branch, so it vectorises. Rare inputs are mended afterwards.
  // `common` must look up exactly one row of a sampler's table.
  static void transform_run(const S sampler, StreamHandle stream, u64 position, u32 count,
                            Value* __restrict__ out) {
    using Input = typename S::Input;
    constexpr u32 each = S::values_per_input, per_block = inputs_per_block<Input>;
    alignas(32) Block blocks[tile / values_per_block<S> + 2 * batch];
    const u32 skip = u32(position / each % per_block);
    stream.stream->blocks(position / each / per_block, S::domain,
                          (skip + count + per_block - 1) / per_block, blocks, out);
    const Input* inputs = reinterpret_cast<const Input*>(blocks) + skip;

    using Table = typename S::Table;
    typename Table::Row rows[Table::size ? tile / each : 1];
    if constexpr (Table::size > 0) {
      u32 numbers[tile / each];
      for (u64 i = 0; i < count; ++i) sampler.common(inputs[i], NotingLookup<Table>{numbers + i});
#pragma GCC unroll 4
      for (u64 i = 0; i < count; ++i) rows[i] = Table::rows()[numbers[i]];
    }

    u32 any_rare = 0;
    for (u64 i = 0; i < count; ++i) {
      any_rare |= sampler.is_rare(inputs[i]);
      const auto result =
          sampler.common(inputs[i], CopiedLookup<Table>{rows + (Table::size ? i : 0)});
      HASHRAND_UNROLL
      for (u32 v = 0; v < each; ++v) out[i * each + v] = sampler.finish(member(result, int(v)));
    }
    for (u32 i = 0; any_rare && i < count * each; ++i) {
      if (sampler.is_rare(inputs[i / each])) out[i] = one(sampler, stream, position + i);
    }
  }

  static constexpr Loops loops = {sizeof(Value), constant, varying, fault};
};

}  // namespace hashrand
