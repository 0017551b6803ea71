// Plans and launches the kernels that are only for arrays of generators.
#include "core/states.h"

#include "strided.h"

namespace native::gpu {
namespace {

constexpr u64 longest_short_row = 255;

// Returns whether it has moved the generators on too. It spoils the values of any that cannot be.
bool fill_each(GpuQueue& queue, const Plan& plan, const Origin& origin, u64 out) {
  const hashrand::States& states = *origin.states;
  const u64 size = kernels::group_size(*plan.sampler, plan.dtype);
  const bool is_short = states.each <= longest_short_row;
  Unset<hashrand::EachFill<Prepared, void>> fill;
  fill->states = states;
  fill->out = reinterpret_cast<void*>(out);
  plan.copy_sampler(fill->sampler);
  const Kernel kernel = kernels::fill_each(origin.engine, *plan.sampler, plan.dtype, is_short);
  if (is_short) {
    fill->team_bits = 63 - __builtin_clzll(std::min<u64>(ceiling(states.each, size), 8));
    const u64 blocks = ceiling(states.count << fill->team_bits, usual_threads);
    const u64 most = 192 * queue.context->processors;  // each block loads the table
    queue.launch(kernel, std::min(blocks, most), usual_threads, &fill);
    return true;
  }
  const u64 blocks = cut_into_parts(plan, states.count, states.each, fill->parts);
  queue.launch(kernel, blocks, usual_threads, &fill);
  return false;
}

}  // namespace

void GpuQueue::fill_and_advance(const Request& request, const Origin& origin) {
  if (!request.is_prepared || request.sampler->form != Sampler::per_block ||
      !request.out->is_contiguous()) {
    return Queue::fill_and_advance(request, origin);
  }
  if (fill_each(*this, Plan(request, Plan::to_fill), origin, request.out->address)) return;
  if (!origin.states->is_fixed) advance(plan_advance(origin, nullptr, nullptr));
}

void GpuQueue::advance(const hashrand::Advance& job) {
  launch(kernels::advance_states(), ceiling(job.walk.states.count, usual_threads), usual_threads,
         &job);
}

void GpuQueue::make_states(const NewStates& job, const Origin& origin) {
  const hashrand::Walk walk = job.walk(origin);
  const int engine = job.index_count > 0 ? origin.engine : 0;
  launch(kernels::make_states(engine, job.index_count).from(origin),
         ceiling(walk.count, usual_threads), usual_threads, &walk);
}

}  // namespace native::gpu
