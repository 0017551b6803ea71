#include "strided.h"

#include "bands.h"
#include "core/tuning.h"
#include "tiles.h"

namespace native::gpu {

using hashrand::sector_bytes;

bool fill_strided(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers) {
  if (!plan.is_prepared || plan.sampler->form != Sampler::per_block || plan.is_dense ||
      origin.states || plan.walk().count < tuning.least_tiled) {
    return false;
  }
  const StridedFill fill = {queue, plan, origin, pointers};
  const auto run_cheapest = [&](const auto&... cuts) {
    const double least = std::min({cuts.cost...});
    if (tuning.strided_kernel < 2 || least == cannot) {
      if (fill_by_tiles(fill, tuning.strided_kernel ? cannot : least)) return true;
      if (least > double(fill.per_block)) return false;
    }
    return ((cuts.cost == least && (cuts.launch(fill), true)) || ...);
  };
  if (tuning.strided_kernel == 3) return run_cheapest(StripCut(fill), WindowCut(fill));
  if (tuning.strided_kernel == 4) return run_cheapest(BandCut(fill));
  if (tuning.strided_kernel) return run_cheapest(PlaneCut(fill), RunCut(fill));
  // Strips and windows call a slow engine's hash out of line, and lose more by that than they gain.
  if (engines[origin.engine].is_slow) {
    return run_cheapest(BandCut(fill), PlaneCut(fill), RunCut(fill));
  }
  return run_cheapest(StripCut(fill), WindowCut(fill), BandCut(fill), PlaneCut(fill), RunCut(fill));
}

SharingKernel::SharingKernel(GpuQueue& queue, const Kernel& kernel, u32 threads, u32 shared_bytes)
    : queue_(queue), function_(queue.context->function(kernel, queue.embedder)), threads_(threads),
      shared_bytes_(shared_bytes) {
  const int room = room_for_cells(*queue.context);
  if (shared_bytes) check(cu.FuncSetAttribute(function_, most_dynamic_shared_bytes, room));
  int resident;
  check(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&resident, function_, threads, shared_bytes));
  wave = u64(resident) * queue.context->processors;
}

void SharingKernel::launch(u64 blocks, const void* argument) const {
  const Unlocked unlocked(queue_.embedder);
  gpu::launch(function_, blocks, threads_, argument, queue_.cuda_stream, shared_bytes_);
}

void launch_on_tiles(GpuQueue& queue, const Kernel& kernel, u64 tiles, u64 most_each, u32 threads,
                     u32 shared_bytes, const void* argument) {
  const SharingKernel sharing(queue, kernel, threads, shared_bytes);
  const u64 wave = sharing.wave;
  sharing.launch(std::min(tiles, round_up(ceiling(tiles, wave * most_each) * wave, 4)), argument);
}

u64 cut_into_parts(const Plan& plan, u64 rows, u64 length, hashrand::RowParts& parts) {
  // A row may start up to a sector into its first vectors.
  const u64 steps = ceiling(length + sector_bytes / about(plan.dtype).itemsize - 1,
                            32 * kernels::group_size(*plan.sampler, plan.dtype));
  const u64 most = plan.sampler->is_light ? 8 : 64;  // rounds of a warp
  const u64 each = std::min(most, (rows * steps >> 13) + 1);  // a small fill still spreads
  parts.count = ceiling(steps, std::min<u64>(each, 32));
  parts.by_count = divisor(parts.count);
  parts.rounds = u32(ceiling(steps, parts.count));
  return ceiling(rows * parts.count, each / parts.rounds * usual_threads / 32);
}

}  // namespace native::gpu
