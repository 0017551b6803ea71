// The samplers that are per position, on wide packs. One file for each instruction set includes it.
#pragma once

#include <new>

#define HASHRAND_SAMPLER(Type) HASHRAND_LIST(Type)
#include "isa.h"
#include "listing.h"
#include "wide_source.h"

constexpr int first_listed = __COUNTER__ + 1;
#include "hashrand/samplers.h"
constexpr int listed_count = __COUNTER__ - first_listed;

namespace hashrand {

template <class R> HASHRAND_FN auto blend(Mask mask, GammaVariate<R> yes, GammaVariate<R> no) {
  return GammaVariate<R>{blend(mask, yes.body, no.body),
                         blend(mask, yes.log_factor, no.log_factor)};
}

namespace {

using native::Batch;
using native::Column;

// A pack's parameters, or those of the elements that must try again.
struct WideParameter {
  U64 bits;
  Column::Kind kind;

  template <class T> HASHRAND_FN auto as() const {
    if constexpr (is_same<T, F64>) {
      if (kind == Column::real) return F64::from_bits(bits);
      return kind == Column::signed_integer ? to<F64>(I64(bits)) : to<F64>(bits);
    } else if constexpr (is_same<T, i64>) {
      return I64(kind == Column::signed_integer ? bits : lesser(bits, U64(~u64(0) >> 1)));
    } else {
      return Pack<Integer>{bits};
    }
  }
};

// All that is compiled for each sampler.
struct Steps {
  int value_size, parameter_count;
  void (*build)(const WideParameter*, void* sampler);
  u32 (*attempt)(const void* sampler, WideCounters&, void* values);  // a bit for each lane accepted
};

constexpr int max_sampler_size = 32 * sizeof(U64);

template <class S> struct StepsOf {
  using Values = Pack<typename S::Value>;
  static_assert(sizeof(S) <= max_sampler_size);

  static void build(const WideParameter* parameters, void* sampler) {
    new (sampler) S(detail::apply<S, true>(parameters, detail::Signature<S>{}));
  }

  static u32 attempt(const void* built, WideCounters& counters, void* out) {
    const S& sampler = *static_cast<const S*>(built);
    WideSource source = {counters, true};
    Values values = {};
    Mask accepted = true;
    if constexpr (is_per_attempt<S>) {
      accepted = sampler.attempt(source, values);
    } else {
      values = sampler(source);
    }
    if constexpr (holds_pack<Values>) {
      values.bits.store(out);
    } else {
      values.store(out);
    }
    return accepted.bits();
  }

  static constexpr Steps steps = {sizeof(Values) / pack_lanes, parameter_count<S>, build, attempt};
};

// Every element has a first attempt. Those rejected are then packed together for the next.
class Attempts {
 public:
  Attempts(const Steps& steps, const Batch& batch, void* out)
      : steps_(steps), batch_(batch), out_(static_cast<char*>(out)) {
    counters_.key = static_cast<const Key*>(batch.key);
    counters_.hash = pack_hashes[batch.engine][batch.keys != nullptr];
    for (int p = 0; p < steps.parameter_count; ++p) {
      const Column& column = batch.parameters[p];
      parameters_[p] = {column.bits[0], column.kind};
      if (column.varies) varying_[varying_count_++] = p;
    }
    if (!varying_count_) steps.build(parameters_, sampler_);
  }

  void run() {
    try_all();
    for (int left = max_attempts - 1; left && rejected_; --left) try_rejected();
  }

 private:
  // The last pack repeats an element, so that every lane has valid parameters.
  static HASHRAND_FN U64 load(const u64* items, u32 count) {
    if (count == pack_lanes) return U64::load(items);
    u64 padded[pack_lanes];
    for (u32 i = 0; i < pack_lanes; ++i) padded[i] = items[i < count ? i : 0];
    return U64::load(padded);
  }

  static U64 gather(const u64* items, const u16* elements, u32 count) {
    u64 gathered[pack_lanes];
    for (u32 i = 0; i < count; ++i) gathered[i] = items[elements[i]];
    return load(gathered, count);
  }

  HASHRAND_FN void try_all() {
    static constexpr u64 lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (u32 first = 0; first < batch_.count; first += pack_lanes) {
      const u32 count = lesser<u32>(batch_.count - first, pack_lanes);
      counters_.position = batch_.positions ? load(batch_.positions + first, count)
                                            : U64::load(lane_numbers) + (batch_.first + first);
      counters_.domain = domains::first_private;
      if (batch_.keys) {
        counters_.keys = load(batch_.keys + first, count);
        counters_.sequences = load(batch_.sequences + first, count);
      }
      for (int v = 0; v < varying_count_; ++v) {
        parameters_[varying_[v]].bits = load(batch_.parameters[varying_[v]].bits + first, count);
      }
      char* const out = out_ + first * steps_.value_size;
      u32 rejected = attempt(count, count == pack_lanes ? out : values_);
      if (count < pack_lanes) __builtin_memcpy(out, values_, count * steps_.value_size);
      for (; rejected; rejected &= rejected - 1) {
        const int lane = __builtin_ctz(rejected);
        keep(lane, first + lane);
      }
    }
  }

  HASHRAND_FN void try_rejected() {
    const u32 total = rejected_;
    rejected_ = 0;
    for (u32 first = 0; first < total; first += pack_lanes) {
      const u32 count = lesser<u32>(total - first, pack_lanes);
      counters_.position = load(positions_ + first, count);
      counters_.domain = load(domains_ + first, count);
      for (int v = 0; v < varying_count_; ++v) {
        parameters_[varying_[v]].bits = load(kept_parameters_[v] + first, count);
      }
      const u16* const elements = elements_ + first;
      if (batch_.keys) {
        counters_.keys = gather(batch_.keys, elements, count);
        counters_.sequences = gather(batch_.sequences, elements, count);
      }
      u32 rejected = attempt(count, values_);
      if (steps_.value_size == 8) deliver<u64>(elements, count);
      if (steps_.value_size == 4) deliver<u32>(elements, count);
      if (steps_.value_size == 2) deliver<u16>(elements, count);
      for (; rejected; rejected &= rejected - 1) {
        const int lane = __builtin_ctz(rejected);
        keep(lane, elements[lane]);
      }
    }
  }

  // A bit for each lane rejected.
  HASHRAND_FN u32 attempt(u32 count, void* values) {
    if (varying_count_) steps_.build(parameters_, sampler_);
    return ~steps_.attempt(sampler_, counters_, values) & ((1u << count) - 1);
  }

  template <class Word> HASHRAND_FN void deliver(const u16* elements, u32 count) {
    const Word* const values = reinterpret_cast<const Word*>(values_);
    for (u32 i = 0; i < count; ++i) reinterpret_cast<Word*>(out_)[elements[i]] = values[i];
  }

  // Parameters are copied too, since the result may have overwritten them.
  HASHRAND_FN void keep(int lane, u32 element) {
    const auto of = [&](const U64& pack) { return reinterpret_cast<const u64*>(&pack)[lane]; };
    const u32 place = rejected_++;
    elements_[place] = u16(element);
    positions_[place] = of(counters_.position);
    domains_[place] = of(counters_.domain);
    for (int v = 0; v < varying_count_; ++v) {
      kept_parameters_[v][place] = of(parameters_[varying_[v]].bits);
    }
  }

  const Steps& steps_;
  const Batch& batch_;
  char* const out_;
  int varying_[max_parameters], varying_count_ = 0;

  WideCounters counters_;
  WideParameter parameters_[max_parameters];
  alignas(U64) char sampler_[max_sampler_size], values_[sizeof(U64)];

  u32 rejected_ = 0;
  u16 elements_[Batch::most];
  u64 positions_[Batch::most], domains_[Batch::most];
  u64 kept_parameters_[max_parameters][Batch::most_varying];
};

void run_attempts(const void* steps, const Batch& batch, void* out) {
  Attempts(*static_cast<const Steps*>(steps), batch, out).run();
}

template <class S> constexpr const void* steps_of() {
  if constexpr (is_per_position<S>) return &StepsOf<S>::steps;
  return nullptr;
}

template <class Entry> struct Described {
  static constexpr const void* value = steps_of<typename Entry::Sampler>();
};

// The logarithm of a gamma variate, which a Dirichlet row of small alphas needs.
template <class T> struct LogGamma : PerAttempt {
  using Value = T;
  GammaLaw<Real<T>> law;
  Mask is_zero;

  static const char* fault(F64 shape);
  HASHRAND_FN explicit LogGamma(F64 shape) : law(shape), is_zero(shape == 0) {}

  HASHRAND_FN Mask attempt(WideSource& source, Pack<T>& value) const {
    GammaVariate<Real<T>> variate;
    const Mask accepted = law.attempt(source, variate);
    value = choose(!is_zero, log(variate.body) + variate.log_factor, T(-Format<T>::largest)).raw;
    return accepted;
  }
};

constexpr native::WideLoops wide_loops = {
    run_attempts,
    Catalogue<Described, first_listed, listed_count>::entries,
    {steps_of<Gamma<float>>(), steps_of<Gamma<double>>()},
    {steps_of<LogGamma<float>>(), steps_of<LogGamma<double>>()},
    steps_of<Binomial>(),
    steps_of<Hypergeometric>(),
};

}  // namespace
}  // namespace hashrand
