// Sorts a layout's axes into the planes, rows and columns of fill_rings, and fits a tile to them.
#include "rings.h"

namespace native::gpu {
namespace {

using hashrand::Copy;
using hashrand::Rings;
using hashrand::sector_bytes;
using hashrand::SmallDivisor;
using hashrand::vector_bytes;

constexpr u64 bytes_to_copy_a_run = sizeof(Copy) + sizeof(Rings::Ends);
constexpr u64 fewest_rows = 16;  // that repay working out where a column lies

}  // namespace

// The columns may be any number of the axes along which positions run on. A run may share all but
// the last of those, or fewer.
RingCut::RingCut(const StridedFill& fill) : fill_(fill), chain_(fill.walk) {
  if (!fill.may_copy_bands()) return;
  Roles roles;
  for (int last = 0; last < chain_.length; ++last) {
    roles.of_columns |= 1u << chain_.axes[last];
    roles.columns *= fill.walk.shape[chain_.axes[last]];
    u32 shared_axes = 0;
    for (int link = 0; link <= last; shared_axes |= 1u << chain_.axes[link++]) {
      consider(roles, shared_axes);
    }
  }
}

// A run has the axes that are dense in memory, up to one of the columns that it does not share.
void RingCut::consider(Roles roles, u32 shared_axes) {
  const hashrand::Walk& walk = fill_.walk;
  int axis = int(walk.axes) - 1;
  u64 bytes = fill_.itemsize;
  for (; axis >= 0 && u64(walk.out.strides[axis]) == bytes; bytes *= walk.shape[axis--]) {
    const u32 bit = 1u << axis;
    if (shared_axes & bit) {
      shared_axes ^= bit, roles.group *= walk.shape[axis], roles.layer_rows = roles.rows;
    } else if (roles.of_columns & bit) {
      break;
    } else {
      roles.of_rows |= bit, roles.rows *= walk.shape[axis];
    }
  }
  if (shared_axes || bytes < 4 * sector_bytes) return;
  u64 starts = fill_.pointers.out | bytes;
  for (; axis >= 0; --axis) starts |= walk.out.strides[axis];
  roles.are_runs_aligned = starts % sector_bytes == 0;
  roles.delay = fill_.most_lead(roles.of_columns, roles.group);

  // With less than a group, a run would take longer to copy than a round lasts.
  const u64 narrowest = std::max<u64>(ceiling(roles.group, fill_.per_block), 2);
  for_each_team(fill_, [&](Team team) {
    const u64 room = team.room(*fill_.queue.context) / 3;  // a ring has that many runs at least
    const u64 most_rows = std::min(roles.rows, room / (roles.group * fill_.itemsize));
    if (most_rows < fewest_rows) return;
    const u64 fewest = std::max(team.hashes() / most_rows, narrowest);
    for (u64 more = 0; more < 7; ++more) consider(roles, team, fewest + more * (fewest / 8 + 1));
  });
}

// A tile has whole layers. Unless they end with a sector, it hashes the rows that complete one too,
// where that costs less than to write the sector in parts.
std::optional<RingCut::Rows> RingCut::share_rows(const Roles& roles, u64 most) const {
  const u64 gap = fill_.per_sector - 1, layer = roles.layer_rows * roles.group;
  u64 unit = roles.layer_rows * factor_to_align(layer, fill_.per_sector);
  u64 overlap = std::min(gap, ceiling(gap, layer) * roles.layer_rows);
  const bool is_overlap_cheap = overlap * roles.group * fill_.itemsize <= split_run_bytes;
  const bool is_aligned =
      roles.are_runs_aligned && most >= unit && most % unit < overlap + roles.layer_rows;
  if (!is_aligned) unit = roles.layer_rows;
  if (is_aligned || !is_overlap_cheap || most >= roles.rows) overlap = 0;
  if (most < overlap + unit) return std::nullopt;

  const u64 down = ceiling(roles.rows - overlap, (most - overlap) / unit * unit);
  const u64 own = round_up(ceiling(roles.rows - overlap, down), unit);
  const u64 last = roles.rows - (down - 1) * own;
  if (std::min(own, last) * roles.group < 3 * fill_.per_sector) return std::nullopt;
  return Rows{down, own, last, overlap, !roles.are_runs_aligned || (!is_aligned && down > 1)};
}

// With a block to spare on either side.
u64 RingCut::bytes_of_targets(u64 columns) const {
  const u64 cells = (columns + 2 * fill_.per_block) * fill_.per_block;
  return round_up(cells * sizeof(hashrand::u16), sizeof(Copy));
}

void RingCut::consider(const Roles& roles, Team team, u64 blocks) {
  const u64 per_block = fill_.per_block, itemsize = fill_.itemsize, per_sector = fill_.per_sector;
  const u64 group = roles.group, step = blocks * per_block;
  const u64 runs_at_once = ceiling(step, group);
  if (runs_at_once > team.most_runs()) return;
  const std::optional<Rows> rows = share_rows(roles, team.hashes() / blocks);
  if (!rows || (rows->own + rows->overlap) * blocks <= team.hashes() - team.hashers) return;

  const u64 strips = fill_.walk.count / (roles.rows * roles.columns) * rows->down;
  // Columns of several axes lie far apart, which is slow unless many thread blocks share them.
  const bool is_scattered = __builtin_popcount(roles.of_columns) > 1 && rows->down < 16;
  const double each_hash = 0.83 + (group > 24 ? 0.08 : 0) + (is_scattered ? 0.04 : 0);
  const double hashing = each_hash * team.time_to_hash((rows->own + rows->overlap) * blocks);
  const double least = fill_.cost_of(hashing * double(strips * roles.columns) / double(step));
  if (least >= std::min(cost, fill_.to_beat)) return;

  // One tile's runs are copied while the next one's are written. A target has 16 bits.
  const u64 ring = (2 * step + roles.delay - 2) / group + 2;
  const u64 cells = round_up(rows->own + rows->overlap, roles.layer_rows) * group;
  const u64 pitch = round_up(cells + per_sector - 1, per_sector) * itemsize;
  const Context& context = *fill_.queue.context;
  const u64 room = team.room(context);
  const u64 fixed = ring * pitch + bytes_of_targets(step + 2 * per_block);
  const u64 each = group * per_block * sizeof(hashrand::u16) + bytes_to_copy_a_run;
  if (ring * pitch / itemsize >> 16 || fixed + each > room) return;
  const u64 most_rounds = fill_.plan.sampler->is_light ? 24 : team.is_alone() ? 200 : 64;
  const u64 most_runs = std::min((room - fixed) / each, (most_rounds * step - roles.delay) / group);

  // A few more bands may keep all processors busy to the end.
  const Wave wave = team.wave(context, runs_at_once, fixed + most_runs * each);
  const u64 runs = roles.columns / group;
  const u64 wanted = round_up(ceiling(runs, most_runs) * strips, wave.blocks) / strips;
  const u64 width = ceiling(runs, wanted) * group, bands = strips * ceiling(roles.columns, width);
  const u64 rounds = ceiling(width + roles.delay, step);

  const double splits = !rows->has_ends ? 0 : rows->overlap ? 1.0 / double(rows->down) : 1;
  const double copying = (1 + splits * split_run_bytes / vector_bytes) * step / double(group);
  const double band = double(rounds) * (hashing + copying) + team.time_to_start();
  const double price = fill_.cost_of(double(wave.as_long_as(bands)) * band) * team.slowdown(wave);
  if (price >= cost || bands >> 31) return;
  cost = price;
  tile_ = {roles, team, blocks, *rows, ring, pitch, width, rounds, bands};
}

void RingCut::sort_axes(hashrand::Walk& sorted) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = tile_.roles;
  u64 taken = 0;
  const auto take = [&](int axis) {
    sorted.shape[taken] = walk.shape[axis], sorted.divisors[taken] = divisor(walk.shape[axis]);
    sorted.position_strides[taken] = walk.position_strides[axis];
    sorted.out.strides[taken++] = walk.out.strides[axis];
  };
  for (const u32 axes : {~(roles.of_rows | roles.of_columns), roles.of_rows}) {
    for (int axis = 0; axis < int(walk.axes); ++axis) {
      if (axes >> axis & 1) take(axis);
    }
  }
  for (int link = __builtin_popcount(roles.of_columns); link--;) take(chain_.axes[link]);
}

void RingCut::launch(const StridedFill& fill) const {
  const auto& [roles, team, blocks, rows, ring, pitch, width, rounds, bands] = tile_;
  const u64 lines = rows.own + rows.overlap, runs = width / roles.group;
  const i64 row_bytes = fill.walk.out.strides[31 - __builtin_clz(roles.of_rows)];
  const u64 runs_at_once = ceiling(blocks * fill.per_block, roles.group);
  Rings rings;
  rings.crew = team.crew(fill, blocks * lines, runs_at_once);
  rings.rows = roles.rows, rings.columns = roles.columns;
  rings.group = SmallDivisor::of(roles.group);
  rings.layer_rows = SmallDivisor::of(roles.layer_rows);
  rings.do_lanes_go_along = row_bytes % sector_bytes == 0;  // or they would share few banks
  rings.abreast = SmallDivisor::of(rings.do_lanes_go_along ? blocks : lines);
  rings.ring = SmallDivisor::of(ring);
  rings.tile_rows = u32(rows.own), rings.last_rows = u32(rows.last), rings.down = u32(rows.down);
  rings.overlaps = rows.overlap, rings.has_ends = rows.has_ends;
  rings.blocks = u32(blocks), rings.delay = u32(roles.delay);
  rings.width = u32(width), rings.rounds = u32(rounds);
  rings.across = u32(ceiling(roles.columns, width));
  rings.pitch = u32(pitch), rings.targets_at = u32(ring * pitch);
  rings.copies_at = u32(rings.targets_at + bytes_of_targets(rounds * blocks * fill.per_block));
  rings.ends_at = u32(rings.copies_at + runs * sizeof(Copy));

  auto argument = fill.argument(rings);
  sort_axes(argument->walk);
  const u32 bytes = u32(rings.copies_at + runs * bytes_to_copy_a_run);
  const Kernel kernel = team.kernel("fill_rings", fill);
  SharingKernel(fill.queue, kernel, team.threads(runs_at_once), bytes).launch(bands, &argument);
}

}  // namespace native::gpu
