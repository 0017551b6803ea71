// Fills and checks rows, a thread to a row.
#pragma once

#include "../hashrand/row.h"
#include "find_fault.cuh"

namespace hashrand {

// A row must be one piece.
template <class Engine, class S, class Out>
__global__ void __launch_bounds__(256) fill_rows(const __grid_constant__ RowWalk rows) {
  for_each_index(rows.walk.count, [&](u64 index) {
    Row row(rows, index);
    const auto stream = stream_at<Engine>(rows.walk, row.place.position);
    fill_row<S, Out>(row, 0, stream);
  });
}

template <class S>
__global__ void __launch_bounds__(256)
    find_row_fault(const __grid_constant__ Checked<RowWalk> check) {
  u64 first = Verdict::none;
  for_each_index(check.walk.walk.count, [&](u64 index) {
    if (first == Verdict::none && S::fault(Row(check.walk, index))) first = index;
  });
  report(check.verdict, first);
}

}  // namespace hashrand
