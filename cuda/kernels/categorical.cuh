// Picks from lines of logits: a thread to a short line, and a thread block to a long one or a part.
#pragma once

#include "find_fault.cuh"
#include "team_search.cuh"

namespace hashrand {

__device__ __forceinline__ void deliver(const Picking& picking, u64 line, const Place& place,
                                        Pick pick) {
  picking.job.store(place, pick.index);
  if (pick.refusal && picking.verdict.first) {
    report(picking.verdict, line * Categorical::refusals + pick.refusal);
  }
  const Advance& lines = picking.job.lines;
  if (picking.advances && !lines.move(line, lines.walk.states[line])) {
    picking.job.store(place, Categorical::no_index);
  }
}

// A warp calls it with a part's winner. If it was the last, the warp gets the whole line's.
__device__ __forceinline__ bool join_parts(const Picking& picking, u32 line, Runner<double>& best) {
  u32 arrived = 0;
  if (threadIdx.x == 0) {
    picking.winners[blockIdx.x] = best;
    __threadfence();
    arrived = atomicInc(picking.arrivals + line, picking.parts - 1) + 1;
    __threadfence();
  }
  __syncwarp();
  if (from_lane(arrived, 0) < picking.parts) return false;
  HASHRAND_NO_UNROLL
  for (u32 part = threadIdx.x; part < picking.parts; part += 32) {
    best.meet(picking.winners[line * picking.parts + part]);
  }
  HASHRAND_NO_UNROLL
  for (u32 bit = 16; bit; bit /= 2) best.meet(from_lane(best, threadIdx.x ^ bit));
  return true;
}

template <class T, class AnyStream> struct ThreadSearch : PlainSearch<T> {
  using Raw = typename Line<T>::Raw;
  AnyStream stream;

  __device__ __forceinline__ Runner<Raw> race(Limit<Raw> limit) const {
    const Line<T>& line = this->line;
    const Gumbel<float> gumbel(0, 1);
    Runner<Raw> best;
    u64 position = line.place.position, hashed = ~u64(0);
    Block block;
    HASHRAND_NO_UNROLL
    for (u32 i = 0; i < line.job.length; ++i, position += line.job.position_step) {
      const Raw raw = line.at(i);
      best.saw_bad_item |= line.is_bad(raw);
      if (position / 4 != hashed) block = stream.block(hashed = position / 4, domains::word32);
      if (!limit.admits(raw, i)) continue;
      Words<AnyStream> more(stream, position, domains::first_private);
      const float noise =
          gumbel.finish(transform(gumbel, input_of<u32>(block, position % 4), more));
      best.meet(line.runner(raw, i, noise));
    }
    return best;
  }
};

template <class Engine, class T, int MayFilter>
__global__ void __launch_bounds__(128) pick_short_lines(const __grid_constant__ Picking picking) {
  const Walk& walk = picking.job.lines.walk;
  for_each_index(walk.count, [&](u64 number) {
    Line<T> line(picking.job, number);
    const auto stream = stream_at<Engine>(walk, line.place.position);
    ThreadSearch<T, decltype(stream)> search = {{line}, stream};
    deliver(picking, number, line.place, pick<MayFilter>(line, search));
  });
}

template <class Engine, class T, int MayFilter, int Group>
__global__ void __launch_bounds__(1024) pick_long_lines(const __grid_constant__ Picking picking) {
  const Walk& walk = picking.job.lines.walk;
  const u32 parts = MayFilter ? 1 : picking.parts;
  for (u64 unit = blockIdx.x; unit < walk.count * parts; unit += gridDim.x) {
    const u64 number = parts == 1 ? unit : u32(unit) / parts;
    Line<T> line(picking.job, number);
    const auto stream = stream_at<Engine>(walk, line.place.position);
    const u32 begin = u32(unit - number * parts) * picking.part_length;
    TeamSearch<T, decltype(stream), Group, MayFilter> search(
        line, stream, begin, lesser(begin + picking.part_length, picking.job.length));
    if constexpr (MayFilter) {
      const Pick found = pick<true>(line, search);
      if (threadIdx.x == 0) deliver(picking, number, line.place, found);
      __syncthreads();
    } else {
      const auto own = search.race(line.everything());
      Runner<double> best = {own.score, own.noise, own.index, 0, own.saw_bad_item};
      if (threadIdx.x >= 32 || (parts > 1 && !join_parts(picking, u32(number), best))) continue;
      const auto refusal = line.refusal();
      const Pick found = refusal ? Pick{Categorical::no_index, refusal} : Pick::of(best);
      if (threadIdx.x == 0) deliver(picking, number, line.place, found);
    }
  }
}

}  // namespace hashrand
