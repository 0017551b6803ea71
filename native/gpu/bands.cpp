// Fits the tiles of fill_bands to a layout.
#include "bands.h"

namespace native::gpu {

using hashrand::Bands;

BandCut::BandCut(const StridedFill& fill) : fill_(fill) {
  const hashrand::Walk& walk = fill.walk;
  const int axis = fill.axis_of_columns();
  if (axis < 0 || axis + 1 == int(walk.axes) || !fill.may_copy_bands()) return;
  rows_ = walk.out.strides[axis] / fill.itemsize, columns_ = walk.shape[axis];
  fill.for_each_team(128, [&](u32 threads, u32 slots) { consider(threads, slots); });
}

void BandCut::consider(u32 threads, u32 slots) {
  const u64 per_block = fill_.per_block, gap = fill_.per_sector - 1;
  const u64 unit = factor_to_align(rows_ * per_block, fill_.per_sector);
  const Tile tile = {threads, slots, threads * slots / rows_ / unit * unit};
  const u64 hashes = tile.blocks * rows_;
  const u64 late_hashes = ceiling(per_block - 1 + ceiling(gap, rows_), per_block) * rows_;
  if (late_hashes > threads || hashes <= threads * (slots - 1)) return;
  const Context& context = *fill_.queue.context;
  const Course own = course(tile);
  if (own.step < own.slack || 2 * buffer_bytes(tile) > room_for_cells(context)) return;

  const Laps laps = Laps::of(own, wave_of(context, threads, 2 * buffer_bytes(tile)));
  // Larger tiles make longer copies.
  const double work = (0.83 + 0.12 / slots + 10.0 / threads) * time_to_hash(hashes, threads, slots);
  const double price = fill_.cost_of(double(laps.rounds_in_all) * work);
  if (price < cost && laps.blocks >> 30 == 0) cost = price, tile_ = tile;
}

Course BandCut::course(const Tile& tile) const {
  const hashrand::Walk& walk = fill_.walk;
  const u64 planes = walk.count / (rows_ * columns_);
  const u64 slack = fill_.per_block - 1 + ceiling(2 * (fill_.per_sector - 1), rows_);
  return {planes, columns_, tile.blocks * fill_.per_block, slack, planes > 1 ? walk.shape[0] : 1,
          fill_.layer_period(), fill_.most_band_tiles()};
}

// One warp writes from spare slots.
u64 BandCut::buffer_bytes(const Tile& tile) const {
  return round_up((tile.blocks * rows_ * fill_.per_block + 32) * fill_.itemsize, 128);
}

void BandCut::launch(const StridedFill& fill) const {
  const Plan& plan = fill.plan;
  const hashrand::Walk& walk = fill.walk;
  const Kernel kernel = kernels::fill_bands(fill.origin.engine, *plan.sampler, plan.dtype,
                                            tile_.slots, layout_of(plan));
  const SharingKernel sharing(fill.queue, kernel, tile_.threads, u32(2 * buffer_bytes(tile_)));
  const Laps laps = Laps::of(course(tile_), sharing.wave());
  Bands bands;
  bands.rows = hashrand::SmallDivisor::of(rows_), bands.plane = rows_ * columns_;
  bands.length = u32(laps.length * rows_), bands.rounds = u32(laps.rounds);
  bands.of_plane = u32(ceiling(columns_, laps.length)), bands.laps = u32(laps.laps);
  bands.lap = laps.apart * (walk.count / walk.shape[0]);
  bands.lap_bytes = laps.apart * walk.out.strides[0];
  bands.lap_blocks = u32(laps.apart * walk.position_strides[0] / fill.per_block);
  bands.block_step = u32(tile_.blocks), bands.block_high = fill.upper_word();
  bands.hashes = u32(tile_.blocks * rows_), bands.buffer_bytes = u32(buffer_bytes(tile_));
  const auto argument = fill.argument(bands);
  sharing.launch(laps.blocks, &argument);
}

}  // namespace native::gpu
