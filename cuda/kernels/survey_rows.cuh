// Reads the parameters of a long row with a block of threads. A survey finds whether the sampler's
// `fault` would refuse the row, and whatever else a fill must know of the whole row beforehand.
#pragma once

#include "../hashrand/samplers/multivariate_normal.h"
#include "../hashrand/samplers/shares.h"
#include "find_fault.cuh"
#include "ordered_sum.cuh"
#include "typed_row.cuh"

namespace hashrand {

// visit(value) for a thread's part of the first parameter, and for some zeros.
template <class T, class AnyRow, class Visit>
HASHRAND_FN void for_own_columns(const Team& team, const AnyRow& row, Visit visit) {
  constexpr u32 batch = 4;
  HASHRAND_NO_UNROLL
  for (u64 first = team.number; first < row.length; first += team.size * batch) {
    const auto values = read_columns<T, 0, batch>(row, first, team.size, row.length);
    HASHRAND_UNROLL
    for (const T value : values.item) visit(value);
  }
}

template <class S> struct Survey;

// The kinds of alpha in a row, or in a part of one.
template <class T> struct Alphas {
  enum : u32 { bad = 1, positive = 2, large = 4 };
  u32 kinds = 0;

  HASHRAND_FN void add(F64 alpha) {
    kinds |= (Dirichlet<T>::allows(alpha) ? 0 : bad) | (alpha != 0 ? positive : 0) |
             (Dirichlet<T>::is_small(alpha) ? 0 : large);
  }
  HASHRAND_FN bool is_faulty() const { return (kinds & (bad | positive)) != positive; }
  HASHRAND_FN bool all_small() const { return !(kinds & large); }
};

template <class T> struct Survey<Dirichlet<T>> {
  bool is_faulty = false, all_small = false;

  template <class AnyRow> HASHRAND_FN Survey(const Team& team, const AnyRow& row) {
    if (row.rows.walk.is_checked) {  // one large alpha then says all
      const u64 column = lesser(u64(team.number), row.length - 1);
      if (team.any(!Dirichlet<T>::is_small(read_once<F64, 0>(row, column)))) return;
    }
    Alphas<T> alphas;
    for_own_columns<F64>(team, row, [&](F64 alpha) { alphas.add(alpha); });
    alphas.kinds = team.reduce(alphas.kinds, [](u32 a, u32 b) { return a | b; });
    is_faulty = alphas.is_faulty();
    all_small = alphas.all_small();
  }
};

// rest.subtract() of every thread's chances in order. Returns the rest before this thread's.
template <int Count>
HASHRAND_FN Multinomial::Remainder subtract_in_order(Multinomial::Remainder& rest,
                                                     Columns<F64, Count> chances) {
  Terms terms = {};
  HASHRAND_UNROLL
  for (int k = 0; k < Count; ++k) terms.item[k] = -chances.item[k];
  const OrderedSum rounded = add_in_order(rest.rounded, terms);
  Multinomial::Remainder step = {rounded.before_own};
  HASHRAND_UNROLL
  for (int k = 0; k < Count; ++k) {
    step.error = 0;
    step.subtract(chances.item[k]);
    terms.item[k] = step.error;
  }
  const OrderedSum error = add_in_order(rest.error, terms);
  rest = {rounded.total, error.total};
  return {rounded.before_own, error.before_own};
}

template <> struct Survey<Multinomial> {
  bool is_faulty = true;
  Multinomial::Remainder rest;  // before the last column

  template <class AnyRow> HASHRAND_FN Survey(const Team& team, const AnyRow& row) {
    const u64 last = row.length - 1;
    if (Multinomial::fault_of_trials(row)) return;
    if (!is_probability(read_once<F64, 1>(row, last))) return;
    HASHRAND_NO_UNROLL
    for (u64 first = 0; first < last; first += team.size * Terms::count) {
      const u64 own = first + team.number * Terms::count;
      const auto chances = read_columns<F64, 1, Terms::count>(row, own, 1, last);
      bool is_bad = false;
      HASHRAND_UNROLL
      for (const F64 p : chances.item) is_bad |= !is_probability(p);
      if (team.any(is_bad)) return;
      subtract_in_order(rest, chances);
    }
    is_faulty = Multinomial::fault_of_sum(row, rest);
  }
};

template <> struct Survey<MultivariateHypergeometric> {
  bool is_faulty;
  u64 total = 0;

  template <class AnyRow> HASHRAND_FN Survey(const Team& team, const AnyRow& row) {
    constexpr u64 too_many = Hypergeometric::max_items + 1;  // as a negative count is, unsigned
    const auto add = [](u64 a, u64 b) { return lesser(a + lesser(b, +too_many), +too_many); };
    for_own_columns<i64>(team, row, [&](i64 items) { total = add(total, u64(items)); });
    total = team.reduce(total, add);
    is_faulty = total == too_many || MultivariateHypergeometric::fault_of_sample(row, i64(total));
  }
};

template <class T> struct Survey<MultivariateNormal<T>> {
  bool is_faulty;

  template <class AnyRow> HASHRAND_FN Survey(const Team& team, const AnyRow& row)
      : is_faulty(team.any(MultivariateNormal<T>::fault(row, team.number, team.size))) {}
};

template <class S, int... Storages>
__global__ void __launch_bounds__(512)
    find_long_row_fault(const __grid_constant__ Checked<RowWalk> check) {
  const Team team;
  for (u64 index = blockIdx.x; index < check.walk.walk.count; index += gridDim.x) {
    if (!Survey<S>(team, TypedRow<Storages...>(check.walk, index)).is_faulty) continue;
    if (team.number == 0) report(check.verdict, index);
    return;
  }
}

}  // namespace hashrand
