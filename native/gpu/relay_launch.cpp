#include "relay_launch.h"

#include "strided.h"

namespace native::gpu {
namespace {

// Gives `sorted` the axes of `walk` in this order.
void sort_axes(hashrand::Walk& sorted, const hashrand::Walk& walk, const Axes& order) {
  int a = order.length;
  for (const int axis : order) {
    sorted.shape[--a] = walk.shape[axis], sorted.divisors[a] = divisor(walk.shape[axis]);
    sorted.position_strides[a] = walk.position_strides[axis];
    sorted.out.strides[a] = walk.out.strides[axis];
  }
}

Kernel sewing_kernel(const StridedFill& fill) {
  const Plan& plan = fill.plan;
  return kernels::fill_seams(fill.origin.engine, *plan.sampler, plan.dtype, layout_of(plan));
}

}  // namespace

Counters Counters::of(const StridedFill& fill) {
  const hashrand::Walk& walk = fill.walk;
  Count least = fill.origin.position, most = least;
  for (u64 axis = 0; axis < walk.axes; ++axis) {
    const u64 stride = walk.position_strides[axis];
    const Count reach = Count(walk.shape[axis] - 1) * std::min(stride, -stride);
    i64(stride) < 0 ? least -= reach : most += reach;
  }
  if ((least | most) >> 64) return {0, ~u64(0)};  // a stride of 2^63 or more has the wrong sign
  return {u64(least) / fill.per_block, u64(most) / fill.per_block};
}

Kernel RelayLaunch::kernel(const StridedFill& fill) const {
  const bool straddles = Counters::of(fill).straddle();
  return fill.fitted(kernels::fill_by_relay(name, fill.origin.engine, *fill.plan.sampler,
                                            fill.plan.dtype, slots, swaps, straddles));
}

bool RelayLaunch::lacks_seams(const StridedFill& fill) const {
  return seams.count && !fill.queue.context->loaded(sewing_kernel(fill));
}

bool RelayLaunch::is_loaded(const StridedFill& fill) const {
  return fill.queue.context->loaded(kernel(fill)) && !lacks_seams(fill);
}

bool RelayLaunch::is_like(const RelayLaunch& other) const {
  const auto traits = [](const RelayLaunch& any) {
    return std::tuple(any.cut.index(), any.blocks, any.threads, any.shared_bytes, any.seams.count);
  };
  return traits(*this) == traits(other);
}

void RelayLaunch::start(const StridedFill& fill, const std::optional<Stopwatch>& watch) const {
  GpuQueue& queue = fill.queue;
  const Kernel own = kernel(fill);
  Handle sew = nullptr;
  if (seams.count) {
    const Kernel sewing = sewing_kernel(fill);
    queue.context->load({own, sewing}, queue.embedder);
    sew = queue.context->loaded(sewing);
  }
  const SharingKernel sharing(queue, own, u32(threads), u32(shared_bytes));
  if (!tuning.least_tiled) {  // as only tests have it
    tuning.last_relay = 1 + cut.index() + 4 * (threads + 1024 * (shared_bytes + (blocks << 20)));
  }

  const Unlocked unlocked(queue.embedder);  // once, or the watch would count the wait for the lock
  if (watch) check(cu.EventRecord(watch->start, queue.cuda_stream));
  if (sew) {
    const auto argument = fill.argument(seams);
    const u64 sewers = striding_blocks(*queue.context, ceiling(seams.count * fill.per_sector, 2));
    gpu::launch(sew, sewers, usual_threads, &argument, queue.cuda_stream);
  }
  const u64 least = Counters::of(fill).least;
  const auto launch = [&](const auto& any_cut) {
    auto argument = fill.argument(any_cut);
    static_assert(sizeof argument <= 4096, "the most that every driver passes to a kernel");
    sort_axes(argument->walk, fill.walk, order);
    argument->cut.crew.counters = {u32(least), u32(least >> 32)};
    sharing.launch(blocks, &argument);
  };
  std::visit(launch, cut);
  if (watch) check(cu.EventRecord(watch->stop, queue.cuda_stream));
}

}  // namespace native::gpu
