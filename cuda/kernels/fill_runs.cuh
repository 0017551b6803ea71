// Fills a layout whose last axis is long, and consecutive both in positions and in memory.
#pragma once

#include "group_run.cuh"
#include "layout.cuh"
#include "tile_arguments.h"

namespace hashrand {

template <class Engine, class S, class Out, int... Known>
__global__ void __launch_bounds__(256, 4)
    fill_runs(const __grid_constant__ CutFill<Runs, S> fill) {
  if (fill.walk.gate.is_shut()) return;
  const auto lookup = SharedLookup<typename S::Table>::load();
  const Walk& walk = fill.walk;
  const u64 length = walk.shape[walk.axes - 1];
  for_each_part(fill.cut.parts, fill.cut.rows, [&](u64 row, u64 part) {
    const Place place = Layout<Known...>::template element<0>(walk, row * length).place;
    fill_part(fill.sampler, CompactStream<Engine>{&walk.address.key}, place.position,
              reinterpret_cast<Out*>(walk.out.data + place.out), length, part,
              fill.cut.parts.rounds, lookup);
  });
}

}  // namespace hashrand
