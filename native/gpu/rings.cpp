// Sorts a layout's axes into the planes, rows and columns of fill_rings, and fits a tile to them.
#include "rings.h"

namespace native::gpu {
namespace {

using hashrand::Rings;
using hashrand::sector_bytes;
using hashrand::SmallDivisor;

constexpr u64 fewest_rows = 16;          // that repay working out where a column lies
constexpr u64 most_phases = 5;
constexpr double along_slowdown = 0.085;  // such lanes meet in the banks of the targets' table

}  // namespace

// The columns may be any number of the axes along which positions run on. A run may share all but
// the last of those, or fewer.
RingCut::RingCut(const StridedFill& fill) : fill_(fill), chain_(Axes::chain_of(fill.walk)) {
  Roles roles;
  for (int last = 0; last < chain_.length; ++last) {
    const int axis = chain_.axes[last];
    roles.column_bytes = double(fill.walk.out.strides[axis]) / double(roles.columns);
    roles.of_columns |= 1u << axis, roles.columns *= fill.walk.shape[axis];
    u32 shared_axes = 0;
    for (int link = 0; link <= last; shared_axes |= 1u << chain_.axes[link++]) {
      consider(roles, shared_axes);
    }
  }
  if (cost >= fill.to_beat) return;
  describe_axes();
  choose_lanes();
  tile_.laps.weigh(fill, tile_.course), cost = tile_.laps.cost;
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
  if (shared_axes || bytes < 4 * sector_bytes || roles.rows < fewest_rows) return;
  if ((roles.rows | roles.columns) >> 30) return;
  if (axis >= 0 && u64(walk.out.strides[axis]) == bytes) {
    roles.to_next = walk.position_strides[axis], roles.cycle = roles.to_next * walk.shape[axis];
    if (axis && roles.of_columns >> (axis - 1) & 1) {
      roles.to_next_cycle = walk.position_strides[axis - 1];
    }
  }
  u64 starts = fill_.pointers.out | bytes;
  for (; axis >= 0; --axis) starts |= walk.out.strides[axis];
  roles.are_runs_aligned = starts % sector_bytes == 0;
  roles.delay = fill_.most_lead(roles.of_columns, roles.group);
  // Lanes that went from one such row to the next would share few banks.
  roles.do_lanes_go_along = walk.out.strides[31 - __builtin_clz(roles.of_rows)] % sector_bytes == 0;
  roles.stores = Stores::across(fill_, chain_.axes[0]);
  roles.stores.slowdown += roles.do_lanes_go_along * along_slowdown;

  // With less than a group, a run would take longer to copy than a round lasts.
  const u64 narrowest = ceiling(roles.group, fill_.per_block);
  for_each_team(fill_, [&](Team team) {
    const u64 room = team.room(*fill_.queue.context) / 3;  // a ring has that many runs at least
    const u64 most_rows = std::min(roles.rows, room / (roles.group * fill_.itemsize));
    if (most_rows < fewest_rows) return;
    const u64 fewest = std::max(team.hashes() / most_rows, narrowest);
    const u64 apart = fewest / 8 + 1, untried = fewest + 8 * apart;
    for (u64 blocks = fewest; blocks < untried; blocks += apart) consider(roles, team, blocks);
    // A few columns lose much to a last round that is not full, so wider tiles may divide them.
    const u64 all = ceiling(roles.columns + roles.delay, fill_.per_block);
    for (u64 rounds = 1; rounds <= 8 && ceiling(all, rounds) >= untried; ++rounds) {
      consider(roles, team, ceiling(all, rounds));
    }
    // A tile of all rows may need room for their overlap, and has no use for a longer last round.
    const u64 widest = team.hashes() / (roles.rows + fill_.per_sector - 1);
    if (widest < narrowest) return;
    const u64 even = ceiling(all, ceiling(all, widest));
    if (narrowest <= even && even < fewest) consider(roles, team, even);
  });
}

// A tile has a multiple of `whole` rows, and so of layers. Unless they end with a sector, it hashes
// the rows that complete one too, where that costs less than to write the sector in parts.
std::optional<RingCut::Rows> RingCut::share_rows(const Roles& roles, u64 most, u64 whole,
                                                 bool may_overlap) const {
  const u64 gap = fill_.per_sector - 1, layer = roles.layer_rows * roles.group;
  u64 unit = whole * factor_to_align(whole * roles.group, fill_.per_sector);
  u64 overlap = std::min(gap, ceiling(gap, layer) * roles.layer_rows);
  const bool is_overlap_cheap =
      may_overlap && overlap * roles.group * fill_.itemsize <= split_run_bytes;
  const bool is_aligned =
      roles.are_runs_aligned && most >= unit && most % unit < overlap + whole;
  if (!is_aligned) unit = whole;
  const bool wraps = roles.to_next && !roles.are_runs_aligned && is_overlap_cheap;
  if (is_aligned || !is_overlap_cheap || (most >= roles.rows && !wraps)) overlap = 0;
  if (most < overlap + unit) return std::nullopt;

  const u64 shared_out = roles.rows - (wraps ? 0 : overlap);
  const u64 down = ceiling(shared_out, (most - overlap) / unit * unit);
  const u64 own = round_up(ceiling(shared_out, down), unit);
  const u64 last = roles.rows - (down - 1) * own;
  if (std::min(own, last) * roles.group < 3 * fill_.per_sector) return std::nullopt;
  const bool has_ends = !roles.are_runs_aligned || (!is_aligned && !overlap && down > 1);
  return Rows{down, own, last, overlap, wraps, has_ends};
}

Splits RingCut::splits_of(const Roles& roles, const Rows& rows, u64 step) {
  const auto lag_of = [&](u64 columns) { return double(columns - roles.group) / double(step); };
  Splits splits;
  splits.abreast = rows.down, splits.way_bytes = roles.column_bytes;
  const double to_next = roles.to_next ? lag_of(roles.to_next) : cannot;
  splits.lone_runs = std::min(to_next / 8, 1.0) / double(roles.group * rows.down);
  if (!rows.has_ends) return splits;
  const u64 apart = roles.group * (rows.wraps ? roles.cycle / roles.to_next : 1);
  splits.on_way = 1 / double(apart * (rows.overlap ? rows.down : 1));
  const u64 last = roles.cycle - roles.to_next, next = roles.to_next_cycle;
  const u64 to_next_cycle = std::max(last, next) - std::min(last, next);
  splits.lag = !rows.wraps ? to_next : next ? double(to_next_cycle) / double(step) : cannot;
  return splits;
}

u64 RingCut::bytes_of_targets(u64 columns) const {
  return round_up(columns * fill_.per_block * sizeof(hashrand::u16), sizeof(Rings::Run));
}

// The rows of as many of the fastest axes as it takes not to divide a tile's, or of all.
u64 RingCut::period(const Roles& roles, const Rows& rows) const {
  u64 count = 1;
  for (const int axis : Axes::in(fill_.walk, roles.of_rows)) {
    if (rows.own % count == 0) count *= fill_.walk.shape[axis];
  }
  return count;
}

// Tiles that have the whole of the fastest axes may be less full, but most of them lie alike.
void RingCut::consider(const Roles& roles, Team team, u64 blocks) {
  const u64 most = team.hashes() / blocks;
  if (!most || ceiling(blocks * fill_.per_block, roles.group) > team.most_runs()) return;
  u64 whole = roles.layer_rows;
  const auto consider_whole = [&] {
    for (const bool may_overlap : {true, false}) {
      const auto rows = share_rows(roles, most, whole, may_overlap);
      if (rows) consider(roles, team, blocks, *rows);
      // An overlap takes a whole layer of shared memory, however few of its rows it hashes.
      if (roles.layer_rows < fewest_rows) break;
    }
  };
  consider_whole();
  u64 count = 1;
  for (const int axis : Axes::in(fill_.walk, roles.of_rows)) {
    if (count < most) whole = count, count *= fill_.walk.shape[axis];
  }
  if (whole > roles.layer_rows && whole < roles.rows && most < roles.rows) consider_whole();
}

void RingCut::consider(const Roles& roles, Team team, u64 blocks, const Rows& rows) {
  const u64 per_block = fill_.per_block, itemsize = fill_.itemsize, per_sector = fill_.per_sector;
  const u64 group = roles.group, step = blocks * per_block;
  const u64 runs_at_once = ceiling(step, group);
  const u64 hashes = rows.hashed() * blocks;
  if (hashes <= team.hashes() - team.hashers) return;

  const u64 strips = fill_.walk.count / (roles.rows * roles.columns) * rows.down;
  Course course = {team, hashes, runs_at_once, strips, roles.columns, step, group, 0, roles.delay};
  course.keeps_to_piece = true;
  course.kinds = rows.down > 1 ? 2 : per_block;
  course.crossings = {rows.down, rows.own, rows.hashed(), period(roles, rows), roles.rows};
  const double hashing = team.time_to_hash(hashes);
  const bool is_scattered = fill_.is_bound_by_memory() && group > 24;
  course.hash_time = 0.743 * hashing, course.stores = roles.stores;
  course.other_time = is_scattered ? 0.15 * hashing : 0;
  course.set_up_time = 0.49 * double(team.hashes());
  course.table_time = 1.35;
  if (!course.may_beat(fill_, cost)) return;
  course.splits = splits_of(roles, rows, step);

  // One tile's runs are copied while the next one's are written. A target has 16 bits.
  const u64 ring = (2 * step + roles.delay - 2) / group + 2;
  const u64 cells = round_up(rows.hashed(), roles.layer_rows) * group;
  const u64 pitch = round_up(cells + 2 * (per_sector - 1), per_sector) * itemsize;
  const u64 room = team.room(*fill_.queue.context);
  const u64 spare_targets = bytes_of_targets(step + 2 * per_block);
  const u64 each = group * per_block * sizeof(hashrand::u16) + sizeof(Rings::Run);  // of a run
  const u64 most_cells = std::min(room - std::min(room, spare_targets + each), itemsize << 16);
  if (ring * pitch > most_cells) return;
  const u64 most_runs = (room - spare_targets - ring * pitch) / each;
  course.longest = most_runs * group;
  const u64 runs = std::min(most_runs, roles.columns / group);

  for (const u64 most_laps : {hashrand::most_band_tiles, 1u}) {
    course.most_laps = most_laps;
    const Laps laps = Laps::of(fill_, course, ring * pitch + spare_targets + runs * each);
    if (laps.cost >= cost) return;
    // A few laps must go round the ring a whole number of times, so it may have to be longer.
    for (u64 phases = 1; phases <= std::min(laps.laps, most_phases); ++phases) {
      Tile tile = {roles, blocks, rows, course, laps, phases, ring, 1, pitch};
      if (laps.laps > 1 && !close_ring(tile)) continue;
      if (ring_bytes(tile) > most_cells || shared_bytes(tile) > room) continue;
      cost = laps.cost, tile_ = tile;
      return;
    }
  }
}

// The values that a lap hashes beside its runs need room too. If one thread hashes all those of a
// row, it can write them over each other, and one run on either side will do.
RingCut::Margins RingCut::margins(const Tile& tile) {
  const u64 group = tile.roles.group, early = ceiling(tile.roles.delay, group);
  const u64 reached = ceiling(tile.laps.rounds * tile.course.step, group);
  if (tile.blocks > 1) return {early, reached};
  return {std::min<u64>(early, 1), std::min(reached, tile.laps.length / group + 1)};
}

// The next lap's first tile must not reach the runs that the last one has still to copy.
bool RingCut::close_ring(Tile& tile) {
  const u64 least = tile.turns, step = tile.course.step, delay = tile.roles.delay;
  const u64 last_due = (std::max((tile.laps.rounds - 1) * step, delay) - delay) / tile.roles.group;
  const auto [early, reached] = margins(tile);
  const u64 before_last = (tile.phases - 1) * (early + reached) + last_due;
  const auto span = [&](u64 turns) { return turns + tile.course.runs - before_last; };
  tile.turns = tile.phases * (early + reached);
  tile.loops = tile.turns / std::max(least, span(tile.turns));
  // One more loop may leave the ring's last runs unused.
  const u64 loops = tile.loops + 1, shorter = std::max(least, ceiling(tile.turns, loops));
  if (span(loops * shorter) <= shorter) tile.turns = loops * shorter, tile.loops = loops;
  return tile.loops;
}

u64 RingCut::ring_bytes(const Tile& tile) { return ceiling(tile.turns, tile.loops) * tile.pitch; }

u64 RingCut::runs_at(const Tile& tile) const {
  return ring_bytes(tile) + bytes_of_targets(tile.phases * tile.laps.rounds * tile.course.step);
}

u64 RingCut::shared_bytes(const Tile& tile) const {
  return runs_at(tile) + tile.phases * tile.laps.length / tile.roles.group * sizeof(Rings::Run);
}

// The columns, the rows and the planes.
Axes RingCut::sorted_axes() const {
  const Roles& roles = tile_.roles;
  Axes order = chain_.first(__builtin_popcount(roles.of_columns));
  for (const u32 set : {roles.of_rows, ~(roles.of_rows | roles.of_columns)}) {
    for (const int axis : Axes::in(fill_.walk, set)) order.add(axis);
  }
  return order;
}

void RingCut::describe_axes() {
  const hashrand::Walk& walk = fill_.walk;
  const Axes rows = Axes::in(walk, tile_.roles.of_rows);
  const Axes columns = chain_.first(__builtin_popcount(tile_.roles.of_columns));
  rings_.row_positions = rows.offsets<u64>(walk.shape, walk.position_strides);
  rings_.row_outs = rows.offsets<u32>(walk.shape, walk.out.strides);
  rings_.column_outs = columns.offsets<u64>(walk.shape, walk.out.strides);
}

// The search has only guessed which way lanes should go, and how they meet in the banks.
void RingCut::choose_lanes() {
  Roles& roles = tile_.roles;
  const u64 per_block = fill_.per_block, rows = tile_.rows.hashed();
  const auto out_of = [&](u64 column) { return rings_.column_outs.of(u32(column)); };
  const auto tried = [&](bool go_along) {
    Stores stores = Stores::tried(fill_, tile_.course.hashes, [&](u64 hash, u64 value) {
      const u64 row = go_along ? hash / tile_.blocks : hash % rows;
      const u64 in_layer = row % roles.layer_rows;
      const u64 lead = (fill_.origin.position + rings_.row_positions.of(u32(row))) % per_block;
      const u64 block = go_along ? hash % tile_.blocks : hash / rows;
      const u64 column = (block + 1) * per_block + value - lead, within = column % roles.group;
      return (row - in_layer) * roles.group * fill_.itemsize + column / roles.group * tile_.pitch +
             rings_.row_outs.of(u32(in_layer)) + out_of(within) +
             out_of(column - within) % sector_bytes;
    }, {});
    return stores.slowdown += go_along * along_slowdown, stores;
  };
  Stores& stores = tile_.course.stores = tried(roles.do_lanes_go_along);
  const Stores other = stores.is_good() ? Stores() : tried(!roles.do_lanes_go_along);
  if (other < stores) stores = other, roles.do_lanes_go_along ^= true;
}

RelayLaunch RingCut::described() const {
  const auto& [roles, blocks, rows, own, laps, phases, turns, loops, pitch] = tile_;
  Rings rings = rings_;
  rings.rows = u32(roles.rows), rings.columns = u32(roles.columns);
  rings.group = SmallDivisor::of(roles.group);
  rings.layer_rows = SmallDivisor::of(roles.layer_rows);
  rings.do_lanes_go_along = roles.do_lanes_go_along;
  rings.abreast = SmallDivisor::of(rings.do_lanes_go_along ? blocks : rows.hashed());
  rings.phases = u32(phases), rings.turns = u32(turns), rings.loops = u32(loops);
  rings.tile_rows = u32(rows.own), rings.last_rows = u32(rows.last);
  rings.down = any_divisor(rows.down);
  rings.overlaps = rows.overlap, rings.hashed_rows = u32(rows.hashed());
  rings.period = any_divisor(period(roles, rows));
  rings.blocks = u32(blocks), rings.width = u32(laps.length), rings.rounds = u32(laps.rounds);
  rings.delay = u32(roles.delay), rings.early_runs = u32(margins(tile_).early);
  rings.last_run = u32(margins(tile_).reached - 1);
  rings.pitch = u32(pitch), rings.targets_at = u32(ring_bytes(tile_));
  rings.targets_step = u32(blocks * fill_.per_block * fill_.per_block * sizeof(hashrand::u16));
  if (rows.wraps) rings.to_next = u32(roles.to_next), rings.cycle = any_divisor(roles.cycle);
  rings.last_targets = u32(phases * laps.rounds - 1) * rings.targets_step;
  rings.runs_at = u32(runs_at(tile_));

  RelayLaunch launch = laps.launch("fill_rings", own, shared_bytes(tile_), rings);
  launch.order = sorted_axes();
  const u64 period = roles.rows * roles.group * (rows.wraps ? roles.cycle / roles.to_next : 1);
  launch.seams = laps.seams(fill_, period, rows.overlap ? period : rows.own * roles.group);
  return launch;
}

}  // namespace native::gpu
