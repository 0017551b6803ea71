// Chooses the kernels that fill and check rows, and launches those that factor a covariance.
#include "core/tuning.h"
#include "gpu_queue.h"

namespace native::gpu {
namespace {

constexpr u32 warp = 32;
constexpr u64 always_shared = 127;  // a longer row's check is shared however many rows there are

// Whether a thread to a row would leave most of the GPU idle, for long.
bool has_few_rows(const Plan& plan, const Context& context) {
  return plan.layout->length >= warp && plan.walk().count < 64 * u64(context.processors);
}

bool shares_rows(bool by_default) {
  return tuning.row_threads ? tuning.row_threads > 1 : by_default;
}

// A block to a row. Small blocks wait least for their own threads, so a block grows only until the
// GPU is busy, or a thread is down to `fewest_columns`.
Choice by_teams(const Kernel& kernel, const Plan& plan, const Context& context, u32 most_threads,
                u32 fewest_columns, u32 fewest_threads = warp) {
  // Each kernel has the registers for one block of its most threads on a processor.
  const u64 count = plan.walk().count, busy = most_threads * u64(context.processors);
  u64 threads = fewest_threads;
  while (threads * count < busy && threads * fewest_columns < plan.layout->length) threads *= 2;
  if (tuning.row_threads) threads = tuning.row_threads;
  return {kernel, std::min(count, busy / 2), u32(std::min<u64>(threads, most_threads))};
}

}  // namespace

Choice by_rows(const Plan& plan, int engine, const Context& context) {
  const Sampler& sampler = *plan.sampler;
  const u64 count = plan.walk().count, length = plan.layout->length;
  if (length > sampler.tiling.longest) {
    // A team draws most counts several times over, but each real only once.
    const bool is_real = about(plan.dtype).kind == 'f';
    if (shares_rows(is_real || has_few_rows(plan, context))) {
      const Kernel kernel = kernels::fill_long_rows(engine, sampler, plan.dtype, storages_of(plan));
      if (!is_real) return by_teams(kernel, plan, context, 512, 1);
      // Reals are read again for their sum, so the rows in flight should stay in the cache.
      return by_teams(kernel, plan, context, 1024, 4, length > 1024 ? 4 * warp : 2 * warp);
    }
  } else if (length >= sampler.tiling.shortest) {
    // Dirichlet's blocks stride over their tiles. Otherwise there is one for each 64 by 64 values.
    const u64 striding = std::min(ceiling(count * length, 4 * usual_threads),
                                  std::max(count * length >> 12, 4 * u64(context.processors)));
    return {kernels::fill_tiled_rows(engine, sampler, plan.dtype, storages_of(plan)),
            sampler.tiling.longest < ~0u ? striding : ceiling(count, 64) * ceiling(length, 64)};
  }
  return {kernels::fill_rows(engine, sampler, plan.dtype), striding_blocks(context, count)};
}

Choice check_of_rows(const Plan& plan, const Context& context) {
  if (shares_rows(plan.layout->length > always_shared || has_few_rows(plan, context))) {
    const Kernel kernel = kernels::find_long_row_fault(*plan.sampler, storages_of(plan));
    return by_teams(kernel, plan, context, 512, 8);
  }
  return {kernels::find_fault(*plan.sampler, {}), striding_blocks(context, plan.walk().count)};
}

void GpuQueue::factor(const hashrand::Factoring& job, const Request& request,
                      const Origin* origin, bool will_check) {
  using hashrand::Panel;
  const u64 size = job.size;
  is_slow_ = size > 1024;
  if (size <= tuning.max_plain_factor) {
    const Kernel kernel = kernels::factor_matrix(request.dtype);
    load_with_draw({kernel}, request, origin, will_check);
    return launch(kernel, 1, warp * u32(std::min<u64>(size, warp)), &job);
  }

  const u64 loading_bytes = 8 * Panel::depth * size;
  const u64 candidate_bytes =
      2 * ceiling(size, Panel::finders) * (Panel::finders / warp) * sizeof(hashrand::Pivot);
  const u64 loadings = scratch(loading_bytes + candidate_bytes + sizeof(hashrand::Progress));
  const u64 progress = loadings + loading_bytes + candidate_bytes;
  zero(progress, sizeof(hashrand::Progress));
  Panel panel = {job, reinterpret_cast<hashrand::Progress*>(progress),
                 reinterpret_cast<hashrand::F64*>(loadings),
                 reinterpret_cast<hashrand::Pivot*>(loadings + loading_bytes), 0};
  const kernels::PanelFactor kernel = kernels::factor_by_panels(request.dtype);
  load_with_draw({kernel.reduce_residual, kernel.find_loadings, kernel.start, kernel.judge},
                 request, origin, will_check);
  const u64 tiles = ceiling(size, Panel::depth) * ceiling(size, usual_threads);
  launch(kernel.start, tiles, usual_threads, &panel);
  const Handle find_loadings = context->function(kernel.find_loadings, embedder);
  for (; panel.first_step < size; panel.first_step += Panel::depth) {
    {
      void* arguments[] = {&panel};
      const Unlocked unlocked(embedder);
      check(cu.LaunchCooperativeKernel(find_loadings, u32(ceiling(size, Panel::finders)), 1, 1,
                                       Panel::finders, 1, 1, 0, cuda_stream, arguments));
    }
    launch(kernel.reduce_residual, tiles, usual_threads, &panel);
  }
  launch(kernel.judge, tiles, usual_threads, &panel);
}

}  // namespace native::gpu
