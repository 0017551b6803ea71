#include "cuts.h"

#include "strided.h"

namespace native::gpu {
namespace {

using hashrand::Picked;
using hashrand::sector_bytes;
using hashrand::Strips;
using hashrand::Windows;

// At least `warps`, and as many more as the GPU would run beside the last of them.
template <class Cut> u64 in_whole_waves(u64 warps, const StridedFill& fill) {
  return round_up(warps, Cut::resident * Cut::threads / 32 * fill.queue.context->processors);
}

template <class Cut>
void launch_warps(const StridedFill& fill, const Kernel& kernel, u64 warps, const Cut& cut) {
  const auto argument = fill.argument(cut);
  const u64 blocks = ceiling(32 * warps, Cut::threads);
  fill.queue.launch(fill.fitted(kernel), blocks, Cut::threads, &argument);
}

}  // namespace

double StridedFill::speed_of_memory() const {
  constexpr double h100 = 3.35e12 / 132;  // for each processor
  const Context& context = *queue.context;
  const bool is_heavy = per_block == 2 && !plan.sampler->is_light;
  const double hash_time = engines[origin.engine].is_slow ? 2.3 : is_heavy ? 1.35 : 1;
  return std::max(context.memory_speed / context.processors / h100, 1.0) * hash_time;
}

bool StridedFill::is_dense() const {
  u64 bytes = itemsize;
  for (u64 axis = walk.axes; axis--; bytes *= walk.shape[axis]) {
    if (u64(walk.out.strides[axis]) != bytes) return false;
  }
  return true;
}

int StridedFill::axis_of_columns() const {
  u64 bytes = itemsize;
  for (int axis = int(walk.axes); axis-- && u64(walk.out.strides[axis]) == bytes;) {
    if (walk.position_strides[axis] == 1) return walk.gather.rows || per_block == 1 ? -1 : axis;
    bytes *= walk.shape[axis];
  }
  return -1;
}

u64 StridedFill::most_lead(u32 axes, u64 strides) const {
  strides |= recurs_after;
  for (u64 a = 0; a < walk.axes; ++a) strides |= axes >> a & 1 ? 0 : walk.position_strides[a];
  const u64 unit = per_block / factor_to_align(strides, per_block);
  return origin.position % unit + per_block - unit;
}

StripCut::StripCut(const StridedFill& fill) : fill(fill) {
  const int axis = fill.axis_of_columns();
  if (axis < 0) return;
  const hashrand::Walk& walk = fill.walk;
  const u64 rows = walk.out.strides[axis] / fill.itemsize, columns = walk.shape[axis];
  const bool is_even = rows % fill.per_sector == 0;
  if (rows >> 30 || rows < (is_even ? 1 : 4) * fill.per_sector) return;
  u64 starts = fill.pointers.out;
  for (int a = 0; a <= axis; ++a) starts |= walk.out.strides[a];
  spare = is_even ? -1 : int(rows % fill.per_vector);
  has_leads = starts % sector_bytes || fill.most_lead(1u << axis);

  const u64 overlap = is_even ? 0 : fill.per_sector / fill.per_vector;
  const u64 lanes = round_up(rows, fill.per_sector) / fill.per_vector + overlap;
  const u64 planes = walk.count / (rows * columns), delay = has_leads ? fill.per_block - 1 : 0;
  const auto warps_for = [&](u64 across) { return ceiling(planes * across * lanes, 32 - overlap); };
  const u64 fewest = ceiling(columns, Strips::most_rounds * fill.per_block - delay);
  const u64 wanted =
      in_whole_waves<Strips>(warps_for(fewest), fill) * (32 - overlap) / (planes * lanes);
  const u64 rounds = ceiling(ceiling(columns, wanted) + delay, fill.per_block);
  const u64 width = rounds * fill.per_block - delay, across = ceiling(columns, width);
  warps = warps_for(across);
  if (warps >> 25) return;
  strips = {columns,    divisor(lanes), divisor(across), u32(rows),
            u32(width), u32(rounds),    u32(lanes),      u32(across)};
  // As if it had the widest strips, since a small fill slows the other cuts more.
  const u64 steps = ceiling(ceiling(columns, fewest) + delay, fill.per_block);
  const u64 abreast = warps_for(fewest) * 32 * fill.per_vector * fill.per_block;
  const double with_leads = (fill.is_longest() ? 0.91 : 0.875) * double(steps + 1);
  const double each = has_leads ? with_leads : 0.81 * (double(steps) + 0.6);
  cost = each * double(abreast) / double(walk.count) * (fill.is_bound_by_memory() ? 0.9 : 1);
}

void StripCut::launch() const {
  const Plan& plan = fill.plan;
  const Kernel kernel = kernels::fill_strips(fill.origin.engine, *plan.sampler, plan.dtype, spare,
                                             has_leads, layout_of(plan));
  launch_warps(fill, kernel, warps, strips);
}

WindowCut::WindowCut(const StridedFill& fill) : fill(fill) {
  const hashrand::Walk& walk = fill.walk;
  const int last = int(walk.axes) - 1;
  if (last == 0 || fill.axis_of_columns() != last || !fill.is_dense()) return;
  const u64 length = walk.shape[last], per_block = fill.per_block;
  const u64 lead = fill.most_lead(1u << last);
  const u64 blocks_per_row = ceiling(lead + length, per_block);
  const u64 room = 32 * fill.slots() * per_block, waste = blocks_per_row * per_block - length;
  if (blocks_per_row < 2 || length >> 30) return;
  // Its ends may lie within blocks, and each row that ends in it wastes a part of some.
  const auto hashed = [&](u64 size) {
    return size + per_block - 1 + lead + ceiling(size - 1, length) * waste;
  };
  u64 size = room;
  while (size && hashed(size) > room) size -= fill.per_sector;
  if (!size) return;

  // Windows step along the slowest axis, to layers that lie alike in their blocks and sectors.
  const u64 layers = walk.shape[0], layer = walk.count / layers;
  const u64 unit = std::max(factor_to_align(walk.out.strides[0], sector_bytes),
                            factor_to_align(walk.position_strides[0], per_block));
  const u64 fewest = ceiling(ceiling(layers, Windows::most_rounds) * layer, size);
  const u64 wanted = in_whole_waves<Windows>(fewest, fill) * size / layer;
  const u64 apart = round_up(ceiling(layers, ceiling(layers, wanted)), unit);
  const u64 rounds = ceiling(layers, apart);
  if (apart >= layers || apart * layer / size >> 30) return;
  windows = {apart * layer, u64(i64(apart * walk.position_strides[0]) / i64(per_block)),
             divisor(blocks_per_row), u32(blocks_per_row), u32(size), u32(rounds)};
  cost = 0.825 * double(room) / double(size) * (1 + 1.3 * double(apart) / double(layers));
}

void WindowCut::launch() const {
  const Plan& plan = fill.plan;
  const Kernel kernel = kernels::fill_windows(fill.origin.engine, *plan.sampler, plan.dtype,
                                              fill.slots(), layout_of(plan));
  launch_warps(fill, kernel, ceiling(windows.step, windows.size), windows);
}

PickedCut::PickedCut(const StridedFill& fill) : fill(fill) {
  const hashrand::Walk& walk = fill.walk;
  const hashrand::Operand& ids = walk.gather.indices;
  const u64 length = fill.per_block;
  if (!walk.gather.rows || walk.axes != 2 || walk.shape[1] != length || !fill.is_dense()) return;
  if (ids.strides[0] != about(ids.storage).itemsize || ids.strides[1]) return;
  if (walk.position_strides[0] || walk.position_strides[1] != 1 || walk.shape[0] >> 31) return;
  if (fill.per_vector < length || fill.pointers.out % (length * fill.itemsize)) return;
  if (walk.gather.positions_per_row % length || (lead && length != 4)) return;
  cost = lead ? 1.5 : 0.85;
}

void PickedCut::launch() const {
  const Plan& plan = fill.plan;
  const u64 rows = fill.walk.shape[0];
  const Kernel kernel = kernels::fill_picked(fill.origin.engine, *plan.sampler, plan.dtype,
                                             fill.walk.gather.indices.storage, lead);
  const Picked picked = {fill.origin.position / fill.per_block,
                         fill.walk.gather.positions_per_row / fill.per_block, u32(rows - 1)};
  launch_warps(fill, kernel, ceiling(rows, 32 * Picked::slots(lead)), picked);
}

RunCut::RunCut(const StridedFill& fill) : fill(fill) {
  const hashrand::Walk& walk = fill.walk;
  const u64 last = walk.axes - 1, length = walk.shape[last];
  const bool is_run = walk.position_strides[last] == 1 && !walk.gather.indices.strides[last] &&
                      u64(walk.out.strides[last]) == fill.itemsize;
  if (!is_run || length < 256 || (walk.gather.rows && walk.axes == 1)) return;
  cost = 0.95 + 60.0 * double(fill.per_vector) / double(length);
}

void RunCut::launch() const {
  const Plan& plan = fill.plan;
  const u64 length = fill.walk.shape[fill.walk.axes - 1];
  hashrand::Runs runs;
  runs.rows = fill.walk.count / length;
  const u64 blocks = cut_into_parts(plan, runs.rows, length, runs.parts);
  const auto argument = fill.argument(runs);
  const Kernel kernel =
      kernels::fill_runs(fill.origin.engine, *plan.sampler, plan.dtype, layout_of(plan));
  fill.queue.launch(fill.fitted(kernel), blocks, usual_threads, &argument);
}

}  // namespace native::gpu
