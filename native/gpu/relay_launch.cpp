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

Kernel RelayLaunch::kernel(const StridedFill& fill) const {
  return fill.fitted(kernels::fill_by_relay(name, fill.origin.engine, *fill.plan.sampler,
                                            fill.plan.dtype, slots, swaps));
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
  const auto launch = [&](const auto& any_cut) {
    auto argument = fill.argument(any_cut);
    static_assert(sizeof argument <= 4096, "the most that every driver passes to a kernel");
    sort_axes(argument->walk, fill.walk, order);
    argument->cut.crew.block_high = u32(fill.origin.position / fill.per_block >> 32);
    sharing.launch(blocks, &argument);
  };
  std::visit(launch, cut);
  if (watch) check(cu.EventRecord(watch->stop, queue.cuda_stream));
}

}  // namespace native::gpu
