// Fits the boxes of fill_boxes to a layout.
#include "boxes.h"

#include <utility>

namespace native::gpu {

using hashrand::Boxes;
using hashrand::sector_bytes;
using hashrand::SmallDivisor;

constexpr double hidden_turns = 5;  // of a store to shared memory, which the hashing hides

BoxCut::BoxCut(const StridedFill& fill) : fill_(fill), chain_(fill.walk) {
  if (fill.may_copy_bands()) search();
  if (cost >= fill.to_beat) return;
  boxes_ = {};
  describe_axes(boxes_);
  cost *= 1 + 0.075 * std::max(choose_lanes() - hidden_turns, 0.0);
}

// The way may be any axis that memory runs on along, and a line as many axes as there is room for.
void BoxCut::search() {
  const hashrand::Walk& walk = fill_.walk;
  const u64 room = hashrand::Crew::most_hashers * (fill_.slots() + 1) * fill_.per_block;
  u32 faster = 0;
  u64 section = 1;
  for (int way = int(walk.axes); way-- && section <= room; section *= walk.shape[way]) {
    if (u64(walk.out.strides[way]) != section * fill_.itemsize) return;
    u32 of_box = faster |= 1u << way;
    bool is_whole = false;
    consider(way, of_box, is_whole);
    for (int link = 0; link < chain_.length; ++link) {
      const u32 bit = 1u << chain_.axes[link];
      if (is_whole || !(of_box & bit)) consider(way, of_box |= bit, is_whole);
      is_whole |= chain_.axes[link] == way;
      if (is_whole && section * walk.shape[way] > room) break;
    }
  }
}

void BoxCut::consider(int way, u32 of_box, bool is_whole) {
  const hashrand::Walk& walk = fill_.walk;
  const u64 section = walk.out.strides[way] / fill_.itemsize;
  Roles roles = {way, is_whole, of_box, of_box & ((1u << way) - 1), section};
  for (int axis = 0; axis < way; ++axis) {
    if (roles.of_runs >> axis & 1) {
      roles.runs *= walk.shape[axis];
    } else if (roles.of_laps < 0 || walk.shape[axis] > walk.shape[roles.of_laps]) {
      roles.of_laps = axis;
    }
  }
  for (int link = 0; link < chain_.length && of_box >> chain_.axes[link] & 1; ++link) {
    roles.of_line |= 1u << chain_.axes[link];
    if (chain_.axes[link] != way) roles.line *= walk.shape[chain_.axes[link]];
    else if (!is_whole) break;
  }
  if (!roles.of_line) return;
  roles.lead = fill_.most_lead(roles.of_line);
  for_each_team(fill_, [&](Team team) {
    if (roles.runs <= team.most_runs()) consider(roles, team);
  });
}

void BoxCut::consider(const Roles& roles, Team team) {
  const hashrand::Walk& walk = fill_.walk;
  const u64 per_block = fill_.per_block, way = walk.shape[roles.way], room = team.hashes();
  const u64 lines = roles.section * roles.runs / roles.line;  // for one step along the way
  const bool does_line_go_on = roles.of_line >> roles.way & 1;
  const auto blocks_for = [&](u64 step) {
    return ceiling(roles.lead + roles.line * (does_line_go_on ? step : 1), per_block);
  };
  if (lines * blocks_for(1) > room) return;
  const u64 most = does_line_go_on ? (room / lines * per_block - roles.lead) / roles.line
                                   : room / (lines * blocks_for(1));
  // Every box must lie alike in its blocks.
  const u64 unit = most < way ? factor_to_align(walk.position_strides[roles.way], per_block) : 1;
  if (most < (roles.is_whole ? way : unit)) return;
  Box box = {};
  box.roles = roles, box.team = team;
  box.step = round_up(ceiling(way, ceiling(way, most / unit * unit)), unit);
  box.blocks = blocks_for(box.step);
  box.hashes = box.blocks * lines * (does_line_go_on ? 1 : box.step);
  if (box.hashes <= room - team.hashers || box.step * roles.section < 2 * fill_.per_sector) return;
  const u64 bytes = 2 * cells_of(box).buffer_bytes;
  const Context& context = *fill_.queue.context;
  if (bytes > team.room(context)) return;

  const Course own = course(box);
  if (fill_.cost_of(own.least_time()) >= std::min(cost, fill_.to_beat)) return;
  const Wave wave = team.wave(context, roles.runs, bytes);
  const Laps laps = Laps::of(own, wave);
  const double price = fill_.cost_of(laps.time) * team.slowdown(wave);
  if (price < cost && laps.blocks >> 30 == 0) cost = price, box_ = box;
}

Course BoxCut::course(const Box& box) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box.roles;
  const u64 way = walk.shape[roles.way], planes = walk.count / (roles.section * roles.runs * way);
  u64 layers = 1, period = 1;
  if (roles.of_laps >= 0) {
    layers = walk.shape[roles.of_laps];
    period = factor_to_align(walk.position_strides[roles.of_laps], fill_.per_block);
  }
  // Where a block's values are neighbours in memory, a warp's stores find only a few banks.
  const double conflicts = walk.position_strides[walk.axes - 1] == 1 ? 0.04 : 0;
  const double each = 0.83 + conflicts, runs = double(roles.runs);
  const double copying = fill_.is_bound_by_memory() ? 16 * runs + box.team.hashers / 3.0 : 6 * runs;
  return {planes, way, box.step, 0, layers, period, fill_.most_band_tiles(),
          each * box.team.time_to_hash(box.hashes) + copying, 4 * runs, box.team.time_to_start()};
}

// Each run has a sector in front, and lies in its sectors as it will in memory.
BoxCut::Cells BoxCut::cells_of(const Box& box) const {
  const hashrand::Walk& walk = fill_.walk;
  Cells cells;
  u64 bytes = box.step * box.roles.section * fill_.itemsize + sector_bytes;
  for (int a = int(walk.axes); a--;) {
    cells.strides[a] = walk.out.strides[a];
    if (!(box.roles.of_runs >> a & 1)) continue;
    cells.strides[a] = bytes + (cells.strides[a] - bytes) % sector_bytes;
    bytes = cells.strides[a] * walk.shape[a];
  }
  cells.spare = bytes;
  cells.buffer_bytes = round_up(bytes + box.team.hashers * fill_.itemsize + 2 * sector_bytes, 128);
  return cells;
}

void BoxCut::describe_axes(Boxes& boxes) const {
  const hashrand::Walk& walk = fill_.walk;
  const Roles& roles = box_.roles;
  const Cells cells = cells_of(box_);
  Boxes::Axis all[hashrand::max_axes];
  u64 elements = 1;
  for (int a = int(walk.axes); a--; elements *= walk.shape[a]) {
    const u64 extent = a == roles.way ? box_.step : walk.shape[a];
    all[a] = {divisor(extent), u32(extent), u32(cells.strides[a]), elements};
  }
  boxes.spare = u32(cells.spare), boxes.buffer_bytes = u32(cells.buffer_bytes);
  if (roles.of_laps >= 0) boxes.layer = all[roles.of_laps].index;

  hashrand::u8 count = 0;
  const auto add = [&](int axis) {
    if (all[axis].extent > 1) boxes.axes[count++] = all[axis];
  };
  const auto span_of = [&](hashrand::u8 begin, u32 axes) {
    for (int axis = int(walk.axes); axis--;) {
      if (axes >> axis & 1) add(axis);
    }
    return Boxes::Span{begin, count};
  };
  for (int link = 0; link < __builtin_popcount(roles.of_line); ++link) add(chain_.axes[link]);
  boxes.columns = {0, count};
  boxes.lines = span_of(count, roles.of_box & ~roles.of_line);
  boxes.planes = span_of(count, ~(roles.of_box | (roles.of_laps < 0 ? 0 : 1u << roles.of_laps)));
  boxes.runs = span_of(count, roles.of_runs);
}

// Lanes step along memory's fastest axis, and so through the banks: from line to line, or in one.
// If that axis is very short, they may do better along a line. Returns the turns of a store.
double BoxCut::choose_lanes() {
  const u64 fastest = fill_.walk.axes - 1, per_block = fill_.per_block;
  u64 apart = box_.blocks * per_block, rows = box_.hashes / box_.blocks;
  if (box_.roles.of_line >> fastest & 1) {
    apart = fill_.walk.position_strides[fastest];
    rows = apart < 2 * per_block ? 0 : box_.hashes / apart * per_block;
  }
  boxes_.blocks = SmallDivisor::of(box_.blocks);
  boxes_.spread_positions = u32(apart), boxes_.spread_hashes = u32(rows * apart / per_block);
  boxes_.spread_rows = SmallDivisor::of(std::max<u64>(rows, 1));
  const double spread = turns_of_a_store();
  if (spread <= hidden_turns) return spread;
  const u32 hashes = std::exchange(boxes_.spread_hashes, 0);
  const double along = turns_of_a_store();
  if (spread <= along) boxes_.spread_hashes = hashes;
  return std::min(spread, along);
}

// A warp's store takes a turn for each word in its fullest bank. This is the mean of a few warps.
double BoxCut::turns_of_a_store() const {
  const u32 word_bytes = std::max(u32(fill_.itemsize), 4u), banks = 128 / word_bytes, warps = 3;
  const u32 per_block = u32(fill_.per_block);
  u32 turns = 0;
  for (u32 warp = 0; warp < warps; ++warp) {
    const u32 first = u32(box_.hashes / 32 * warp / warps * 32);
    u32 counts[32] = {}, last_words[32];
    for (u32 lane = 0; lane < banks; ++lane) {
      const u32 number = boxes_.spread(first + lane, per_block);
      const Boxes::Offsets line = boxes_.at(boxes_.lines, boxes_.blocks.quotient(number));
      const u32 lead = box_.roles.lead ? fill_.lead_at(line.index) : 0;
      const u32 column = boxes_.blocks.remainder(number) * per_block + per_block - 1 - lead;
      const u32 word = (line.cell + boxes_.at(boxes_.columns, column).cell) / word_bytes;
      const u32 bank = word & (banks - 1);
      counts[bank] += !counts[bank] || last_words[bank] != word;
      last_words[bank] = word;
    }
    turns += *std::max_element(counts, counts + banks);
  }
  return double(turns) / warps;
}

void BoxCut::launch(const StridedFill& fill) const {
  const hashrand::Walk& walk = fill.walk;
  const Roles& roles = box_.roles;
  const u64 per_block = fill.per_block, way = walk.shape[roles.way];
  const auto blocks_along = [&](int axis, u64 count) {
    return u32(count * walk.position_strides[axis] / per_block);
  };
  Boxes boxes = boxes_;
  boxes.crew = box_.team.crew(fill, box_.hashes, roles.runs);
  boxes.way = way * roles.section, boxes.layers = 1;
  boxes.block_step = blocks_along(roles.way, box_.step);
  boxes.run_length = u32(box_.step * roles.section), boxes.run_count = u32(roles.runs);
  boxes.line_length = u32(roles.line * (roles.of_line >> roles.way & 1 ? box_.step : 1));

  const SharingKernel sharing(fill.queue, box_.team.kernel("fill_boxes", fill),
                              box_.team.threads(roles.runs), 2 * boxes.buffer_bytes);
  const Laps laps = Laps::of(course(box_), sharing.wave());
  boxes.bands = u32(ceiling(way, laps.length)), boxes.rounds = u32(laps.rounds);
  boxes.apart = u32(laps.apart);
  if (roles.of_laps >= 0) {
    boxes.layers = walk.shape[roles.of_laps];
    boxes.lap_bytes = laps.apart * walk.out.strides[roles.of_laps];
    boxes.lap_blocks = blocks_along(roles.of_laps, laps.apart);
  }
  const auto argument = fill.argument(boxes);
  sharing.launch(laps.blocks, &argument);
}

}  // namespace native::gpu
