// Fits the tiles of fill_bands to a layout, and shares the bands out among thread blocks.
#include "bands.h"

#include "core/tuning.h"
#include "strided.h"

namespace native::gpu {
namespace {

using hashrand::Bands;

bool counters_share_upper_word(const StridedFill& fill) {
  const Count word = Count(fill.per_block) << 32, first = fill.origin.position % word;
  Count below = 0, above = 0;
  for (u64 axis = 0; axis < fill.walk.axes; ++axis) {
    const u64 stride = fill.walk.position_strides[axis];
    const Count reach = Count(fill.walk.shape[axis] - 1) * std::min(stride, -stride);
    (i64(stride) < 0 ? below : above) += reach;
  }
  return below <= first && first + above < word;
}

}  // namespace

BandCut::BandCut(const StridedFill& fill) : fill_(fill) {
  const hashrand::Walk& walk = fill.walk;
  if (walk.count < 8 * tuning.least_tiled) return;  // too few rounds to repay their set-up
  const int axis = fill.axis_of_columns(), last = int(walk.axes) - 1;
  if (axis < 0 || axis == last || !counters_share_upper_word(fill)) return;
  rows_ = walk.out.strides[axis] / fill.itemsize, columns_ = walk.shape[axis];
  planes_ = walk.count / (rows_ * columns_);
  const bool can_copy = fill.queue.context->architecture >= 90;
  const bool do_rows_join = axis + 1 == last && walk.position_strides[last] == columns_;
  const u32 usual = fill.slots(), leeway = usual / 4;
  for (u32 threads = 128; threads <= Bands::most_threads; threads += 128) {
    for (u32 slots = usual - leeway; slots <= usual + leeway; ++slots) {
      if (can_copy) consider_all_rows(threads, slots);
      if (do_rows_join && slots <= usual) consider_all_columns(threads, slots);
    }
  }
}

void BandCut::consider_all_rows(u32 threads, u32 slots) {
  const u64 per_block = fill_.per_block, gap = fill_.per_sector - 1, delay = per_block - 1;
  const u64 unit = factor_to_align(rows_ * per_block, fill_.per_sector);
  const u64 blocks = threads * slots / rows_ / unit * unit, hashes = blocks * rows_;
  const u64 late_hashes = ceiling(delay + ceiling(gap, rows_), per_block) * rows_;
  if (late_hashes > threads || hashes <= threads * (slots - 1)) return;
  // A warp skips a last slot that it has no use for, but then waits for the others.
  const u64 busy = round_up(hashes, 32);
  const double work = double(busy) + double(threads * slots - busy) / slots;
  // Larger tiles make longer copies.
  consider({true, threads, slots, hashes, blocks * per_block, delay,
            delay + ceiling(2 * gap, rows_), (0.88 + 10.0 / threads) * work});
}

void BandCut::consider_all_columns(u32 threads, u32 slots) {
  const u64 per_block = fill_.per_block, per_sector = fill_.per_sector, gap = per_sector - 1;
  const u64 rows = threads * slots * per_block / columns_ / per_sector * per_sector;
  const u64 delay = ceiling(per_block - 1, columns_);
  const u64 late_hashes = ceiling((delay + gap) * columns_, per_block);
  if (late_hashes > threads || (columns_ + 1) * rows_ / fill_.per_vector >> 32) return;
  // Each run costs as much as 16 more bytes would, and so does each value that no sector has.
  const double scatter = 16 / double(rows * fill_.itemsize) + 16.0 * double(gap) / double(rows_);
  consider({false, threads, slots, rows * columns_ / per_block, rows, delay, delay + 2 * gap,
            ((threads == 256 ? 0.96 : 0.97) + scatter) * threads * slots});
}

void BandCut::consider(const Tile& tile) {
  const u64 room = room_for_cells(*fill_.queue.context);
  if (tile.step < tile.slack || 2 * buffer_bytes(tile) > room) return;
  const u64 resident = std::min(2 * Bands::most_threads / tile.threads, 4u);
  const Split split = best_split(tile, resident * fill_.queue.context->processors);
  const double hashes = double(split.rounds_in_all) * tile.work;
  const double price = hashes * double(fill_.per_block) / double(fill_.walk.count);
  if (price < cost && split.blocks >> 30 == 0) cost = price, tile_ = tile;
}

// The fewest thread blocks may leave processors idle, and each takes two rounds to set out.
BandCut::Split BandCut::best_split(const Tile& tile, u64 wave) const {
  const u64 fewest = ceiling(planes_ * ceiling(way(tile), tile.step), Bands::most_tiles / 2 * wave);
  Split best = {};
  for (u64 waves = fewest; waves < fewest + 3; ++waves) {
    Split trial = split(tile, waves * wave);
    const u64 blocks = round_up(trial.blocks, fill_.queue.context->processors);
    trial.rounds_in_all = blocks * (trial.laps * trial.rounds + 2);
    if (trial.rounds_in_all < best.rounds_in_all) best = trial;
  }
  return best;
}

BandCut::Split BandCut::split(const Tile& tile, u64 most_blocks) const {
  const u64 longest = Bands::most_tiles * tile.step - tile.slack;
  const u64 pieces = std::max(most_blocks / planes_, ceiling(way(tile), longest));
  const u64 rounds = ceiling(ceiling(way(tile), pieces) + tile.slack, tile.step);
  const u64 length = rounds * tile.step - tile.slack, bands = planes_ * ceiling(way(tile), length);
  if (planes_ == 1 || bands <= most_blocks) return {length, rounds, 0, 1, bands};

  const u64 layers = fill_.walk.shape[0], of_layer = bands / layers, unit = fill_.layer_period();
  const u64 widest = std::max<u64>(most_blocks / of_layer / unit, 1) * unit;
  const u64 laps = std::min(ceiling(layers, widest), Bands::most_tiles / rounds);
  const u64 apart = std::min(round_up(ceiling(layers, laps), unit), layers);
  return {length, rounds, apart, ceiling(layers, apart), apart * of_layer};
}

u64 BandCut::buffer_bytes(const Tile& tile) const {
  const u32 size = u32(fill_.per_vector), per_block = u32(fill_.per_block);
  const hashrand::BandCells cells = {tile.slots * per_block / size, size};
  // With all rows, only one warp writes from spare slots.
  const u64 count =
      tile.has_all_rows ? tile.hashes * per_block + 32 : tile.threads / 32 * cells.per_warp();
  return round_up(count * fill_.itemsize, 128);
}

void BandCut::launch(const StridedFill& fill) const {
  const Plan& plan = fill.plan;
  const hashrand::Walk& walk = fill.walk;
  const bool has_all_rows = tile_.has_all_rows;
  const Kernel kernel = kernels::fill_bands(fill.origin.engine, *plan.sampler, plan.dtype,
                                            tile_.slots, has_all_rows, layout_of(plan));
  const SharingKernel sharing(fill.queue, kernel, tile_.threads, u32(2 * buffer_bytes(tile_)));
  const Split split = best_split(tile_, sharing.wave);
  Bands bands;
  bands.rows = rows_, bands.plane = rows_ * columns_, bands.way = way(tile_);
  bands.length = u32(split.length), bands.rounds = u32(split.rounds);
  bands.of_plane = u32(ceiling(bands.way, bands.length)), bands.laps = u32(split.laps);
  bands.lap = split.apart * (walk.count / walk.shape[0]);
  bands.lap_bytes = split.apart * walk.out.strides[0];
  bands.lap_blocks = u32(split.apart * walk.position_strides[0] / fill.per_block);
  bands.block_high = u32(fill.origin.position / fill.per_block >> 32);
  bands.hashes = u32(tile_.hashes), bands.delay = u32(tile_.delay);
  bands.block_step = u32(has_all_rows ? tile_.hashes / rows_ : tile_.hashes);
  bands.runs = u32(has_all_rows ? 1 : columns_);
  bands.run_length = u32(has_all_rows ? tile_.step * rows_ : tile_.step);
  bands.buffer_bytes = u32(buffer_bytes(tile_));
  bands.by_rows = divisor(rows_), bands.by_runs = divisor(bands.runs);
  bands.by_run_length = divisor(bands.run_length);
  const auto argument = fill.argument(bands);
  sharing.launch(split.blocks, &argument);
}

}  // namespace native::gpu
