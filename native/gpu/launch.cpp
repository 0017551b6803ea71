#include "launch.h"

#include "core/tuning.h"

namespace native::gpu {
namespace {

constexpr u64 small_fill = 1 << 15;  // up to it, a shifted kernel is not worth compiling

// Threads a block, and the most vectors a thread. Memory likes few, and arithmetic many.
std::pair<u32, u32> block_shape(const Plan& plan, int engine) {
  if (tuning.block_threads) return {tuning.block_threads, tuning.block_rounds};
  const int itemsize = about(plan.dtype).itemsize;
  const bool is_light = plan.sampler->is_light && itemsize >= 4 && !engines[engine].is_slow;
  return is_light ? std::pair(usual_threads, 4u) : std::pair(usual_threads / 2, 32u);
}

Choice by_blocks(const Plan& plan, const Origin& origin, u64 out) {
  const u64 count = plan.walk().count, size = kernels::group_size(*plan.sampler, plan.dtype);
  const u64 carry = (out / about(plan.dtype).itemsize - origin.position) % size;
  const u64 vectors = count / size + 33;  // the kernel starts up to 32 vectors early
  const auto [threads, most] = block_shape(plan, origin.engine);
  const u32 rounds = u32(std::min<u64>(most, (vectors >> 18) + 1));  // a small fill still spreads
  return {kernels::fill_blocks(origin.engine, *plan.sampler, plan.dtype,
                               count > small_fill ? int(carry) : 0),
          ceiling(vectors, threads * rounds), threads, rounds};
}

// A warp's last attempts leave lanes idle, so it takes many positions.
Choice by_positions(const Kernel& kernel, u64 count) {
  const u32 threads = usual_threads / 2, rounds = u32(std::min<u64>(64, (count >> 19) + 1));
  return {kernel, ceiling(count, threads * rounds), threads, rounds};
}

Choice by_walk(const Plan& plan, const Origin& origin, const Context& context) {
  const Sampler& sampler = *plan.sampler;
  const kernels::Layout layout = layout_of(plan);
  const Kernel kernel =
      kernels::fill_walk(origin.engine, sampler, plan.dtype, plan.is_prepared, layout);
  if (sampler.form != Sampler::per_block) return by_positions(kernel, plan.walk().count);
  if (layout.axes <= 0 || origin.states) {
    return {kernel, striding_blocks(context, plan.walk().count)};
  }
  // Neighbours share a hash, and each block loads the table.
  const u64 blocks = ceiling(plan.walk().count, usual_threads * sampler.values_per_block);
  return {kernel, std::min<u64>(blocks, 64 * context.processors)};
}

bool takes_a_fill(const Plan& plan, const Origin& origin) {
  return plan.is_dense && !origin.states && plan.sampler->form != Sampler::self_addressed;
}

}  // namespace

Choice choose(const Plan& plan, const Origin& origin, const Pointers& pointers,
              const Context& context) {
  const Sampler& sampler = *plan.sampler;
  if (sampler.form == Sampler::per_row) return by_rows(plan, origin.engine, context);
  if (!takes_a_fill(plan, origin)) return by_walk(plan, origin, context);
  if (sampler.form == Sampler::per_block) return by_blocks(plan, origin, pointers.out);
  return by_positions(kernels::fill_positions(origin.engine, sampler, plan.dtype),
                      plan.walk().count);
}

void launch(Handle function, u64 blocks, u32 threads, const void* argument,
            CudaStream cuda_stream, u32 shared_bytes) {
  void* arguments[] = {const_cast<void*>(argument)};
  check(cu.LaunchKernel(function, u32(blocks), 1, 1, threads, 1, 1, shared_bytes, cuda_stream,
                        arguments, nullptr));
}

kernels::Storages storages_of(const Plan& plan) {
  kernels::Storages storages = {plan.is_prepared ? 0 : plan.sampler->parameter_count};
  for (int p = 0; p < storages.count; ++p) {
    const hashrand::Operand& operand = plan.walk().parameters[p];
    storages.of[p] = operand.is_constant ? -int(operand.storage) : int(operand.storage);
  }
  return storages;
}

kernels::Layout layout_of(const Plan& plan) {
  const hashrand::Walk& walk = plan.walk();
  kernels::Layout layout;
  if (walk.count < small_walk) return layout;
  layout.axes = plan.is_one_run ? int(walk.axes) : -int(walk.axes);
  u64 bits = walk.count;
  for (u64 axis = 0; axis < walk.axes; ++axis) {
    const auto add = [&](i64 stride) { bits |= stride < 0 ? ~stride : stride; };
    add(walk.position_strides[axis]), add(walk.out.strides[axis]);
    add(walk.gather.indices.strides[axis]);
    for (const hashrand::Operand& parameter : walk.parameters) add(parameter.strides[axis]);
  }
  layout.index_bytes = bits >> 31 ? 8 : 4;
  layout.is_checked = walk.is_checked, layout.may_gather = walk.gather.rows;
  layout.storages = storages_of(plan);
  return layout;
}

Choice check_of_elements(const Plan& plan, const Context& context) {
  const kernels::Layout layout = layout_of(plan);
  const u64 batches = ceiling(plan.walk().count, layout.storages.count ? hashrand::check_batch : 1);
  return {kernels::find_fault(*plan.sampler, layout), striding_blocks(context, batches)};
}

void choose_kernel(Plan& plan, const Origin& origin, const Pointers& pointers, Context& context,
                   const Embedder& embedder) {
  const Choice choice = choose(plan, origin, pointers, context);
  plan.launch = {context.function(choice.kernel.from(origin), embedder), u32(choice.blocks),
                 choice.threads, choice.rounds};
}

void run(const Plan& plan, const Origin& origin, const Pointers& pointers, CudaStream cuda_stream) {
  const auto start = [&](const auto& argument) {
    launch(plan.launch.function, plan.launch.blocks, plan.launch.threads, &argument, cuda_stream);
  };
  if (plan.sampler->form == Sampler::per_row) {
    Unset<hashrand::RowWalk> rows;
    plan.complete(rows.value, origin, pointers);
    start(rows);
  } else if (takes_a_fill(plan, origin)) {
    Unset<hashrand::Fill<Prepared, void>> fill;
    fill->address = origin.address();
    fill->out = reinterpret_cast<void*>(pointers.out);
    fill->count = plan.walk().count;
    fill->rounds = plan.launch.rounds;
    plan.copy_sampler(fill->sampler);
    start(fill);
  } else {
    Unset<hashrand::PreparedWalk<Prepared>> walk;  // fill_broadcast takes its first part
    plan.complete(walk->walk, origin, pointers);
    plan.copy_sampler(walk->sampler);
    start(walk);
  }
}

}  // namespace native::gpu
