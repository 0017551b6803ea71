// Fits the tiles of fill_bands to a layout.
#include "bands.h"

namespace native::gpu {

using hashrand::Bands;

BandCut::BandCut(const StridedFill& fill) : fill_(fill) {
  const hashrand::Walk& walk = fill.walk;
  const int axis = fill.axis_of_columns();
  if (axis < 0 || axis + 1 == int(walk.axes) || !fill.may_copy_bands()) return;
  rows_ = walk.out.strides[axis] / fill.itemsize, columns_ = walk.shape[axis];
  for_each_team(fill, [&](Team team) { consider(team); });
}

void BandCut::consider(Team team) {
  const u64 per_block = fill_.per_block, gap = fill_.per_sector - 1;
  const u64 unit = factor_to_align(rows_ * per_block, fill_.per_sector);
  const Tile tile = {team, team.hashes() / rows_ / unit * unit};
  const u64 late_hashes = ceiling(per_block - 1 + ceiling(gap, rows_), per_block) * rows_;
  if (late_hashes > team.hashers || tile.blocks * rows_ <= team.hashes() - team.hashers) return;
  const Context& context = *fill_.queue.context;
  const Course own = course(tile);
  if (own.step < own.slack || 2 * buffer_bytes(tile) > team.room(context)) return;
  if (fill_.cost_of(own.least_time()) >= std::min(cost, fill_.to_beat)) return;

  const Wave wave = team.wave(context, 1, 2 * buffer_bytes(tile));
  const Laps laps = Laps::of(own, wave);
  const double price = fill_.cost_of(laps.time) * team.slowdown(wave);
  if (price < cost && laps.blocks >> 30 == 0) cost = price, tile_ = tile;
}

Course BandCut::course(const Tile& tile) const {
  const hashrand::Walk& walk = fill_.walk;
  const Team team = tile.team;
  const u64 planes = walk.count / (rows_ * columns_);
  const u64 slack = fill_.per_block - 1 + ceiling(2 * (fill_.per_sector - 1), rows_);
  // Larger tiles make longer copies.
  const double each = 0.82 + 5.0 / team.hashers;
  return {planes, columns_, tile.blocks * fill_.per_block, slack, planes > 1 ? walk.shape[0] : 1,
          fill_.layer_period(), fill_.most_band_tiles(),
          each * team.time_to_hash(tile.blocks * rows_), 0, team.time_to_start()};
}

// One warp writes from spare slots.
u64 BandCut::buffer_bytes(const Tile& tile) const {
  return round_up((tile.blocks * rows_ * fill_.per_block + 32) * fill_.itemsize, 128);
}

void BandCut::launch(const StridedFill& fill) const {
  const hashrand::Walk& walk = fill.walk;
  const SharingKernel sharing(fill.queue, tile_.team.kernel("fill_bands", fill),
                              tile_.team.threads(1), u32(2 * buffer_bytes(tile_)));
  const Laps laps = Laps::of(course(tile_), sharing.wave());
  Bands bands;
  bands.crew = tile_.team.crew(fill, tile_.blocks * rows_, 1);
  bands.rows = hashrand::SmallDivisor::of(rows_), bands.plane = rows_ * columns_;
  bands.length = u32(laps.length * rows_), bands.rounds = u32(laps.rounds);
  bands.of_plane = u32(ceiling(columns_, laps.length)), bands.laps = u32(laps.laps);
  bands.lap = laps.apart * (walk.count / walk.shape[0]);
  bands.lap_bytes = laps.apart * walk.out.strides[0];
  bands.lap_blocks = u32(laps.apart * walk.position_strides[0] / fill.per_block);
  bands.block_step = u32(tile_.blocks), bands.buffer_bytes = u32(buffer_bytes(tile_));
  const auto argument = fill.argument(bands);
  sharing.launch(laps.blocks, &argument);
}

}  // namespace native::gpu
