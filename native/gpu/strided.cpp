#include "strided.h"

#include "core/tuning.h"
#include "relays.h"
#include "tiles.h"

namespace native::gpu {

using hashrand::sector_bytes;

namespace {

// Weighs the cuts in turn and then tiles, and launches the cheapest if it beats a hash for each
// element. If a test has chosen the cuts, one of them runs at any cost.
template <class Cut, class... Later> bool launch_cheapest(StridedFill& fill) {
  const bool is_chosen = tuning.strided_kernel;
  const Cut cut(fill);
  const bool leads = cut.cost < fill.to_beat;
  if (leads) fill.to_beat = cut.cost;
  if constexpr (sizeof...(Later) > 0) {
    if (launch_cheapest<Later...>(fill)) return true;
  } else if (!is_chosen) {
    // The cost of tiles leaves memory out, and they come no nearer to its speed than this.
    const bool is_near_memory = leads && cut.cost < fill.cost_of(1.05 * fill.memory_time);
    if (!is_near_memory && fill_by_tiles(fill)) return true;
  }
  if (!leads || (!is_chosen && cut.cost > double(fill.per_block))) return false;
  cut.launch();
  return true;
}

bool launch_as_tuned(StridedFill& fill) {
  switch (tuning.strided_kernel) {
    case tiles_only: return false;
    case runs_or_picked: return launch_cheapest<RunCut, PickedCut>(fill);
    case strips_or_windows: return launch_cheapest<StripCut, WindowCut>(fill);
    default: return launch_cheapest<RelayCut>(fill);
  }
}

}  // namespace

bool fill_strided(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers) {
  if (!plan.is_prepared || plan.sampler->form != Sampler::per_block || plan.is_dense ||
      origin.states || plan.walk().count < tuning.least_tiled) {
    return false;
  }
  StridedFill fill = {queue, plan, origin, pointers};
  if (tuning.strided_kernel) return launch_as_tuned(fill) || fill_by_tiles(fill);
  // Strips and windows call a slow engine's hash out of line, and lose more by that than they gain.
  if (engines[origin.engine].is_slow) return launch_cheapest<RunCut, RelayCut>(fill);
  return launch_cheapest<RunCut, PickedCut, StripCut, WindowCut, RelayCut>(fill);
}

Wave Wave::of(const Context& context, u64 resident) {
  const u64 processors = tuning.processors ? tuning.processors : context.processors;
  return {processors, resident * processors};
}

SharingKernel::SharingKernel(GpuQueue& queue, const Kernel& kernel, u32 threads, u32 shared_bytes)
    : queue_(queue), function_(queue.context->function(kernel, queue.embedder)), threads_(threads),
      shared_bytes_(shared_bytes) {
  const int room = room_for_cells(*queue.context, 1);
  if (shared_bytes) check(cu.FuncSetAttribute(function_, most_dynamic_shared_bytes, room));
}

Wave SharingKernel::wave() const {
  int resident;
  check(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&resident, function_, threads_,
                                                     shared_bytes_));
  return Wave::of(*queue_.context, resident);
}

void SharingKernel::launch(u64 blocks, const void* argument) const {
  gpu::launch(function_, blocks, threads_, argument, queue_.cuda_stream, shared_bytes_);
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
