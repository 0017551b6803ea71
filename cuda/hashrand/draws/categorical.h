// One index from a line of logits, by Gumbel's race among the survivors of some filters.
// docs/draws.md is the specification.
#pragma once

#include "../advance.h"
#include "../samplers/inverted.h"

namespace hashrand {

// The walk is over the lines. Its parameters are their first items, and then the options.
struct Categorical {
  enum { of_items, of_temperature, of_top_k, of_top_p, of_min_p };
  enum Refusal : u32 { none, bad_item, no_item, bad_temperature, bad_top_k, bad_top_p, bad_min_p };
  static constexpr u32 refusals = 8, no_index = ~0u;
  static constexpr u32 longest_weighed = (1 << 24) - 1;  // its weights' sum fits in 64 bits

  Advance lines;
  u32 length;
  i64 step;  // in bytes
  u64 position_step;
  bool holds_weights, has_filters;

  HASHRAND_FN void store(const Place& place, u32 index) const {
    const Operand& out = lines.walk.out;
    const i64 value = i32(index);
    const auto put = [&](auto narrowed) {
      *reinterpret_cast<decltype(narrowed)*>(out.data + place.out) = narrowed;
    };
    const int size = size_of(out.storage);
    size == 8   ? put(value)
    : size == 4 ? put(u32(value))
    : size == 2 ? put(u16(value))
                : put(u8(value));
  }
};

// The items that come before a place in a line's order: the greatest first, then by index.
template <class Raw> struct Limit {
  Raw raw;
  u32 end;

  HASHRAND_FN bool admits(Raw other, u32 index) const {
    return (other > raw) | ((other == raw) & (index < end));
  }
};

template <class Raw> struct Runner {
  F64 score = -infinite<double>();
  F32 noise = -Format<float>::largest;
  u32 index = Categorical::no_index;
  Raw raw = 0;
  bool saw_bad_item = false;

  HASHRAND_FN bool beats(const Runner& other) const {
    if (score != other.score) return score > other.score;
    return noise != other.noise ? noise > other.noise : index < other.index;
  }
  HASHRAND_FN void meet(const Runner& other) {
    const bool is_bad = saw_bad_item | other.saw_bad_item;
    if (other.beats(*this)) *this = other;
    saw_bad_item = is_bad;
  }
};

// An item is "raw" as it is stored, widened to float or double.
template <class T> struct Line {
  using Raw = typename Work<T>::Raw;
  static HASHRAND_FN Raw infinity() { return infinite<Raw>(); }

  const Categorical& job;
  Place place;
  F64 temperature, top_p, min_p;
  i64 top_k;

  HASHRAND_FN Line(const Categorical& job, u64 number)
      : job(job), place(job.lines.walk.place<max_parameters>(number)),
        temperature(option<F64>(Categorical::of_temperature)),
        top_p(option<F64>(Categorical::of_top_p)), min_p(option<F64>(Categorical::of_min_p)),
        top_k(option<i64>(Categorical::of_top_k)) {}

  HASHRAND_FN Categorical::Refusal refusal() const {
    if (!is_non_negative<double>(temperature)) return Categorical::bad_temperature;
    if (top_k < 0) return Categorical::bad_top_k;
    if (!(top_p > 0 && top_p <= 1)) return Categorical::bad_top_p;
    return is_probability(min_p) ? Categorical::none : Categorical::bad_min_p;
  }
  HASHRAND_FN bool cuts_by_rank() const { return top_k && top_k < job.length; }
  HASHRAND_FN bool is_filtered() const {
    return temperature > 0 && (cuts_by_rank() || top_p < 1 || min_p > 0);
  }

  HASHRAND_FN u64 address() const {
    return job.lines.walk.parameters[0].data + place.parameters[0];
  }
  HASHRAND_FN Raw at(u32 index) const {
    return widened(*reinterpret_cast<const T*>(address() + index * job.step));
  }
  static HASHRAND_FN Raw widened(T stored) { return Format<T>::widen(stored).raw; }

  // It admits whatever can be picked.
  HASHRAND_FN Limit<Raw> everything() const { return {job.holds_weights ? 0 : -infinity(), 0}; }
  HASHRAND_FN bool is_bad(Raw raw) const {
    return job.holds_weights ? !((raw >= 0) & (raw < infinity())) : raw != raw;
  }

  // These take an item that can be picked.
  HASHRAND_FN F64 logit(Raw raw) const {
    const F64 x = double(raw);
    if (!job.holds_weights) return x;
    const bool is_tiny = x < 0x1p-1000;
    return log(choose(is_tiny, x * 0x1p100, x)) - choose(is_tiny, F64(100 * ln2), 0);
  }
  HASHRAND_FN F64 tempered(F64 x) const { return temperature == 1 ? x : x / temperature; }
  HASHRAND_FN F64 share(Raw raw, F64 largest) const {
    const F64 own = logit(raw);
    return exp(choose(own == largest, F64(0), tempered(own - largest)));
  }
  HASHRAND_FN u64 weight(Raw raw, F64 largest) const {
    return to_integer(floor(share(raw, largest) * 0x1p40));
  }
  HASHRAND_FN bool is_in_nucleus(u64 ahead, u64 total) const {
    return to<F64>(ahead) < top_p * to<F64>(total);
  }
  HASHRAND_FN Runner<Raw> runner(Raw raw, u32 index, F32 noise) const {
    if (temperature == 0) return {logit(raw), 0, index, raw};
    return {tempered(logit(raw)) + to<F64>(noise), noise, index, raw};
  }

 private:
  template <class Number> HASHRAND_FN Number option(int p) const {
    const Operand& operand = job.lines.walk.parameters[p];
    if (operand.is_constant) return operand.constant(operand.storage).as<Number>();
    return load(operand, place.parameters[p]).template as<Number>();
  }
  static HASHRAND_COLD Parameter load(const Operand& operand, i64 offset) {
    return operand.element(offset, operand.storage);
  }
};

// The greatest value of T for which `is_reached` holds, as it does for all that are less.
template <class T, class IsReached> HASHRAND_FN auto greatest_where(IsReached is_reached) {
  using Bits = typename Format<T>::Bits;
  constexpr Bits sign = Bits(1) << (8 * sizeof(T) - 1);
  const auto value = [](Bits key) {
    return Line<T>::widened(bit_cast<T>(Bits(key & sign ? key ^ sign : ~key)));
  };
  Bits key = 0;
  HASHRAND_NO_UNROLL
  for (Bits bit = sign; bit; bit >>= 1) {
    if (is_reached(value(key | bit))) key |= bit;
  }
  return key ? value(key) : -Line<T>::infinity();  // the keys below that one's are NaN
}

// Admits the first `top_k` items, by bisection. `count(limit)` says how many a limit admits.
template <class T, class Count>
HASHRAND_FN auto limit_by_counting(const Line<T>& line, Count count) {
  using Raw = typename Line<T>::Raw;
  const u32 k = u32(line.top_k), all = Categorical::no_index;
  const Raw raw = greatest_where<T>([&](Raw trial) { return count(Limit<Raw>{trial, all}) >= k; });
  if (raw <= line.everything().raw) return line.everything();
  u32 least = 0, most = count(Limit<Raw>{raw, all}) == k ? 0 : line.job.length;
  if (!most) return Limit<Raw>{raw, all};
  HASHRAND_NO_UNROLL
  while (least < most) {
    const u32 middle = (least + most) / 2;
    count(Limit<Raw>{raw, middle}) >= k ? most = middle : least = middle + 1;
  }
  return Limit<Raw>{raw, least};
}

struct Pick {
  u32 index;
  Categorical::Refusal refusal;

  template <class Raw> static HASHRAND_FN Pick of(const Runner<Raw>& winner) {
    if (winner.saw_bad_item) return {Categorical::no_index, Categorical::bad_item};
    return {winner.index,
            winner.index == Categorical::no_index ? Categorical::no_item : Categorical::none};
  }
};

// A search goes over a line's items, and has
//   race(limit)                                 the best Runner that a limit admits
//   survey()                                    a Runner with only the greatest `raw` and the flag
//   first_k()                                   after that, the Limit that `top_k` sets
//   largest_raced()                             the greatest `raw`, after a race of every item
//   is_in_nucleus(ahead, kept, largest raw)     by the weights that two limits admit
//
// The survivors come first in the order, so if the winner is not among them, nothing after it is.
// The race is run again before it, which seldom takes many tries and needs no sort.
template <bool MayFilter, class T, class Search>
HASHRAND_FN Pick pick(const Line<T>& line, Search& search) {
  using Raw = typename Line<T>::Raw;
  if (const auto refusal = line.refusal()) return {Categorical::no_index, refusal};
  const bool is_filtered = MayFilter && line.is_filtered();
  Limit<Raw> kept = line.everything();
  Raw largest = 0;
  bool has_largest = is_filtered && line.cuts_by_rank();
  if (has_largest) {
    const Runner<Raw> survey = search.survey();
    if (survey.saw_bad_item || !kept.admits(largest = survey.raw, 0)) return Pick::of(survey);
    kept = search.first_k();
  }
  for (Limit<Raw> limit = kept;; has_largest = true) {
    const Runner<Raw> winner = search.race(limit);
    if (!is_filtered || Pick::of(winner).refusal) return Pick::of(winner);
    if (!has_largest) largest = search.largest_raced();
    limit = {winner.raw, winner.index};
    if (line.min_p > 0 && line.share(winner.raw, line.logit(largest)) < line.min_p) {
      limit.end = 0;
    } else if (line.top_p == 1 || search.is_in_nucleus(limit, kept, largest)) {
      return Pick::of(winner);
    }
  }
}

// All but the race, by one thread.
template <class T> struct PlainSearch {
  using Raw = typename Line<T>::Raw;
  const Line<T>& line;

  HASHRAND_FN Runner<Raw> survey() const {
    Runner<Raw> found;
    found.raw = line.everything().raw;
    for (u32 i = 0; i < line.job.length; ++i) {
      const Raw raw = line.at(i);
      found.raw = raw > found.raw ? raw : found.raw;
      found.saw_bad_item |= line.is_bad(raw);
    }
    return found;
  }

  HASHRAND_FN Raw largest_raced() const { return survey().raw; }

  HASHRAND_FN Limit<Raw> first_k() const {
    return limit_by_counting(line, [&](Limit<Raw> limit) {
      u32 count = 0;
      for (u32 i = 0; i < line.job.length; ++i) count += limit.admits(line.at(i), i);
      return count;
    });
  }

  HASHRAND_FN bool is_in_nucleus(Limit<Raw> ahead, Limit<Raw> kept, Raw largest) const {
    const F64 top = line.logit(largest);
    u64 before = 0, total = 0;
    HASHRAND_NO_UNROLL
    for (u32 i = 0; i < line.job.length; ++i) {
      const Raw raw = line.at(i);
      if (!kept.admits(raw, i)) continue;
      const u64 weight = line.weight(raw, top);
      total += weight, before += ahead.admits(raw, i) ? weight : 0;
    }
    return line.is_in_nucleus(before, total);
  }
};

}  // namespace hashrand
