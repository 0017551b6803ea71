// Fills long rows that share out a total, a block of threads to a row.
#pragma once

#include "squeezed_variates.cuh"
#include "survey_rows.cuh"

namespace hashrand {

template <class Out>
HASHRAND_FN void fill_columns(const Team& team, RowOutput<Out> out, u64 begin, u64 end, Out value) {
  HASHRAND_NO_UNROLL
  for (u64 j = begin + team.number; j < end; j += team.size) out[j] = value;
}

// Dirichlet::total of a row in which each thread has written its own columns.
template <class T> HASHRAND_FN Real<T> total_of(const Team& team, RowOutput<T> out, u64 length) {
  if constexpr (is_same<T, float>) {
    // Sums of positive terms in two orders differ so little that they nearly always round alike.
    F64 own = 0;
#pragma unroll 4
    for (u64 j = team.number; j < length; j += team.size) own = own + exact(out[j]);
    const F64 sum = team.reduce(own, [](F64 a, F64 b) { return a + b; });
    const F64 slack = sum * to<F64>(length) * 0x1p-51;
    if (to<F32>(sum - slack) == to<F32>(sum + slack)) return to<F32>(sum);
  }
  __syncthreads();
  F64 sum = 0;
  HASHRAND_NO_UNROLL
  for (u64 first = 0; first < length; first += team.size * Terms::count) {
    Terms terms;
    HASHRAND_UNROLL
    for (u32 k = 0; k < Terms::count; ++k) {
      const u64 j = first + team.number * Terms::count + k;
      terms.item[k] = exact(j < length ? out[j] : T(0));
    }
    sum = add_in_order(sum, terms).total;
  }
  return to<Real<T>>(sum);
}

// The variates wait in `out` for their sum.
template <class T, class AnyRow, class AnyStream>
HASHRAND_FN void fill_together(const Team& team, AnyRow row, const Survey<Dirichlet<T>>& survey,
                               const AnyStream& stream, RowOutput<T> out) {
  using S = Dirichlet<T>;
  using R = Real<T>;
  constexpr u32 batch = 4;
  row.begin = team.number;
  squeezed_variates<T>(row, stream, survey.all_small, out, team.size);
  if (survey.all_small) {
    const auto larger = [](R a, R b) { return greater(a, b); };
    S::leave_logs(row, team.reduce(S::largest(row, out, team.size), larger), out, team.size);
  }
  const R total = total_of(team, out, row.length);
  HASHRAND_NO_UNROLL
  for (u64 first = team.number; first < row.length; first += team.size * batch) {
    T variates[batch];
    HASHRAND_UNROLL
    for (u32 k = 0; k < batch; ++k) {
      const u64 j = first + k * team.size;
      variates[k] = j < row.length ? out[j] : T(0);
    }
    HASHRAND_UNROLL
    for (u32 k = 0; k < batch; ++k) {
      const u64 j = first + k * team.size;
      if (j < row.length) out[j] = (R(variates[k]) / total).raw;
    }
  }
}

// The few neighbouring columns that a thread has in a tile of counts.
struct Stretch {
  static constexpr u32 longest = 4;
  u64 begin, end, tile_end;

  HASHRAND_FN Stretch(const Team& team, u64 tile_begin, u64 row_end) {
    const u32 columns = u32(lesser(row_end - tile_begin, u64(team.size * longest)));
    const u32 each = (columns + team.size - 1) / team.size;
    tile_end = tile_begin + columns;
    begin = lesser(tile_begin + team.number * each, tile_end);
    end = lesser(begin + each, tile_end);
  }
};

// Draws a tile of counts, each of which depends on what those before it leave of `left`, and
// returns what they all leave. `draw(reaching, draft)` draws a stretch, and returns what it took.
//
// A thread guesses what reaches it, from the share of the chance that is `ahead`, and draws again
// whenever the earlier threads' counts say otherwise. Each round settles at least one more thread.
// A few rounds settle them all, since a count seldom moves when what reaches it moves a little.
template <class Out, class Draw>
HASHRAND_FN u64 draw_tile(const Team& team, const Stretch& own, u64 left, F64 ahead,
                          RowOutput<Out> out, Draw draw) {
  const auto add = [&](u64 a, u64 b) { return lesser(a + b, left); };
  Out counts[Stretch::longest];
  u64 reaching = left - lesser(__double2ull_rz((to<F64>(left) * ahead).raw), left);
  u64 tried = ~u64(0), taken = 0, all_taken;
  do {
    if (reaching != tried) taken = draw(tried = reaching, Draft<Out>{counts, own.begin});
    const Scan<u64> sums = team.scan(taken, u64(0), add);
    reaching = left - add(sums.earlier_warps, sums.earlier_lanes);
    all_taken = sums.total;
  } while (team.any(reaching != tried));
  HASHRAND_NO_UNROLL
  for (u64 j = own.begin; j < own.end; ++j) out[j] = counts[j - own.begin];
  return left - all_taken;
}

template <class Out, class AnyRow, class AnyStream>
HASHRAND_FN void fill_together(const Team& team, const AnyRow& row,
                               const Survey<Multinomial>& survey, const AnyStream& stream,
                               RowOutput<Out> out) {
  using S = Multinomial;
  const u64 last = row.length - 1;
  S::Remainder rest = S::whole(row, survey.rest);
  u64 left = S::trials(row), done = 0;
  while (left && done < last) {
    const Stretch own(team, done, last);
    const F64 of_tile = rest.value();
    const auto chances = read_columns<F64, 1, Stretch::longest>(row, own.begin, 1, own.end);
    const S::Remainder own_rest = subtract_in_order(rest, chances);
    left = draw_tile(team, own, left, 1 - own_rest.value() / of_tile, out,
                     [&](u64 reaching, Draft<Out> draft) {
                       S::Remainder chance = own_rest;
                       return reaching - S::share_out<Out>(row, stream, own.begin, own.end,
                                                           reaching, chance, draft);
                     });
    done = own.tile_end;
  }
  fill_columns(team, out, done, last, Out(0));
  if (team.number == 0) out[last] = Out(left);
}

template <class Out, class AnyRow, class AnyStream>
HASHRAND_FN void fill_together(const Team& team, const AnyRow& row,
                               const Survey<MultivariateHypergeometric>& survey,
                               const AnyStream& stream, RowOutput<Out> out) {
  using S = MultivariateHypergeometric;
  u64 left = read_once<i64, 1>(row), items = survey.total, done = 0;
  while (left && done < row.length) {
    const Stretch own(team, done, row.length);
    const auto colors = read_columns<i64, 0, Stretch::longest>(row, own.begin, 1, own.end);
    u64 own_items = 0;
    HASHRAND_UNROLL
    for (const i64 color : colors.item) own_items += color;
    const Scan<u64> sums = team.scan(own_items, u64(0), [](u64 a, u64 b) { return a + b; });
    const u64 ahead = sums.earlier_warps + sums.earlier_lanes, others = items - ahead;
    left = draw_tile(team, own, left, to<F64>(ahead) / to<F64>(items), out,
                     [&](u64 reaching, Draft<Out> draft) {
                       const i64 sample = lesser(reaching, others);  // a guess may be too large
                       return u64(sample - S::share_out<Out>(row, stream, own.begin, own.end,
                                                             sample, others, draft));
                     });
    items -= sums.total;
    done = own.tile_end;
  }
  fill_columns(team, out, done, row.length, Out(0));
}

template <class Engine, class S, class Out, int... Storages>
__global__ void __launch_bounds__(is_floating<Out> ? 1024 : 512)
    fill_long_rows(const __grid_constant__ RowWalk rows) {
  if (rows.walk.gate.is_shut()) return;
  const Team team;
  for (u64 index = blockIdx.x; index < rows.walk.count; index += gridDim.x) {
    TypedRow<Storages...> row(rows, index);
    const auto stream = stream_at<Engine>(rows.walk, row.place.position);
    const RowOutput<Out> out = {rows.walk.out.data + row.place.out, rows.out_step};
    const Survey<S> survey(team, row);
    if (survey.is_faulty) {
      fill_columns(team, out, 0, row.length, invalid<Out>());
    } else {
      fill_together(team, row, survey, stream, out);
    }
  }
}

}  // namespace hashrand
