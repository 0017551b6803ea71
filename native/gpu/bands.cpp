// Fits the tiles of fill_bands to a layout.
#include "bands.h"

namespace native::gpu {

using hashrand::Bands;

BandCut::BandCut(const StridedFill& fill) : fill_(fill) {
  const hashrand::Walk& walk = fill.walk;
  const int axis = fill.axis_of_columns();
  if (axis < 0 || axis + 1 == int(walk.axes)) return;
  rows_ = walk.out.strides[axis] / fill.itemsize, columns_ = walk.shape[axis];
  const Stores guess = Stores::across(fill, axis);
  for_each_team(fill, [&](Team team) { consider(team, guess); });
  if (cost >= fill.to_beat) return;
  row_positions_ = Axes::in(walk, ~0u << axis << 1).offsets<u64>(walk.shape, walk.position_strides);
  course_.stores = Stores::tried(fill, course_.hashes, [&](u64 hash, u64 value) {
    const u64 row = hash % rows_;
    const u64 lead = (fill.origin.position + row_positions_.of(u32(row))) % fill.per_block;
    return ((hash / rows_ * fill.per_block + value - lead) * rows_ + row) * fill.itemsize;
  }, {});
  laps_.weigh(fill, course_), cost = laps_.cost;
}

void BandCut::consider(Team team, Stores stores) {
  const u64 per_block = fill_.per_block, gap = fill_.per_sector - 1;
  const u64 unit = factor_to_align(rows_ * per_block, fill_.per_sector);
  const u64 blocks = team.hashes() / rows_ / unit * unit, hashes = blocks * rows_;
  const u64 late_hashes = ceiling(per_block - 1 + ceiling(gap, rows_), per_block) * rows_;
  if (late_hashes > team.hashers || hashes <= team.hashes() - team.hashers) return;
  const u64 planes = fill_.walk.count / (rows_ * columns_), bytes = 2 * buffer_bytes(hashes);
  Course course = {team, hashes, 1, planes, columns_, blocks * per_block, 1, columns_};
  course.slack = per_block - 1 + ceiling(2 * gap, rows_);
  if (course.step < course.slack || bytes > team.room(*fill_.queue.context)) return;

  course.hash_time = 0.75 * team.time_to_hash(hashes), course.stores = stores;
  if (!course.may_beat(fill_, cost)) return;
  const Laps laps = Laps::of(fill_, course, bytes);
  if (laps.cost < cost) cost = laps.cost, course_ = course, laps_ = laps;
}

// One warp writes from spare slots.
u64 BandCut::buffer_bytes(u64 hashes) const {
  return round_up((hashes * fill_.per_block + 32) * fill_.itemsize, 128);
}

RelayLaunch BandCut::described() const {
  Bands bands = {};
  bands.pieces = laps_.in_elements(course_, rows_);
  bands.row_positions = row_positions_;
  bands.rows = hashrand::SmallDivisor::of(rows_), bands.slack = u32(course_.slack * rows_);
  bands.block_step = u32(course_.hashes / rows_);
  bands.buffer_bytes = u32(buffer_bytes(course_.hashes));
  return laps_.launch("fill_bands", course_, 2 * bands.buffer_bytes, bands);
}

}  // namespace native::gpu
