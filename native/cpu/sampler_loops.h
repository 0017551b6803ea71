// The loops that are compiled for each sampler. They take one batch.
#pragma once

#include "engines.h"
#include "hashrand/parameter.h"
#include "hashrand/samplers/integers.h"

namespace hashrand {

using native::Batch;
using native::Column;
static_assert(sizeof(Batch::parameters) == max_parameters * sizeof(Column));

struct Loops {
  int value_size;
  void (*constant)(const void* prepared, const Batch&, StreamHandle, void* out);
  void (*varying)(const Batch&, bool all_valid, StreamHandle, void* out);
  u32 (*leading_valid)(const Batch&, u32 first, u32 count);

  // Per block: all the values of some blocks. It says if any is rare, and so wrong.
  bool (*common)(const void* prepared, const Block*, u32 count, void* out) = nullptr;
  u32 domain = 0;
};

HASHRAND_FN Parameter parameter_at(const Column& column, u32 i) {
  const u64 bits = column.bits[i * column.varies];
  if (column.kind == Column::real) return {bits, Parameter::real};
  return column.kind == Column::signed_integer ? Parameter::of(i64(bits)) : Parameter::of(bits);
}

// Of some elements of a column of integers.
inline void extremes(const Column& column, u32 first, u32 count, Parameter& least,
                     Parameter& most) {
  if (!column.varies) return;
  const u64 bias = column.kind == Column::signed_integer ? 0 : u64(1) << 63;
  i64 low = i64(column.bits[first] ^ bias), high = low;
  for (u64 i = first; i < first + count; ++i) {
    low = lesser(low, i64(column.bits[i] ^ bias));
    high = greater(high, i64(column.bits[i] ^ bias));
  }
  const u64 both[] = {low ^ bias, high ^ bias};
  least = parameter_at({both, column.kind, true}, 0);
  most = parameter_at({both, column.kind, true}, 1);
}

HASHRAND_FN u64 position_at(const Batch& batch, u32 i) {
  return batch.positions ? batch.positions[i] : batch.first + i;
}

// The input of each listed position, where an input gives `Each` values.
template <class Input, int Each>
HASHRAND_COLD void hash_inputs(const Batch& listed, u32 domain, Input* __restrict__ inputs) {
  constexpr int per_block = inputs_per_block<Input>;
  alignas(64) Block room[per_block > 1 ? Batch::most_varying : 1];
  Block* const blocks = per_block > 1 ? room : reinterpret_cast<Block*>(inputs);
  constexpr int shift = __builtin_ctz(per_block * Each);
  if (listed.keys) {
    keyed_engines[listed.engine](listed.keys, listed.sequences, listed.positions, shift, domain,
                                 listed.count, blocks);
  } else {
    listed_engines[listed.engine](*static_cast<const Key*>(listed.key), listed.positions, shift,
                                  domain, listed.count, blocks);
  }
  for (u64 i = 0; per_block > 1 && i < listed.count; ++i) {
    inputs[i] = reinterpret_cast<const Input*>(blocks + i)[listed.positions[i] / Each % per_block];
  }
}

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

  static native::Fault prepare(const void* parameters, void* prepared) {
    const Parameter* own = static_cast<const Parameter*>(parameters);
    if (const Fault fault = fault_of<S>(own)) return {fault.text, fault.is_overflow, -1};
    const S sampler = build<S>(own);
    __builtin_memcpy(prepared, &sampler, sizeof sampler);
    return {};
  }

  struct Parameters {
    Parameter own[max_parameters];

    HASHRAND_FN Parameters(const Batch& batch, u32 i) {
      HASHRAND_UNROLL
      for (int p = 0; p < parameter_count<S>; ++p) own[p] = parameter_at(batch.parameters[p], i);
    }
  };

  // For these, finding each parameter's kind would take as long as the rest.
  static constexpr bool is_light_and_real() {
    if constexpr (is_per_block<S>) return S::is_light && is_floating<Value> && parameter_count<S>;
    return false;
  }

  static HASHRAND_FN bool are_real(const Batch& batch) {
    for (int p = 0; p < parameter_count<S>; ++p) {
      if (batch.parameters[p].kind != Column::real) return false;
    }
    return true;
  }

  // Samplers that are built as they are used, in a loop that vectorises.
  struct FromReals {
    const u64* bits;  // [parameter][Batch::most_varying]

    HASHRAND_FN S operator[](u64 i) const {
      Parameter own[max_parameters];
      for (int p = 0; p < parameter_count<S>; ++p) {
        own[p] = {bits[p * Batch::most_varying + i], Parameter::real};
      }
      return build<S>(own);
    }
    HASHRAND_FN FromReals from(u32 first) const { return {bits + first}; }
  };

  static HASHRAND_COLD u32 leading_valid(const Batch& batch, u32 first, u32 count) {
    u32 i = first;
    if constexpr (is_light_and_real()) {
      for (const bool is_quick = are_real(batch); is_quick && i < first + count; ++i) {
        Parameters all(batch, i);
        for (int p = 0; p < parameter_count<S>; ++p) all.own[p].kind = Parameter::real;
        if (fault_of<S>(all.own)) break;
      }
    } else if constexpr (is_same<S, Integers>) {
      // Every range lies between the narrowest and the widest that these bounds could make.
      Parameters narrowest(batch, first), widest = narrowest;
      extremes(batch.parameters[0], first, count, widest.own[0], narrowest.own[0]);
      extremes(batch.parameters[1], first, count, narrowest.own[1], widest.own[1]);
      if (!fault_of<S>(narrowest.own) && !fault_of<S>(widest.own)) return count;
    }
    while (i < first + count && !fault_of<S>(Parameters(batch, i).own)) ++i;
    return i - first;
  }

  // Out of line, so that a sampler's code is compiled once.
  static HASHRAND_COLD Value one(const S& sampler, StreamHandle stream, u64 position) {
    return value_at(sampler, stream, position);
  }

  static void constant(const void* prepared, const Batch& batch, StreamHandle stream, void* out) {
    fill(Same{*static_cast<const S*>(prepared)}, batch, stream, static_cast<Value*>(out));
  }

  static void varying(const Batch& given, bool all_valid, StreamHandle stream, void* memory) {
    const Batch batch = given;  // a copy cannot alias what is written
    Value* out = static_cast<Value*>(memory);
    if constexpr (is_light_and_real()) {
      if (all_valid && !batch.positions && are_real(batch)) {
        alignas(64) u64 bits[parameter_count<S>][Batch::most_varying];  // `out` may be a parameter
        for (int p = 0; p < parameter_count<S>; ++p) {
          const Column column = batch.parameters[p];
          for (u32 i = 0; i < batch.count; ++i) bits[p][i] = column.bits[column.varies ? i : 0];
        }
        return fill_in_order(FromReals{bits[0]}, given, stream, out);
      }
    }
    if constexpr (is_per_block<S> && parameter_count<S> > 0) {
      if (all_valid) {
        constexpr u32 each = S::values_per_input;
        alignas(S) char built[Batch::most_varying * each * sizeof(S)];
        S* samplers = reinterpret_cast<S*>(built);
        const u32 copies = batch.positions ? each : 1;  // see fill_listed
        for (u32 i = 0; i < batch.count; ++i) {
          const S sampler = build<S>(Parameters(batch, i).own);
          for (u32 v = 0; v < each; ++v) samplers[i * copies + v] = sampler;
        }
        return fill(Each{samplers}, given, stream, out);
      }
    }
    if constexpr (is_same<S, Integers>) {
      if (all_valid && fill_narrow(given, stream, out)) return;
    }
    for (u32 i = 0; parameter_count<S> && i < batch.count; ++i) {
      out[i] = all_valid || leading_valid(given, i, 1)
                   ? one(build<S>(Parameters(batch, i).own), stream.of(batch, i),
                         position_at(batch, i))
                   : invalid<Value>();
    }
  }

  // Integers that all take 32-bit words share their blocks. Returns false if they do not.
  static bool fill_narrow(const Batch& given, StreamHandle stream, Value* out) {
    using Narrow = OneBoundedInteger<u32>;
    const Batch batch = given;
    alignas(Narrow) char built[Batch::most_varying * sizeof(Narrow)];
    Narrow* const samplers = reinterpret_cast<Narrow*>(built);
    for (u32 i = 0; i < batch.count; ++i) {
      const S own = build<S>(Parameters(batch, i).own);
      if (!own.is_narrow()) return false;
      samplers[i] = Narrow(own.low, own.span);
    }
    return LoopsOf<Narrow>::fill(typename LoopsOf<Narrow>::Each{samplers}, given, stream, out),
           true;
  }

  // The sampler of each value in a batch.
  struct Same {
    S sampler;
    HASHRAND_FN const S& operator[](u64) const { return sampler; }
    HASHRAND_FN Same from(u32) const { return *this; }
  };
  struct Each {
    const S* samplers;
    HASHRAND_FN const S& operator[](u64 i) const { return samplers[i]; }
    HASHRAND_FN Each from(u32 first) const { return {samplers + first}; }
  };

  template <class Samplers>
  static void fill(Samplers samplers, const Batch& batch, StreamHandle stream, Value* out) {
    if constexpr (is_per_block<S>) {
      if (batch.positions) return fill_listed(samplers, batch, stream, out);
    }
    fill_in_order(samplers, batch, stream, out);
  }

  template <class Samplers>
  static HASHRAND_FN void fill_in_order(Samplers samplers, const Batch& batch, StreamHandle stream,
                                        Value* out) {
    u32 done = 0;
    if constexpr (is_per_block<S>) {
      if (batch.count > 1) {
        if (batch.first % S::values_per_input) out[done++] = one(samplers[0], stream, batch.first);
        const u32 inputs = (batch.count - done) / S::values_per_input;
        fill_run(samplers.from(done), stream, batch.first + done, inputs, out + done);
        done += inputs * S::values_per_input;
      }
    }
    for (; done < batch.count; ++done) {
      out[done] = one(samplers[done], stream.of(batch, done), position_at(batch, done));
    }
  }

  template <class Samplers>
  static HASHRAND_FN void fill_run(const Samplers& samplers, StreamHandle stream, u64 position,
                                   u32 count, Value* out) {
    using Input = typename S::Input;
    constexpr u32 each = S::values_per_input, per_block = inputs_per_block<Input>;
    alignas(64) Block blocks[Batch::most / values_per_block<S> + 2 * batch];
    const u32 skip = u32(position / each % per_block);
    stream.stream->blocks(position / each / per_block, S::domain,
                          (skip + count + per_block - 1) / per_block, blocks, out);
    const Input* inputs = reinterpret_cast<const Input*>(blocks) + skip;
    if (!transform_common(samplers, inputs, count, out)) return;
    for (u32 i = 0; i < count * each; ++i) {
      if (samplers[i].is_rare(inputs[i / each])) out[i] = one(samplers[i], stream, position + i);
    }
  }

  // Each position has an input to itself. Of a pair of values it keeps one.
  template <class Samplers>
  static HASHRAND_COLD void fill_listed(const Samplers& samplers, const Batch& listed,
                                        StreamHandle stream, Value* out) {
    constexpr u32 each = S::values_per_input;
    const u32 count = listed.count;
    const u64* const positions = listed.positions;
    alignas(64) typename S::Input inputs[Batch::most_varying];
    hash_inputs<typename S::Input, each>(listed, S::domain, inputs);
    Value pairs[each > 1 ? each * Batch::most_varying : 1];
    const bool any_rare = transform_common(samplers, inputs, count, each > 1 ? pairs : out);
    for (u32 i = 0; each > 1 && i < count; ++i) out[i] = pairs[i * each + positions[i] % each];
    for (u32 i = 0; any_rare && i < count; ++i) {
      const S& sampler = samplers[i * each];
      if (sampler.is_rare(inputs[i])) out[i] = one(sampler, stream.of(listed, i), positions[i]);
    }
  }

  // It says if there are rare inputs for the caller to mend.
  template <class Samplers, class Input>
  static HASHRAND_COLD bool transform_common(const Samplers& given, const Input* inputs, u32 count,
                                             Value* __restrict__ out) {
#if defined(__AVX2__)
    // Only pairs of float64 normals have enough arithmetic to repay a third copy.
    if constexpr (is_same<Input, WordPair> && is_same<Samplers, Same>) {
      if (native::use_avx512) return transform_widely(given, inputs, count, out);
    }
#endif
    return transform_inline(given, inputs, count, out);
  }

#if defined(__AVX2__)
  HASHRAND_AVX512 static HASHRAND_COLD bool transform_widely(
      const Same& given, const WordPair* inputs, u32 count, Value* __restrict__ out) {
    return transform_inline(given, inputs, count, out);
  }
#endif

  // It has no branch, so it vectorises. `common` must look up exactly one row of a sampler's table.
  template <class Samplers, class Input>
  static HASHRAND_FN bool transform_inline(const Samplers& given, const Input* inputs, u32 count,
                                           Value* __restrict__ out) {
    constexpr u32 each = S::values_per_input;
    const Samplers samplers = given;
    using Table = typename S::Table;
    typename Table::Row rows[Table::size ? Batch::most / each : 1];
    if constexpr (Table::size > 0) {
      u32 numbers[Batch::most / each];
      for (u64 i = 0; i < count; ++i) {
        samplers[i * each].common(inputs[i], NotingLookup<Table>{numbers + i});
      }
#pragma GCC unroll 4
      for (u64 i = 0; i < count; ++i) rows[i] = Table::rows()[numbers[i]];
    }

    u32 any_rare = 0;
    for (u64 i = 0; i < count; ++i) {
      const S& sampler = samplers[i * each];
      const Input input = inputs[i];
      any_rare |= sampler.is_rare(input);
      const auto result = sampler.common(input, CopiedLookup<Table>{rows + (Table::size ? i : 0)});
      HASHRAND_UNROLL
      for (u32 v = 0; v < each; ++v) {
        out[i * each + v] = samplers[i * each + v].finish(member(result, int(v)));
      }
    }
    return any_rare;
  }

  static constexpr Loops listed() {
    Loops loops = {sizeof(Value), constant, varying, leading_valid};
    if constexpr (is_per_block<S>) {
      using Input = typename S::Input;
      loops.domain = S::domain;
      loops.common = [](const void* prepared, const Block* blocks, u32 count, void* out) {
        return transform_common(Same{*static_cast<const S*>(prepared)},
                                reinterpret_cast<const Input*>(blocks),
                                count * inputs_per_block<Input>, static_cast<Value*>(out));
      };
    }
    return loops;
  }
};

template <class S> inline constexpr Loops loops_of = LoopsOf<S>::listed();

}  // namespace hashrand
