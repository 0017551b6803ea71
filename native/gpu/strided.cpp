#include "strided.h"

#include <limits>

#include "core/tuning.h"
#include "kernels/tile_arguments.h"
#include "tiles.h"

// A cost is a time, in units of that of steady tiles with no waste. The figures are an H100's.
namespace native::gpu {
namespace {

using hashrand::Planes;
using hashrand::sector_bytes;

constexpr double cannot = std::numeric_limits<double>::infinity();

// Beside a table and a kernel's other arrays. Two thread blocks then fit on an H100's processor.
u32 room_for_cells(const Context& context) {
  return std::min(context.shared_bytes, 113 << 10) - (36 << 10);
}

// The axis of consecutive positions, if it and those that are faster in memory are dense. Else -1.
int axis_of_columns(const hashrand::Walk& walk, u64 bytes) {
  for (int axis = int(walk.axes); axis-- && u64(walk.out.strides[axis]) == bytes;) {
    if (walk.position_strides[axis] == 1) return axis;
    bytes *= walk.shape[axis];
  }
  return -1;
}

struct PlaneCut {
  Planes planes;
  int spare;
  u32 bytes;
  double cost = cannot;

  PlaneCut(const Plan& plan, const Origin& origin, const Context& context) {
    const hashrand::Walk& walk = plan.walk();
    const u64 itemsize = about(plan.dtype).itemsize, per_block = plan.sampler->values_per_block;
    const int axis = axis_of_columns(walk, itemsize);
    if (axis < 0 || walk.gather.rows || per_block == 1 || context.architecture < 90) return;
    const u64 rows = walk.out.strides[axis] / itemsize, columns = walk.shape[axis];
    if (rows < 32) return;
    u64 starts = origin.position;
    for (int a = 0; a < int(walk.axes); ++a) starts |= a == axis ? 0 : walk.position_strides[a];
    const u64 lead = starts % per_block ? per_block - 1 : 0;

    const bool is_whole = rows <= Planes::most_whole_rows;
    spare = is_whole ? -1 : int(rows % (hashrand::vector_bytes / itemsize));
    const u64 column_bytes =
        is_whole ? rows * itemsize : (Planes::tile_rows + spare) * itemsize + sector_bytes;
    const u64 span = slots_for(plan, origin.engine) * per_block;
    // Beside its columns, a buffer has a sector in front, one for its shift and one for rounding.
    const u64 room = (room_for_cells(context) / 2 - 3 * sector_bytes) / column_bytes - lead;
    const u64 widest = room / span * span;
    if (widest <= lead) return;
    // Tiles of like widths keep the thread blocks equally busy.
    const u64 even = ceiling(columns, ceiling(columns, widest - lead));
    const u64 hashed = ceiling(even + lead, span) * span, across = ceiling(columns, hashed - lead);
    const u64 down = is_whole ? 1 : ceiling(rows, Planes::tile_rows);
    const u64 tiles = walk.count / (rows * columns) * across * down;
    if (tiles >> 32) return;

    const auto cells_for = [&](u64 count, u64 more_sectors) {
      return u32((count * column_bytes / sector_bytes + more_sectors) * sector_bytes / itemsize);
    };
    planes.rows = rows, planes.columns = columns, planes.reciprocal = u32(~0u / rows + 1);
    planes.tile_columns = u32(hashed - lead), planes.most_lead = u32(lead);
    planes.last_columns = u32((columns - 1) % planes.tile_columns + 1);
    planes.last_rows = u32((rows - 1) % Planes::tile_rows + 1);
    planes.front = cells_for(lead, 1), planes.buffer_cells = cells_for(hashed + lead, 3);
    planes.down = u32(down), planes.across = u32(across), planes.tiles = u32(tiles);
    bytes = u32(2 * planes.buffer_cells * itemsize);

    // Each tile costs about as much as 250 more blocks would.
    const u64 lanes = is_whole ? rows : ceiling(rows, 32) * 32;
    const u64 values = ceiling(columns + across * lead, span) * span * lanes;
    cost = 0.97 * double(values + 250 * per_block * across * down) / double(rows * columns);
    if (itemsize == 8 && !plan.sampler->is_light) cost *= 2;  // its arithmetic hides split sectors
  }
};

double cost_of_runs(const Plan& plan) {
  const hashrand::Walk& walk = plan.walk();
  const u64 last = walk.axes - 1, length = walk.shape[last];
  const bool is_run = walk.position_strides[last] == 1 && !walk.gather.indices.strides[last] &&
                      walk.out.strides[last] == about(plan.dtype).itemsize;
  if (!is_run || length < 256 || (walk.gather.rows && walk.axes == 1)) return cannot;
  return 0.93 + 60.0 * kernels::group_size(*plan.sampler, plan.dtype) / double(length);
}

void fill_by_planes(GpuQueue& queue, const Plan& plan, const Origin& origin,
                    const Pointers& pointers, const PlaneCut& cut) {
  Unset<hashrand::PlaneFill<Prepared>> fill;
  plan.complete(fill->walk, origin, pointers);
  fill->planes = cut.planes;
  std::memcpy(&fill->sampler, &plan.prepared, plan.sampler->prepared_size);
  const Kernel kernel =
      kernels::fill_planes(origin.engine, *plan.sampler, plan.dtype,
                           slots_for(plan, origin.engine), cut.spare, layout_of(plan));
  launch_on_tiles(queue, kernel, cut.planes.tiles, 32, Planes::threads, cut.bytes, &fill);
}

void fill_by_runs(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers) {
  Unset<hashrand::RunFill<Prepared>> fill;
  plan.complete(fill->walk, origin, pointers);
  const u64 length = plan.walk().shape[plan.walk().axes - 1];
  fill->rows = plan.walk().count / length;
  std::memcpy(&fill->sampler, &plan.prepared, plan.sampler->prepared_size);
  const u64 blocks = cut_into_parts(plan, fill->rows, length, fill->parts);
  queue.launch(kernels::fill_runs(origin.engine, *plan.sampler, plan.dtype, layout_of(plan)),
               blocks, usual_threads, &fill);
}

}  // namespace

bool fill_strided(GpuQueue& queue, const Plan& plan, const Origin& origin,
                  const Pointers& pointers) {
  if (!plan.is_prepared || plan.sampler->form != Sampler::per_block || plan.is_dense ||
      origin.states || plan.walk().count < tuning.least_tiled) {
    return false;
  }
  const PlaneCut cut(plan, origin, *queue.context);
  const double least = tuning.strided_kernel == 1 ? cannot : std::min(cut.cost, cost_of_runs(plan));
  const bool is_forced = tuning.strided_kernel == 2 && least < cannot;
  if (!is_forced && fill_by_tiles(queue, plan, origin, pointers, least)) return true;
  if (!is_forced && least > plan.sampler->values_per_block) return false;
  cut.cost == least ? fill_by_planes(queue, plan, origin, pointers, cut)
                    : fill_by_runs(queue, plan, origin, pointers);
  return true;
}

void launch_on_tiles(GpuQueue& queue, const Kernel& kernel, u64 tiles, u64 most_each, u32 threads,
                     u32 shared_bytes, const void* argument) {
  const Handle function = queue.context->function(kernel, queue.embedder);
  check(cu.FuncSetAttribute(function, most_dynamic_shared_bytes, room_for_cells(*queue.context)));
  int resident;
  check(cu.OccupancyMaxActiveBlocksPerMultiprocessor(&resident, function, threads, shared_bytes));
  const u64 wave = u64(resident) * queue.context->processors;
  const u64 blocks = std::min(tiles, ceiling(ceiling(tiles, wave * most_each) * wave, 4) * 4);
  const Unlocked unlocked(queue.embedder);
  launch(function, blocks, threads, argument, queue.cuda_stream, shared_bytes);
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
