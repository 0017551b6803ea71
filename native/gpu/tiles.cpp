#include "tiles.h"

#include "core/tuning.h"
#include "strided.h"

namespace native::gpu {
namespace {

using hashrand::i32;
using hashrand::max_axes;
using hashrand::sector_bytes;
using hashrand::Tiles;

u64 cell_size(Storage dtype) { return std::max(about(dtype).itemsize, 4); }

// A tile's extent along each axis. Its first `row_axes` axes in the order of positions make a row,
// whose positions lie within `span` of each other.
struct Cut {
  u32 extents[max_axes];
  int row_axes = 0;
  u64 span = 1, rows = 1;
  u64 lead = 0;  // the most by which a row may start after a block does
  bool is_steady = true;
};

// The walk's axes, turned so that positions ascend, with the fastest in memory first.
class Cutter {
 public:
  Cutter(const Plan& plan, const Origin& origin, const Pointers& pointers, u64 slots)
      : walk_(plan.walk()), count_(int(walk_.axes)), per_block_(plan.sampler->values_per_block),
        itemsize_(about(plan.dtype).itemsize),
        slots_(slots),
        cells_(slots_ * per_block_ * 5 / 4), origin_(origin), pointers_(pointers) {
    for (int a = 0; a < count_; ++a) {
      const int own = count_ - 1 - a;
      Axis& axis = axes_[a] = {walk_.shape[own], walk_.position_strides[own],
                               walk_.out.strides[own], walk_.gather.indices.strides[own]};
      if (i64(axis.position) >= 0) continue;
      origin_.position += (axis.length - 1) * axis.position;
      pointers_.out += (axis.length - 1) * axis.out;
      axis.position = -axis.position, axis.out = -axis.out;
    }
    for (u64 span = 1;; ++chain_length_) {
      const auto skipped = [&](const Axis& axis) {
        return axis.length > 1 ? axis.position - span : ~u64(0);
      };
      const Axis* const next = std::min_element(
          axes_, axes_ + count_, [&](auto& a, auto& b) { return skipped(a) < skipped(b); });
      if (skipped(*next) > 1 || span > cells_) break;
      chain_[chain_length_] = int(next - axes_);
      span += (next->length - 1) * next->position;
    }
  }

  // Whether a row gives well over one value for each of its blocks. Where memory has gaps in most
  // sectors, it is slow enough for a hash for each value, and does best if it is taken in order.
  bool is_worthwhile() const {
    if (itemsize_ >= 4 && std::llabs(axes_[0].out) != itemsize_) return false;
    Cut cut = single();
    u64 values = 1;
    for (bool is_whole = true; is_whole && cut.row_axes < chain_length_ && values < 32;) {
      const int a = chain_[cut.row_axes];
      cut = longer_row(cut, std::min<u64>({axes_[a].length, reach(axes_[a]), 32}));
      values *= cut.extents[a];
      is_whole = cut.extents[a] == axes_[a].length;
    }
    return 3 * values >= 4 * blocks_per_row(cut) && per_block_ > 1;
  }

  // Tries rows of each length from a few blocks to a few dozen, or the longest that there are,
  // until the search has cost more than a better cut could save, over the best of them or over
  // another kernel's `to_beat`.
  Cut best(double to_beat) const {
    Cut row = single(), best = row;
    double least = cannot;
    double good_enough = double(walk_.count) / double(slots_ * per_block_);
    const auto consider = [&](const Cut& start) {
      for (const u64 run : {u64(1) << 20, u64(1024), u64(512)}) {
        const Cut cut = filled(start, run);
        if (const double price = cost(cut); price < least) best = cut, least = price;
        good_enough += double(tuning.tiles_per_try);
        if (std::min(least, to_beat) <= good_enough || memory_run(cut) <= 512) break;
      }
    };
    if (chain_length_ && chain_[0] == 0 && axes_[0].length > longest_row) {
      const Cut whole = longer_row(row, std::min({axes_[0].length, cells_, reach(axes_[0])}));
      if (whole.span == axes_[0].length && fits(whole)) consider(whole);
    }
    while (row.row_axes < chain_length_) {
      const Axis& axis = axes_[chain_[row.row_axes]];
      const u64 most = std::min((longest_row - row.span) / axis.position + 1, reach(axis));
      const u64 step = axis.position < 16 ? per_block_ : 1;
      for (u64 extent = std::min(most, axis.length);; extent = (extent - 1) / step * step) {
        const Cut cut = longer_row(row, extent);
        consider(cut);
        if (std::min(least, to_beat) <= good_enough) return best;
        if (cut.span < shortest_row || extent <= step) break;
      }
      if (most < axis.length) return best;
      row = longer_row(row, axis.length);
    }
    return chain_length_ ? best : filled(row, u64(1) << 20);
  }

  Tiles::Mode mode(const Cut& cut) const {
    if (!cut.is_steady) return Tiles::unsteady;
    u64 starts = pointers_.out | (axes_[0].length | cut.extents[0]) * itemsize_;
    for (int a = 1; a < count_; ++a) starts |= axes_[a].out;
    const u64 bytes = per_block_ * itemsize_;
    const bool runs_alike = cut.row_axes == 1 && axes_[0].position == 1 && chain_[0] == 0 &&
                            axes_[0].out == itemsize_ && !cut.lead;
    if (runs_alike && bytes <= hashrand::vector_bytes && starts % bytes == 0) return Tiles::direct;
    return is_along(cut) ? Tiles::along : Tiles::steady;
  }

  // Whether a tile's counters may be taken to share their upper word. One whose do not is slow.
  bool is_near(const Cut& cut) const {
    Count within = 0, whole = 0;
    for (int a = 0; a < count_; ++a) {
      within += Count(cut.extents[a] - 1) * axes_[a].position;
      whole += Count(axes_[a].length - 1) * axes_[a].position;
    }
    const Count word = Count(per_block_) << 32;
    return !walk_.gather.rows && within < 1u << (origin_.position % word + whole < word ? 31 : 26);
  }

  // Whether a tile is one run of memory.
  bool is_run(const Cut& cut) const {
    i64 bytes = itemsize_;
    for (int a = 0; a < count_; bytes *= cut.extents[a++]) {
      if (cut.extents[a] > 1 && axes_[a].out != bytes) return false;
    }
    return true;
  }

  // A tile takes as long if it is not full, and longer if its stores are scattered: each run of
  // memory costs as much as some more bytes would.
  double cost(const Cut& cut) const {
    double tiles = 1;
    for (int a = 0; a < count_; ++a) tiles *= double(ceiling(axes_[a].length, cut.extents[a]));
    constexpr double of_mode[] = {0.87, 1, 1.05, 1};
    const Tiles::Mode kind = mode(cut);
    const bool splits = splits_sectors(cut);
    u64 run = memory_run(cut);
    // Then each of a warp's stores splits some.
    if (splits && kind == Tiles::direct) run = std::min(run, 32 * per_block_ * itemsize_);
    const double scatter = (splits ? split_run_bytes : 16) / double(run);
    return tiles * (of_mode[kind] + scatter - (kind != Tiles::direct && is_run(cut) ? 0.02 : 0));
  }

  // Returns the cells that it takes.
  u64 describe(const Cut& cut, Tiles& tiles) const {
    tiles.address = origin_.address();
    tiles.indices = pointers_.indices, tiles.itemsize = u32(itemsize_);
    tiles.are_dealt = has_whole_rows(cut) || (!walk_.gather.rows && !splits_sectors(cut));
    tiles.has_gaps = std::llabs(axes_[0].out) != itemsize_, tiles.gate = pointers_.gate;
    tiles.rows = walk_.gather.rows, tiles.positions_per_row = walk_.gather.positions_per_row;
    tiles.blocks_per_row = u32(blocks_per_row(cut));
    u64 reached = 2 * per_block_;
    int inner_of[max_axes];
    tiles.count = 1, tiles.inner_count = tiles.outer_count = tiles.out_bias = 0;
    u32 next_edge = 1, row_cells = u32(spread_pitch(cut));
    for (int a = 0; a < count_; ++a) {
      const auto& [length, position, out, index] = axes_[a];
      const u32 extent = cut.extents[a], count = u32(ceiling(length, extent));
      const u32 edge = length % extent ? next_edge++ : 0;
      if (count > 1) {
        tiles.outer[tiles.outer_count++] = {extent * position, extent * out, extent * index, count,
                                            edge};
        tiles.count *= count;
      }
      if (extent == 1) continue;
      const bool is_in_row = in_row(cut, a);
      reached += (extent - 1) * position;
      inner_of[a] = int(tiles.inner_count);
      tiles.inner[tiles.inner_count++] = {position, i32(out), i32(index),
                                          is_in_row ? 0 : row_cells, is_in_row, extent,
                                          ~0u / extent + 1, u32(length % extent), edge};
      if (!is_in_row) row_cells *= extent;
      if (out < 0) tiles.out_bias -= u32((extent - 1) * out);
    }
    tiles.out = pointers_.out - tiles.out_bias;
    tiles.most_blocks = u32(reached / per_block_);
    tiles.row_count = 0;
    for (int r = cut.row_axes; r--;) {
      if (cut.extents[chain_[r]] > 1) {
        tiles.row_axes[tiles.row_count++] = hashrand::u8(inner_of[chain_[r]]);
      }
    }
    tiles.spare_cells = u32(row_cells + (2 - cut.rows * tiles.blocks_per_row) * per_block_);
    return tiles.spare_cells + slots_ * per_block_;
  }

 private:
  struct Axis {
    u64 length, position;
    i64 out, index;
  };
  static constexpr u64 shortest_row = 24, longest_row = 160;

  Cut single() const {
    Cut cut;
    std::fill_n(cut.extents, count_, 1);
    return settled(cut);
  }

  // The longest extent whose offsets, with the other axes', fit in 32 bits.
  u64 reach(const Axis& axis) const {
    const u64 stride = std::max(std::llabs(axis.out), 2 * std::llabs(axis.index));
    return ~0u / count_ / std::max<u64>(stride, 1) + 1;
  }

  bool in_row(const Cut& cut, int a) const { return std::count(chain_, chain_ + cut.row_axes, a); }

  Cut longer_row(Cut cut, u64 extent) const {
    const int a = chain_[cut.row_axes++];
    cut.extents[a] = u32(extent);
    cut.span += (extent - 1) * axes_[a].position;
    return settled(cut);
  }

  // Of a dense matrix. Such tiles are dealt, and their launch then sees to it that all of a
  // thread block's start alike within a block.
  bool has_whole_rows(const Cut& cut) const {
    return count_ == 2 && !walk_.gather.rows && cut.extents[0] == axes_[0].length &&
           cut.row_axes == 1 && chain_[0] == 0 && axes_[0].out == itemsize_ &&
           axes_[1].out == i64(axes_[0].length) * itemsize_;
  }

  bool is_along(const Cut& cut) const {
    return cut.is_steady && cut.row_axes == 1 && chain_[0] == 0 && axes_[0].position == 1 &&
           per_block_ * itemsize_ <= hashrand::vector_bytes;
  }

  // Works out where rows start within their blocks.
  Cut settled(Cut cut) const {
    u64 between_tiles = walk_.gather.rows ? walk_.gather.positions_per_row : 0, between_rows = 0;
    for (int a = 0; a < count_; ++a) {
      if (cut.extents[a] < axes_[a].length) between_tiles |= cut.extents[a] * axes_[a].position;
      if (cut.extents[a] > 1 && !in_row(cut, a)) between_rows |= axes_[a].position;
    }
    const u64 varying = between_tiles | between_rows | per_block_, unit = varying & -varying;
    cut.is_steady = between_tiles % per_block_ == 0 || has_whole_rows(cut);
    cut.lead = origin_.position % unit + per_block_ - unit;
    return cut;
  }

  u64 blocks_per_row(const Cut& cut) const { return ceiling(cut.lead + cut.span, per_block_); }

  // Cells from one row to the next. It is odd, so that neighbouring rows lie in different banks.
  u64 pitch(const Cut& cut) const {
    const u64 values = blocks_per_row(cut) * per_block_;
    if (is_along(cut)) return values;
    return (values + (cut.is_steady ? (values - 1) / 32 : per_block_ - 1)) | 1;
  }

  // A warp reads several columns of a few rows, which then lie that many banks apart.
  u64 spread_pitch(const Cut& cut) const {
    const u64 least = pitch(cut), spread = least + ((32 / cut.rows | 1) - least) % 32;
    return cut.rows < 32 && cut.rows * spread <= cells_ && !is_along(cut) ? spread : least;
  }

  Cut with_extent(Cut cut, int a, u64 extent) const {
    if (in_row(cut, a)) {
      cut.span += (extent - cut.extents[a]) * axes_[a].position;
    } else {
      cut.rows = cut.rows / cut.extents[a] * extent;
    }
    cut.extents[a] = u32(extent);
    return settled(cut);
  }

  // About the longest extent that there is room for, if rows start as they do in `cut`.
  u64 room(const Cut& cut, int a) const {
    if (!in_row(cut, a)) {
      const u64 rows = std::min(slots_ / blocks_per_row(cut), cells_ / pitch(cut));
      return rows / (cut.rows / cut.extents[a]);
    }
    const u64 cells = cells_ / cut.rows, usable = cells - cells / 33 - std::min(cells, per_block_);
    const u64 span = std::min(slots_ / cut.rows, usable / per_block_) * per_block_;
    const u64 others = cut.lead + cut.span - (cut.extents[a] - 1) * axes_[a].position;
    return span < others ? 0 : (span - others) / axes_[a].position + 1;
  }

  bool fits(const Cut& cut) const {
    return cut.rows * blocks_per_row(cut) <= slots_ && cut.rows * pitch(cut) <= cells_;
  }

  // Grows along memory until the tile is full. If its run of memory reaches `long_enough` bytes
  // first, the next axis takes the rest of the room.
  Cut filled(Cut cut, u64 long_enough) const {
    u64 bytes = itemsize_;
    for (int a = 0; a < count_; bytes *= cut.extents[a++]) {
      const u64 length = axes_[a].length, least = cut.extents[a];
      // Whole sectors of memory and whole blocks, unless that takes many more tiles.
      const u64 unit = std::max<u64>(sector_bytes / std::min<u64>(bytes & -bytes, sector_bytes),
                                     axes_[a].position % per_block_ ? per_block_ : 1);
      u64 extent = std::min({length, reach(axes_[a]), room(cut, a)});
      const u64 even = ceiling(length, ceiling(length, ceiling(long_enough, bytes)));
      const u64 ample = round_up(even, unit);
      const bool stops_early = ample < extent;
      if (stops_early) extent = ample, long_enough = ~u32(0) * bytes;
      while (extent > least) {
        const u64 round = extent / unit * unit;
        if (extent < length && round > least &&
            ceiling(length, round) * 15 <= ceiling(length, extent) * 16) {
          extent = round;
        }
        const Cut grown = with_extent(cut, a, extent);
        if (fits(grown)) {
          if (edge_count(grown) <= Tiles::most_edges) cut = grown;
          break;
        }
        extent = std::min(extent - 1, room(grown, a));
      }
      if (cut.extents[a] < length && !stops_early) break;
    }
    return cut;
  }

  u32 edge_count(const Cut& cut) const {
    u32 edges = 0;
    for (int a = 0; a < count_; ++a) edges += axes_[a].length % cut.extents[a] != 0;
    return edges;
  }

  // In bytes.
  u64 memory_run(const Cut& cut) const {
    u64 run = itemsize_;
    for (int a = 0; a < count_; ++a) {
      run *= cut.extents[a];
      if (cut.extents[a] < axes_[a].length) break;
    }
    return run;
  }

  // Whether two tiles write parts of one sector.
  bool splits_sectors(const Cut& cut) const {
    u64 starts = pointers_.out | (axes_[0].out != itemsize_);
    for (int a = 0, is_in_run = true; a < count_; ++a) {
      const bool is_split = cut.extents[a] < axes_[a].length;
      if (is_split || !is_in_run) starts |= axes_[a].out * (is_in_run ? cut.extents[a] : 1);
      is_in_run &= !is_split;
    }
    return starts % sector_bytes;
  }

  const hashrand::Walk& walk_;
  const int count_;
  const u64 per_block_;
  const i64 itemsize_;
  const u64 slots_, cells_;
  Origin origin_;
  Pointers pointers_;
  Axis axes_[max_axes];
  int chain_[max_axes], chain_length_ = 0;  // the axes along which positions run on, in order
};

// One more or one fewer, if whole rows that run along memory then fill a tile much better.
u32 fitted_slots(const Plan& plan, u32 usual) {
  const hashrand::Walk& walk = plan.walk();
  const bool has_rows = walk.axes == 2 && walk.position_strides[1] == 1 && !walk.gather.rows;
  if (usual < 4 || !has_rows) return usual;
  const u64 blocks = ceiling(walk.shape[1] - 1, plan.sampler->values_per_block) + 1;
  const auto fill = [&](u32 slots) {
    return double(slots * hashrand::tile_threads / blocks) / slots * (slots == usual ? 1.05 : 1);
  };
  return std::max({usual, usual + 1, usual - 1}, [&](u32 a, u32 b) { return fill(a) < fill(b); });
}

}  // namespace

bool fill_by_tiles(const StridedFill& job) {
  const Plan& plan = job.plan;
  const Origin& origin = job.origin;
  const hashrand::Walk& walk = plan.walk();
  const u32 threads = hashrand::tile_threads;
  const u32 slots = fitted_slots(plan, job.slots());
  const Cutter cutter(plan, origin, job.pointers, threads * slots);
  if (!cutter.is_worthwhile()) return false;
  // Where bands, rings and boxes compete, whose costs include their start, so must that of tiles.
  const u64 start = job.is_large() ? 2 * tuning.least_tiled : 0;
  const double to_beat =
      (job.to_beat * double(walk.count) - double(start)) / double(threads * slots * job.per_block);
  const Cut cut = cutter.best(to_beat);
  if (cutter.cost(cut) > to_beat) return false;
  Unset<hashrand::TiledFill<Prepared>> fill;
  const u64 cells = cutter.describe(cut, fill->tiles);
  plan.copy_sampler(fill->sampler);

  const Tiles::Mode mode = cutter.mode(cut);
  const int indices = walk.gather.rows ? int(walk.gather.indices.storage) : -1;
  const Kernel kernel =
      kernels::fill_tiles(origin.engine, *plan.sampler, plan.dtype, indices, slots, mode,
                          cutter.is_near(cut), mode != Tiles::direct && cutter.is_run(cut));
  const u32 shared_bytes = mode == Tiles::direct ? 0 : u32(cells * cell_size(plan.dtype));
  const bool awaits_ids = indices >= 0 && mode == Tiles::direct;  // they come faster to new blocks
  const u64 rounds = !awaits_ids ? hashrand::most_tile_rounds : cut.span < 32 ? 8 : 20;
  // Unless each has one tile, the thread blocks are a multiple of the values in any block.
  const SharingKernel sharing(job.queue, job.fitted(kernel), threads, shared_bytes);
  const u64 count = fill->tiles.count, wave = sharing.wave().blocks;
  const Unlocked unlocked(job.queue.embedder);
  sharing.launch(std::min(count, round_up(ceiling(count, wave * rounds) * wave, 4)), &fill);
  return true;
}

}  // namespace native::gpu
